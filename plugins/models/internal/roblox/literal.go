package roblox

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dugout-bots/dugout/plugins/internal/golden"
	"github.com/dugout-bots/dugout/runtime/game"
)

// The functions here write Go's values as Luau, in the types that the modules declare.

func decimal(x float32) string { return strconv.FormatFloat(float64(x), 'g', -1, 32) }

func vector(v game.Vec3) string {
	return fmt.Sprintf("vector.create(%s, %s, %s)", decimal(v.X), decimal(v.Y), decimal(v.Z))
}

// inline writes a list on one line.
func inline[T any](items []T, write func(T) string) string {
	if len(items) == 0 {
		return "{}"
	}
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return "{ " + strings.Join(written, ", ") + " }"
}

// block writes a table with an entry on each line.
func block(entries ...string) string {
	if len(entries) == 0 {
		return "{}"
	}
	return "{\n\t" + strings.ReplaceAll(strings.Join(entries, ",\n"), "\n", "\n\t") + ",\n}"
}

// blockOf writes a list with an item on each line.
func blockOf[T any](items []T, write func(T) string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return block(written...)
}

// ControlsLiteral writes a Controls.Controls.
func ControlsLiteral(c game.Controls) string {
	return fmt.Sprintf("{ throttle = %g, steer = %g, pitch = %g, yaw = %g, roll = %g, jump = %t, boost = %t, handbrake = %t, ability = %d }",
		c.Throttle, c.Steer, c.Pitch, c.Yaw, c.Roll, c.Jump, c.Boost, c.Handbrake, c.Ability)
}

func motion(pos, vel, spin game.Vec3) string {
	return fmt.Sprintf("pos = %s, vel = %s, spin = %s", vector(pos), vector(vel), vector(spin))
}

func carLiteral(c game.Car, abilities int) string {
	entries := []string{
		fmt.Sprintf("team = %d, boost = %g, onGround = %t, demolished = %t", c.Team, c.Boost, c.OnGround, c.Demolished),
		motion(c.Pos, c.Vel, c.AngVel),
		fmt.Sprintf("forward = %s, right = %s, up = %s", vector(c.Forward), vector(c.Right), vector(c.Up)),
		fmt.Sprintf("hasJumped = %t, hasDoubleJumped = %t, hasFlipped = %t, airTimeSinceJump = %g", c.HasJumped, c.HasDoubleJumped, c.HasFlipped, c.AirTimeSinceJump),
		fmt.Sprintf("jumping = %t, flipping = %t, flipTime = %g, jumpHeld = %t, handbrake = %g", c.Jumping, c.Flipping, c.FlipTime, c.JumpHeld, c.Handbrake),
		fmt.Sprintf("boosting = %t, supersonic = %t, hullOnFloor = %t, respawnIn = %g", c.Boosting, c.Supersonic, c.HullOnFloor, c.RespawnIn),
		fmt.Sprintf("cooldowns = %s, flung = %t", inline(c.Cooldowns[:abilities], decimal), c.Flung),
	}
	if e := c.Effect; e.Ability != 0 {
		entries = append(entries, fmt.Sprintf("effect = { ability = %d, secondsLeft = %g, anchor = %s }", e.Ability, e.SecondsLeft, vector(e.Anchor)))
	}
	return block(entries...)
}

// StateLiteral writes a State.State.
func StateLiteral(s *game.State) string {
	abilities := s.Abilities[:]
	for len(abilities) > 0 && abilities[len(abilities)-1].Kind == game.NoAbility {
		abilities = abilities[:len(abilities)-1]
	}
	return block(
		fmt.Sprintf("tick = %d, phase = %q, phaseLeft = %g", s.Tick, s.Phase, s.PhaseLeft),
		fmt.Sprintf("ball = { %s, frozenFor = %g }", motion(s.Ball.Pos, s.Ball.Vel, s.Ball.AngVel), s.Ball.FrozenFor),
		"cars = "+blockOf(s.Cars[:s.CarCount], func(c game.Car) string { return carLiteral(c, len(abilities)) }),
		"pads = "+inline(s.Pads[:], decimal),
		"abilities = "+inline(abilities, func(a game.Ability) string { return fmt.Sprintf("{ kind = %q, range = %g }", a.Kind, a.Range) }),
	)
}

// CaseLiteral writes a Types.Case.
func CaseLiteral(c golden.Line) string {
	return block(
		fmt.Sprintf("reset = %t, seat = %d", c.Reset, c.Car+1),
		"state = "+StateLiteral(&c.State),
		"previous = "+ControlsLiteral(c.Previous),
		"logits = "+inline(c.Logits, decimal),
		"action = "+ControlsLiteral(c.Action),
	)
}
