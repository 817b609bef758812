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
func Load(tensors checkpoint.Tensors, settings Settings) (*nn.Chain, error) {
	layers, err := findLayers(tensors)
	if err != nil {
		return nil, err
	}
	info := brain.NetworkInfo{MaxInputs: layers[0].inputs(), Outputs: len(layers[len(layers)-1].bias), Settings: settings.String()}
	if expected := inputWidths[settings.Observation]; info.MaxInputs != expected {
		return nil, fmt.Errorf("the checkpoint takes %d inputs, but observation = %q gives %d", info.MaxInputs, settings.Observation, expected)
	}
	if expected := outputWidths[settings.Actions]; info.Outputs != expected {
		return nil, fmt.Errorf("the checkpoint has %d outputs, but actions = %q needs %d", info.Outputs, settings.Actions, expected)
	}
	var packed []nn.Layer
	var widest int
	for i, l := range layers {
		if i > 0 && l.inputs() != len(layers[i-1].bias) {
			return nil, fmt.Errorf("layer %s takes %d inputs, but %s gives %d, so the checkpoint is not a plain MLP",
				l.name, l.inputs(), layers[i-1].name, len(layers[i-1].bias))
		}
		activation := activations[settings.Activation]
		if i == len(layers)-1 {
			activation = nn.Identity
		}
		packed = append(packed, nn.NewDense(l.weights, l.bias, activation))
		widest = max(widest, l.inputs(), len(l.bias))
		info.MultiplyAdds += len(l.weights)
	}
	return nn.NewChain(info, widest, packed), nil
}
