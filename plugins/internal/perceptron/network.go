package perceptron

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dugout-bots/dugout/plugins/checkpoint"
	"github.com/dugout-bots/dugout/plugins/internal/nn"
	"github.com/dugout-bots/dugout/runtime/brain"
)

// Weights is a chain of layers. It never changes.
type Weights struct {
	layers []*nn.Dense
	widest int
	info   brain.NetworkInfo
}

type layer struct {
	name          string
	weights, bias []float32
}

func (l layer) inputs() int { return len(l.weights) / len(l.bias) }

// byNumber orders names so that net.10 follows net.8.
func byNumber(a, b string) int {
	const digits = "0123456789"
	return cmp.Or(cmp.Compare(strings.TrimRight(a, digits), strings.TrimRight(b, digits)), len(a)-len(b), cmp.Compare(a, b))
}

func findLayers(tensors checkpoint.Tensors) ([]layer, error) {
	var layers []layer
	for name, tensor := range tensors {
		if name, ok := strings.CutSuffix(name, ".weight"); ok {
			layers = append(layers, layer{name: name, weights: tensor.Data})
		}
	}
	slices.SortFunc(layers, func(a, b layer) int { return byNumber(a.name, b.name) })
	for i := range layers {
		l := &layers[i]
		shape := tensors[l.name+".weight"].Shape
		if len(shape) != 2 || len(l.weights) == 0 {
			return nil, fmt.Errorf("%s.weight has the shape %v, so the checkpoint is not a plain MLP", l.name, shape)
		}
		var err error
		if l.bias, err = tensors.Get(l.name+".bias", shape[0]); err != nil {
			return nil, err
		}
	}
	if len(layers) == 0 {
		return nil, errors.New("the checkpoint has no linear layers")
	}
	// Element's two heads read the same vector, which makes them one layer.
	if len(layers) > 2 && layers[0].name == "ber_heads" && layers[1].name == "cat_heads" && layers[0].inputs() == layers[1].inputs() {
		buttons, axes := layers[0], layers[1]
		layers = append(layers[2:], layer{axes.name, slices.Concat(axes.weights, buttons.weights), slices.Concat(axes.bias, buttons.bias)})
	}
	return layers, nil
}

// Load takes the depth and widths from the tensors, and checks them against settings.
func Load(tensors checkpoint.Tensors, settings Settings) (*Weights, error) {
	layers, err := findLayers(tensors)
	if err != nil {
		return nil, err
	}
	w := &Weights{info: brain.NetworkInfo{MaxInputs: layers[0].inputs(), Outputs: len(layers[len(layers)-1].bias), Settings: settings.String()}}
	if expected := inputWidths[settings.Observation]; w.info.MaxInputs != expected {
		return nil, fmt.Errorf("the checkpoint takes %d inputs, but observation = %q gives %d", w.info.MaxInputs, settings.Observation, expected)
	}
	if expected := outputWidths[settings.Actions]; w.info.Outputs != expected {
		return nil, fmt.Errorf("the checkpoint has %d outputs, but actions = %q needs %d", w.info.Outputs, settings.Actions, expected)
	}
	for i, l := range layers {
		if i > 0 && l.inputs() != len(layers[i-1].bias) {
			return nil, fmt.Errorf("layer %s takes %d inputs, but %s gives %d, so the checkpoint is not a plain MLP",
				l.name, l.inputs(), layers[i-1].name, len(layers[i-1].bias))
		}
		activation := activations[settings.Activation]
		if i == len(layers)-1 {
			activation = nn.Identity
		}
		w.layers = append(w.layers, nn.NewDense(l.weights, l.bias, activation))
		w.widest = max(w.widest, l.inputs(), len(l.bias))
		w.info.MultiplyAdds += len(l.weights)
	}
	return w, nil
}

// Network is one seat's handle on the weights.
type Network struct {
	weights *Weights
	values  []float32
	scratch *nn.Scratch
}

// Open returns a handle with its own working memory.
func (w *Weights) Open() *Network {
	return &Network{w, nn.Aligned(nn.Padded(w.widest)), nn.NewScratch(1, w.widest)}
}

// Info describes the network, but for its hash.
func (n *Network) Info() brain.NetworkInfo { return n.weights.info }

// Infer implements brain.Network.
func (n *Network) Infer(input, output []float32) error {
	info := &n.weights.info
	if len(input) != info.MaxInputs {
		return fmt.Errorf("the input has %d numbers; expected %d", len(input), info.MaxInputs)
	}
	clear(n.values[copy(n.values, input):nn.Padded(len(input))])
	for _, l := range n.weights.layers {
		l.Apply(n.values, n.values, n.scratch)
	}
	copy(output, n.values[:info.Outputs])
	return nil
}
