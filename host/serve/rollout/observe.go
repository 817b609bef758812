package rollout

import (
	"slices"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/seats"
	"github.com/dugout-bots/dugout/runtime/simd"
)

// followed is the version that was last loaded for a seat, and where its figures go.
type followed struct {
	label, code string
	tally       *tally
}

// is tells the version from the brain before it, a stand-in and a player.
// In process, a version is of weights and not of code.
func (f *followed) is(who *seats.Identity) bool {
	return f != nil && who.Brain == f.label && (who.Version == f.code || who.Loader == brain.InProcess)
}

// Prefetch starts to bring what Noted and Ticked read into the cache.
func (l *Member) Prefetch() {
	if l != nil {
		simd.Prefetch(&l.followed)
		simd.PrefetchFields(&l.ticked, &l.score)
	}
}

// Noted counts a decision or a fault. Call it on the loop.
func (l *Member) Noted(note *seats.Note) {
	if l == nil || !l.ticked {
		return
	}
	if f := l.followed[note.Seat].Load(); f.is(&note.Identity) {
		f.tally.note(note)
	}
}

// Ticked counts goals and time. Call it on the loop, after each tick.
func (l *Member) Ticked(state *game.State) {
	if l != nil && (!l.ticked || state.Score != l.score || state.Tick%game.TickHz == 0) {
		l.countPlay(state)
	}
}

func (l *Member) countPlay(state *game.State) {
	var credited [game.MaxCars]struct {
		tally *tally
		team  game.Team
	}
	goals := func(team game.Team) int64 {
		return int64(max(state.Score[team]-l.score[team],
			0))
	} // a rematch takes none back
	for seat := range state.CarCount {
		f := l.followed[seat].Load()
		if f == nil {
			continue
		}
		status, team := l.table.Status(seat), state.Cars[seat].Team
		if !f.is(&status.Identity) {
			continue
		}
		var more Figures
		if !l.ticked { // a brain that failed its first trial did so before anyone was listening
			more.Faults = int64(status.Faults)
		}
		if status.Role == seats.RoleBrain {
			if state.Tick%game.TickHz == 0 {
				more.SeatSeconds = 1
			}
			credited[seat].tally, credited[seat].team = f.tally, team
			if l.ticked && !slices.Contains(credited[:seat], credited[seat]) { // a goal counts once for a team
				more.GoalsFor, more.GoalsAgainst = goals(team), goals(1-team)
			}
		}
		f.tally.add(more)
	}
	l.ticked, l.score = true, state.Score
}
