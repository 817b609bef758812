package lobby

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/dugout-bots/dugout/host/ladder"
	"github.com/dugout-bots/dugout/host/roster"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/seats"
)

// ErrNoRoom is the cause when every seat that would do has a person or an RLBot bot.
var ErrNoRoom = errors.New("no seat is free")

const (
	defaultSilence = time.Second
	maxNameRunes   = 32
)

// Person is someone who asks for a seat. Every field is optional.
type Person struct {
	Name string
	// Key is that of an earlier Player, whose seat it gets back unless another person has had it since.
	Key string
	// Seats is those that would do; none stands for all.
	Seats  game.SeatSet
	Rating ladder.Player
	// Via names the protocol in reports.
	Via brain.Loader
	// Silence is the game time without input after which a bot drives. The default is a second.
	Silence time.Duration
}

// CleanName returns a name of bounded length with only printable characters.
func CleanName(name string) string {
	runes := slices.DeleteFunc([]rune(strings.ToValidUTF8(name, "")), func(r rune) bool { return !unicode.IsPrint(r) })
	return cmp.Or(strings.TrimSpace(string(runes[:min(len(runes), maxNameRunes)])), "Player")
}

// TeamSeats returns the seats of a team.
func (l *Lobby) TeamSeats(team game.Team) (set game.SeatSet) {
	for seat := range l.Cars() {
		if l.Team(seat) == team {
			set = set.With(seat)
		}
	}
	return set
}

// Join gives a person a bot's seat, in mid-motion. A tier that matches their
// rating waits beneath them, and drives whenever they have left or are silent.
func (l *Lobby) Join(who Person) (*Player, error) {
	if err := who.Rating.Check(); err != nil {
		return nil, err
	}
	p, returning, err := l.claim(who)
	if err != nil || returning {
		return p, err
	}
	standIn, err := l.roster.Prepare(roster.Seat{Index: p.Seat, Spec: brain.Spec{Name: who.Rating.StandIn().Spec()}})
	if err == nil {
		err = l.install(standIn)
	}
	if err != nil {
		l.roster.Log.Warn("no tier stands in for the player; the seat's brain will", "seat", p.Seat, "cause", err)
	}
	return p, nil
}

func (l *Lobby) claim(who Person) (p *Player, returning bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil, false, ErrClosed
	}
	seat := slices.IndexFunc(l.players[:], func(p *Player) bool {
		return p != nil && subtle.ConstantTimeCompare([]byte(p.Key), []byte(who.Key)) == 1
	})
	if returning = seat >= 0; !returning {
		if l.hub.draining.Load() {
			return nil, false, fmt.Errorf("%w: the server is shutting down", ErrNoRoom)
		}
		if seat = l.freeSeat(who.Seats); seat < 0 {
			return nil, false, ErrNoRoom
		}
		who.Key = rand.Text()
	}
	l.players[seat].dismiss() // an older connection of the same person
	p = &Player{
		Seat: seat, Key: who.Key, Name: CleanName(who.Name), gone: make(chan struct{}),
		silenceTicks: game.Ticks(float32(cmp.Or(who.Silence, defaultSilence).Seconds())),
	}
	l.players[seat] = p
	l.roster.Seats.SetPilot(seat, p, seats.Identity{Brain: p.Name, Name: "person", Loader: cmp.Or(who.Via, "person")}, 0)
	l.roster.Log.Info("player joined", "seat", seat, "name", p.Name, "returning", returning)
	return p, returning, nil
}

// freeSeat prefers one that nobody may come back to, and then the team with fewer people.
func (l *Lobby) freeSeat(wanted game.SeatSet) int {
	var people [2]int
	for seat, p := range l.players {
		if p.connected() {
			people[l.Team(seat)]++
		}
	}
	best, least := -1, 0
	for seat := range l.Cars() {
		p := l.players[seat]
		if wanted != 0 && !wanted.Has(seat) || p.connected() || p == nil && l.roster.Seats.Pilot(seat) != nil {
			continue
		}
		cost := people[l.Team(seat)]
		if p != nil {
			cost += game.MaxCars
		}
		if best < 0 || cost < least {
			best, least = seat, cost
		}
	}
	return best
}

// Kick removes the person in a seat for good, and reports whether there was one.
func (l *Lobby) Kick(seat int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed || seat < 0 || seat >= len(l.players) || l.players[seat] == nil {
		return false
	}
	p := l.players[seat]
	defer p.dismiss()
	l.players[seat] = nil
	l.roster.Seats.SetPilot(seat, nil, seats.Identity{}, 0)
	return p.connected()
}

// dropDisplaced dismisses each person whose seat has gone to an RLBot bot.
func (l *Lobby) dropDisplaced() {
	for seat, p := range l.players {
		if p != nil && l.roster.Seats.Pilot(seat) != seats.Pilot(p) {
			p.dismiss()
			l.players[seat] = nil
		}
	}
}

// solePlayer returns nil unless exactly one person is connected.
func (l *Lobby) solePlayer() (sole *Player) {
	for _, p := range l.players {
		if p.connected() {
			if sole != nil {
				return nil
			}
			sole = p
		}
	}
	return sole
}

func (l *Lobby) inUse() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return !l.roster.Over() && slices.ContainsFunc(l.players[:], (*Player).connected)
}
