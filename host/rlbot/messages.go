package rlbot

import (
	"strings"

	"github.com/dugout-bots/dugout/host/rlbot/internal/flat"
	"github.com/dugout-bots/dugout/runtime/game"
)

// What the server sends.
const (
	sendDisconnect = iota + 1
	sendGamePacket
	sendFieldInfo
	sendMatch
	sendComm
	sendPrediction
	sendTeamInfo
	sendRenderingStatus
	_
	sendPong
)

// What clients send.
const (
	gotNothing = iota
	gotDisconnect
	gotStartCommand
	gotMatch
	gotInput
	gotDesiredState
	gotRenderGroup
	gotRemoveRenderGroup
	gotComm
	gotSettings
	gotStop
	_
	gotInitComplete
	gotRenderingStatus
	gotPing
)

// Scripts and runners speak as these teams.
const scriptTeam, runnerTeam = 2, 3

// Identifiers are distinct and never 0, which FlatBuffers would leave out.
func playerID(seat int) int32  { return int32(1 + seat) }
func scriptID(index int) int32 { return int32(101 + index) }

func readMatch(t flat.Table) (*Match, error) {
	autoStart := t.Bool(2, true)
	m := &Match{
		wait: t.Bool(3, true), mode: t.Byte(7), InstantStart: t.Bool(9, false),
		redo: t.Byte(11), rendering: t.Byte(12), stateSetting: t.Bool(13, true),
	}
	for slot := range m.mutators {
		m.mutators[slot] = t.Table(10).Byte(slot)
	}
	readAgent := func(t flat.Table) Agent {
		return Agent{Name: t.String(0), RootDir: t.String(1), Command: t.String(2), ID: strings.TrimSpace(t.String(4)), autoStart: autoStart}
	}
	for _, written := range t.Tables(5) {
		player, body := Player{Kind: Kind(written.Byte(0)), Team: game.Team(min(written.Uint32(2), 2))}, written.Table(1)
		switch player.Kind {
		case Custom:
			player.Agent = readAgent(body)
			player.hivemind = body.Bool(5, false)
		case Psyonix:
			player.Name, player.skill = body.String(0), body.Byte(2)
		}
		m.Players = append(m.Players, player)
	}
	for _, script := range t.Tables(6) {
		m.scripts = append(m.scripts, readAgent(script))
	}
	return m, m.settle()
}

// agentTable builds a CustomBot or a ScriptConfiguration. Required strings are written even if empty.
func agentTable(b flat.Builder, a *Agent, more func()) flat.Offset {
	name, root, command, id := b.CreateString(a.Name), b.CreateString(a.RootDir), b.CreateString(a.Command), b.CreateString(a.ID)
	return b.Object(6, func() {
		b.Ref(0, name)
		b.Ref(1, root)
		b.Ref(2, command)
		b.Ref(4, id)
		more()
	})
}

func playerTable(b flat.Builder, p *Player, seat int) flat.Offset {
	var body flat.Offset
	switch p.Kind {
	case Custom:
		body = agentTable(b, &p.Agent, func() { b.PrependBoolSlot(5, p.hivemind, false) })
	case Psyonix:
		name := b.CreateString(p.Name)
		body = b.Object(3, func() {
			b.Ref(0, name)
			b.PrependByteSlot(2, p.skill, 0)
		})
	default:
		body = b.Object(0, func() {})
	}
	return b.Object(4, func() {
		b.PrependByteSlot(0, byte(p.Kind), 0)
		b.Ref(1, body)
		b.PrependUint32Slot(2, uint32(p.Team), 0)
		b.PrependInt32Slot(3, playerID(seat), 0)
	})
}

func appendMatch(out []byte, b flat.Builder, m *Match) []byte {
	var players, scripts []flat.Offset
	for seat := range m.Players {
		players = append(players, playerTable(b, &m.Players[seat], seat))
	}
	for i := range m.scripts {
		scripts = append(scripts, agentTable(b, &m.scripts[i], func() { b.PrependInt32Slot(3, scriptID(i), 0) }))
	}
	mutators := b.Object(len(m.mutators), func() {
		for slot, value := range m.mutators {
			b.PrependByteSlot(slot, value, 0)
		}
	})
	launcherArg, arena, playerList, scriptList := b.CreateString(""), b.CreateString("Stadium_P"), b.Refs(players...), b.Refs(scripts...)
	return b.AppendFrame(out, sendMatch, b.Object(16, func() {
		const noLaunch = 3
		b.PrependByteSlot(0, noLaunch, 0)
		b.Ref(1, launcherArg)
		b.PrependBoolSlot(3, m.wait, true)
		b.Ref(4, arena)
		b.Ref(5, playerList)
		b.Ref(6, scriptList)
		b.PrependBoolSlot(8, true, false) // there are no goal replays
		b.PrependBoolSlot(9, m.InstantStart, false)
		b.Ref(10, mutators)
		b.PrependByteSlot(11, m.redo, 0)
		b.PrependByteSlot(12, m.rendering, 0)
		b.PrependBoolSlot(13, m.stateSetting, true)
	}))
}

