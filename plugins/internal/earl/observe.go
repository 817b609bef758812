// Package earl is what Necto and Nexto share: an observation with one row for
// each entity, and the attention network (Rolv-Arild's EARL) that reads it.
package earl

import (
	"github.com/dugout-bots/dugout/plugins/internal/nn"
	"github.com/dugout-bots/dugout/plugins/internal/rlgym"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

// The input is a query, then a row for each car, the ball and each pad.
const (
	RowSize   = nn.EntitySize
	querySize = RowSize + 8
	maxRows   = game.MaxCars + 1 + game.PadCount
	maxInputs = querySize + maxRows*RowSize
)

// Columns of a row. The first five say what it is; vectors take three each.
const (
	isSelf, isMate, isOpponent, isBall, isPad = 0, 1, 2, 3, 4

	Pos      = 5
	Vel      = 8
	Forward  = 11
	Up       = 14
	AngVel   = 17
	boost    = 20
	Timer    = 21
	onGround = 22
	hasFlip  = 23
)

const (
	lengthScale   = 1.0 / 2300
	spinScale     = 1 / 5.5
	smallPadBoost = 0.12
)

// Row describes one entity.
type Row [RowSize]float32

// Vector returns the three columns from the given one.
func (r *Row) Vector(column int) game.Vec3 {
	return game.Vec3{X: r[column], Y: r[column+1], Z: r[column+2]}
}

// SetVector is the inverse of Vector.
func (r *Row) SetVector(column int, v game.Vec3) { r[column], r[column+1], r[column+2] = v.X, v.Y, v.Z }

// Input is one decision's input, in the frame of the deciding team. Its rows
// are the car itself, its teammates, its opponents, the ball and the pads.
type Input struct {
	numbers [maxInputs]float32
	Cars    int
	Seats   [game.MaxCars]int // of each car's row
}

// Rows returns the number of entities.
func (in *Input) Rows() int { return in.Cars + 1 + game.PadCount }

// Row returns an entity's row.
func (in *Input) Row(i int) *Row { return (*Row)(in.numbers[querySize+i*RowSize:]) }

// PadRow returns the row of the i-th pad in RLGym's order.
func (in *Input) PadRow(i int) *Row { return in.Row(in.Cars + 1 + i) }

// Numbers returns what the network takes.
func (in *Input) Numbers() []float32 { return in.numbers[:querySize+in.Rows()*RowSize] }

// padRows holds the pads as each team sees them.
var padRows = func() (rows [2][game.PadCount * RowSize]float32) {
	for team := range rows {
		for i := range game.PadCount {
			pad, row := rlgym.Pad(i), (*Row)(rows[team][i*RowSize:])
			row[isPad], row[boost] = 1, smallPadBoost
			if pad.Big {
				row[boost] = 1
			}
			row.SetVector(Pos, rlgym.TeamFrame(game.Team(team), pad.Pos).Scale(lengthScale))
		}
	}
	return rows
}()

// Fill writes every row, in absolute terms and with the Timer column at 0.
func (in *Input) Fill(obs *brain.Observation) {
	state, team := &obs.State, obs.Car().Team
	in.Cars = 0
	in.addCar(state, obs.Seat, team)[isSelf] = 1
	for _, side := range [...]game.Team{team, team.Opponent()} {
		for seat := range state.CarCount {
			if seat != obs.Seat && state.Cars[seat].Team == side {
				in.addCar(state, seat, team)
			}
		}
	}
	ball := in.Row(in.Cars)
	*ball = Row{isBall: 1}
	ball.setMotion(team, state.Ball.Pos, state.Ball.Vel, state.Ball.AngVel)
	copy(in.numbers[querySize+(in.Cars+1)*RowSize:], padRows[team&1][:])
}

func (in *Input) addCar(state *game.State, seat int, team game.Team) *Row {
	car, row := &state.Cars[seat], in.Row(in.Cars)
	in.Seats[in.Cars] = seat
	in.Cars++
	*row = Row{
		isMate: rlgym.Flag(car.Team == team), isOpponent: rlgym.Flag(car.Team != team),
		boost: car.Boost / game.MaxBoost, onGround: rlgym.Flag(car.OnGround), hasFlip: rlgym.Flag(car.HasFlip()),
	}
	row.setMotion(team, car.Pos, car.Vel, car.AngVel)
	row.SetVector(Forward, rlgym.TeamFrame(team, car.Forward))
	row.SetVector(Up, rlgym.TeamFrame(team, car.Up))
	return row
}

func (r *Row) setMotion(team game.Team, pos, vel, angVel game.Vec3) {
	r.SetVector(Pos, rlgym.TeamFrame(team, pos).Scale(lengthScale))
	r.SetVector(Vel, rlgym.TeamFrame(team, vel).Scale(lengthScale))
	r.SetVector(AngVel, rlgym.TeamFrame(team, angVel).Scale(spinScale))
}

// SetQuery copies the car's own row, which must still be in absolute terms.
func (in *Input) SetQuery(previous game.Controls) {
	array := previous.Array()
	copy(in.numbers[:], in.Row(0)[:])
	copy(in.numbers[RowSize:], array[:])
}
