package roblox

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dugout-bots/dugout/plugins/internal/actions"
	"github.com/dugout-bots/dugout/plugins/internal/perceptron"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

// ErrNoLuau is the cause when an export must stay as weights alone.
var ErrNoLuau = errors.New("no Luau was written")

// What the Luau can play of an MLP's settings.
var (
	pieceNames = map[perceptron.Piece]string{
		perceptron.BallMotion: "ballMotion", perceptron.PreviousAction: "previousAction", perceptron.PadsAvailable: "padsAvailable",
		perceptron.PadCooldowns: "padCooldowns", perceptron.PadReadiness: "padReadiness", perceptron.OwnJumpState: "ownJumpState",
		perceptron.Body: "body", perceptron.Status: "status", perceptron.RLGym2Status: "rlgym2Status",
		perceptron.HasJump: "hasJump", perceptron.HasJumped: "hasJumped",
		perceptron.BallFromCar: "ballFromCar", perceptron.LocalMotion: "localMotion", perceptron.CarFromSelf: "carFromSelf",
	}
	actionTables = map[string][]game.Controls{
		perceptron.Lookup: actions.Nexto[:], perceptron.LookupMasked: actions.Nexto[:], perceptron.Immortal: actions.Immortal[:],
		perceptron.MultiDiscrete: nil, perceptron.Continuous: nil,
	}
	activations = []string{perceptron.ReLU, perceptron.LeakyReLU, perceptron.Tanh}
)

// Play is what the Luau needs to know of a model beyond its tensors.
type Play struct {
	Handshake brain.Info
	Settings  string               // of the network
	Betas     []map[string]float32 // by team size from 1, and by tier
}

// modelLiteral writes a Types.Model.
func modelLiteral(b *Bundle, play Play) (string, error) {
	var particular []string
	var err error
	switch b.Model {
	case "necto":
		particular = []string{`player = "necto"`}
	case "nexto":
		particular = []string{`player = "nexto"`, actionsEntry(actions.Nexto[:])}
	case "homegrown":
		var chain string
		chain, err = chainEntry(b, perceptron.ReLU)
		particular = []string{`player = "homegrown"`, "abilities = " + inline(strings.Fields(play.Settings), quote), chain}
	default:
		particular, err = mlpEntries(b, play.Settings)
	}
	return block(append([]string{
		"name = " + quote(b.Model),
		fmt.Sprint("everyTicks = ", play.Handshake.EveryTicks),
		fmt.Sprint("delayTicks = ", play.Handshake.DelayTicks),
		"betas = " + blockOf(play.Betas, betasLiteral),
	}, particular...)...), err
}

func actionsEntry(table []game.Controls) string {
	return "actions = " + blockOf(table, ControlsLiteral)
}

func chainEntry(b *Bundle, activation string) (string, error) {
	if !slices.Contains(activations, activation) {
		return "", fmt.Errorf("%w: there is none for activation = %q", ErrNoLuau, activation)
	}
	stages, err := perceptron.Outline(b.Tensors)
	layers := blockOf(stages, func(stage perceptron.StageNames) string {
		names := "linear = " + quote(stage.Linear)
		if stage.SecondHead != "" {
			names += ", secondHead = " + quote(stage.SecondHead)
		}
		if stage.Norm != "" {
			names += ", norm = " + quote(stage.Norm)
		}
		return "{ " + names + " }"
	})
	return "chain = " + block("activation = "+quote(activation), "layers = "+layers), err
}

func mlpEntries(b *Bundle, words string) ([]string, error) {
	settings, err := perceptron.ParseSettings(words)
	if err != nil {
		return nil, fmt.Errorf("%w: there is none for a model such as %s", ErrNoLuau, b.Model)
	}
	layout := settings.Layout()
	if slices.ContainsFunc(slices.Concat(layout.Header, layout.Car, layout.Others), func(p perceptron.Piece) bool { return pieceNames[p] == "" }) {
		return nil, fmt.Errorf("%w: there is none for observation = %q", ErrNoLuau, settings.Observation)
	}
	table, known := actionTables[settings.Actions]
	if !known {
		return nil, fmt.Errorf("%w: there is none for actions = %q", ErrNoLuau, settings.Actions)
	}
	piece := func(p perceptron.Piece) string { return quote(pieceNames[p]) }
	mlp := block(
		"header = "+inline(layout.Header, piece), "car = "+inline(layout.Car, piece), "others = "+inline(layout.Others, piece),
		"positionScale = "+vector(layout.Pos), "spinScale = "+decimal(layout.Spin),
		fmt.Sprint("teamSize = ", settings.TeamSize), fmt.Sprint("padding = ", settings.Padding),
		"head = "+quote(settings.Actions), fmt.Sprint("noYawInJumps = ", settings.NoYawInJumps),
	)
	chain, err := chainEntry(b, settings.Activation)
	return []string{`player = "mlp"`, "mlp = " + mlp, chain, actionsEntry(table)}, err
}

// betasLiteral lists the tiers from the weakest.
func betasLiteral(betas map[string]float32) string {
	tiers := slices.SortedFunc(maps.Keys(betas), func(a, b string) int { return cmp.Or(cmp.Compare(betas[a], betas[b]), cmp.Compare(a, b)) })
	return inline(tiers, func(tier string) string { return fmt.Sprintf("[%s] = %g", quote(tier), betas[tier]) })
}