func vectorField(b flat.Builder, slot int, v game.Vec3) {
	b.Floats(v.X, v.Y, v.Z)
	b.Slot(slot)
}

func appendFieldInfo(out []byte, b flat.Builder) []byte {
	var pads, goals []flat.Offset
	for i := range game.PadCount {
		pads = append(pads, b.Object(2, func() {
			vectorField(b, 0, game.PadAt(i).Pos)
			b.PrependBoolSlot(1, game.PadAt(i).Big, false)
		}))
	}
	for _, team := range [...]game.Team{game.Blue, game.Orange} {
		goals = append(goals, b.Object(5, func() {
			b.PrependInt32Slot(0, int32(team), 0)
			vectorField(b, 1, team.OwnGoal().Add(game.Vec3{Z: game.GoalHeight / 2}))
			vectorField(b, 2, game.Vec3{Y: team.AttackSign()})
			b.PrependFloat32Slot(3, 2*game.GoalHalfWidth, 0)
			b.PrependFloat32Slot(4, game.GoalHeight, 0)
		}))
	}
	padList, goalList, tiles := b.Refs(pads...), b.Refs(goals...), b.Refs()
	return b.AppendFrame(out, sendFieldInfo, b.Object(3, func() {
		b.Ref(0, padList)
		b.Ref(1, goalList)
		b.Ref(2, tiles)
	}))
}

func appendTeamInfo(out []byte, b flat.Builder, places []*place) []byte {
	var entries []flat.Offset
	for _, p := range places {
		entries = append(entries, b.Object(2, func() {
			b.PrependUint32Slot(0, uint32(p.index), 0)
			if p.team == scriptTeam {
				b.PrependInt32Slot(1, scriptID(p.index), 0)
			} else {
				b.PrependInt32Slot(1, playerID(p.index), 0)
			}
		}))
	}
	list := b.Refs(entries...)
	return b.AppendFrame(out, sendTeamInfo, b.Object(2, func() {
		b.PrependUint32Slot(0, places[0].team, 0)
		b.Ref(1, list)
	}))
}

func commFrame(b flat.Builder, comm flat.Table, index, team uint32) []byte {
	var display flat.Offset
	if text := comm.String(3); text != "" {
		display = b.CreateString(text)
	}
	content := b.CreateByteVector(comm.Vector(4, 1))
	return b.AppendFrame(nil, sendComm, b.Object(5, func() {
		b.PrependUint32Slot(0, index, 0)
		b.PrependUint32Slot(1, team, 0)
		b.PrependBoolSlot(2, comm.Bool(2, false), false)
		b.Ref(3, display)
		b.Ref(4, content)
	}))
}

func readControls(fields []byte) game.Controls {
	if fields == nil {
		return game.Controls{}
	}
	c := game.Controls{
		Throttle: flat.FloatAt(fields, 0), Steer: flat.FloatAt(fields, 1), Pitch: flat.FloatAt(fields, 2), Yaw: flat.FloatAt(fields, 3),
		Roll: flat.FloatAt(fields, 4), Jump: fields[20] != 0, Boost: fields[21] != 0, Handbrake: fields[22] != 0, Ability: min(fields[23], 1),
	}
	return c.Sanitized()
}

// partial is three numbers, each of which may be absent.
type partial struct {
	values  [3]float32
	present [3]bool
}

func (p *partial) over(old game.Vec3) game.Vec3 {
	parts := [3]float32{old.X, old.Y, old.Z}
	for i := range parts {
		if p.present[i] {
			parts[i] = p.values[i]
		}
	}
	return game.Vec3{X: parts[0], Y: parts[1], Z: parts[2]}
}

// desired is the wish for one body: location, rotation, velocity, spin, and a car's boost.
type desired struct {
	seat  int // −1 for the ball
	parts [5]partial
}

func readDesired(t flat.Table) (all []desired) {
	add := func(seat int, body flat.Table) {
		d := desired{seat: seat}
		read := func(into *partial, i int, value []byte) {
			if value != nil && game.IsFinite(flat.FloatAt(value, 0)) {
				into.values[i], into.present[i] = flat.FloatAt(value, 0), true
			}
		}
		for part := range 4 {
			for i := range 3 {
				read(&d.parts[part], i, body.Table(0).Table(part).Struct(i, 4))
			}
		}
		if seat >= 0 {
			read(&d.parts[4], 0, body.Struct(1, 4))
		}
		if d.parts != [5]partial{} {
			all = append(all, d)
		}
	}
	if balls := t.Tables(0); len(balls) > 0 {
		add(-1, balls[0])
	}
	cars := t.Tables(1)
	for seat, car := range cars[:min(len(cars), game.MaxCars)] {
		add(seat, car)
	}
	return all
}
