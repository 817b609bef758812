package homegrown

import _ "embed" // for the weights

//go:embed homegrown.safetensors
var shipped string

// Shipped returns the file of the policy that comes with Dugout.
func Shipped() []byte { return []byte(shipped) }
