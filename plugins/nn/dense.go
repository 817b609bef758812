// Package nn holds the arithmetic of small neural networks.
package nn

// Activation is what a layer does to each sum: it keeps a positive one and
// multiplies a negative one by this slope. LeakyReLU is Activation(0.01).
type Activation float32

// The two ends of the range of slopes.
const (
	ReLU     Activation = 0
	Identity Activation = 1
)

// Dense is a fully connected layer. It never changes, so goroutines may share it.
type Dense struct {
	inputs     int
	columns    []float32
	bias       []float32
	activation Activation
}

// NewDense packs the layer activation(weights × input + bias). weights has a
// row for each number in bias, one row after another, as PyTorch stores them.
// It panics if they are not such a matrix.
func NewDense(weights, bias []float32, activation Activation) *Dense {
	if len(bias) == 0 || len(weights) == 0 || len(weights)%len(bias) != 0 {
		panic("nn: the weights must have one row for each bias")
	}
	d := &Dense{inputs: len(weights) / len(bias), columns: make([]float32, len(weights)), bias: append([]float32(nil), bias...), activation: activation}
	for i, w := range weights {
		d.columns[i%d.inputs*len(bias)+i/d.inputs] = w
	}
	return d
}

// Inputs returns how many numbers the layer takes.
func (d *Dense) Inputs() int { return d.inputs }

// Outputs returns how many numbers the layer gives.
func (d *Dense) Outputs() int { return len(d.bias) }

// Apply fills output[:Outputs()] from input[:Inputs()], which must not overlap
// it. Inputs that are zero cost nothing, and nothing is allocated.
func (d *Dense) Apply(output, input []float32) {
	output = output[:len(d.bias)]
	copy(output, d.bias)
	for i, x := range input[:d.inputs] {
		if x == 0 {
			continue
		}
		for j, w := range d.columns[i*len(output):][:len(output)] {
			output[j] += float32(x * w)
		}
	}
	for j, sum := range output {
		if sum < 0 {
			output[j] = float32(sum * float32(d.activation))
		}
	}
}

// Kernels names the code that does the arithmetic: "avx2", "neon" or "go".
func Kernels() string { return "go" }
