package homegrown

import (
	"strings"

	"github.com/dugout-bots/dugout/plugins/internal/nn"
	"github.com/dugout-bots/dugout/runtime/brain"
)

// Network returns the policy as it is now, laid out for play. Seats may share it.
func (p *Policy) Network() brain.Network {
	var kinds []string
	for _, kind := range kindsOf(p.Abilities) {
		kinds = append(kinds, kind.String())
	}
	info := brain.NetworkInfo{MaxInputs: inputCount(len(kinds)), Outputs: outputCount(len(kinds)), Settings: strings.Join(kinds, " ")}
	var layers []nn.Layer
	widest := info.MaxInputs
	for i, layer := range p.Layers {
		activation := nn.ReLU
		if i == len(p.Layers)-1 {
			activation = nn.Identity
		}
		layers = append(layers, nn.NewDense(layer.Weights, layer.Bias, activation))
		widest = max(widest, len(layer.Bias))
		info.MultiplyAdds += len(layer.Weights)
	}
	return nn.NewChain(info, widest, layers)
}
