package ledger

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/dugout-bots/dugout/host/catalog"
	"github.com/dugout-bots/dugout/host/config"
	"github.com/dugout-bots/dugout/host/internal/journal"
	"github.com/dugout-bots/dugout/host/lobby"
	"github.com/dugout-bots/dugout/host/rlbot"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/seats"
)

// restoringAtOnce lobbies load their brains together, which for a plugin is mostly waiting.
const restoringAtOnce = 8

// listed is a lobby of the server's settings.
type listed struct {
	config.Lobby
	terms       terms
	fingerprint string
}

// Restore opens the lobbies that are stored, and then those of the settings that are not. Call it once, before Open.
func (d *Ledger) Restore(settings *config.Serve) error {
	entries, err := d.loadEntries()
	if err != nil {
		return err
	}
	d.termsOf("", &settings.Match) // which has the catalog accept the names of the operator's own files
	wanted := d.list(settings)
	var reopening errgroup.Group
	reopening.SetLimit(restoringAtOnce)
	known, turn := map[string]bool{}, make(chan struct{})
	close(turn)
	for _, e := range entries {
		base, i := settings.Match, slices.IndexFunc(wanted, func(l listed) bool { return l.fingerprint == e.record.Listed })
		if i >= 0 {
			base, known[e.record.Listed] = wanted[i].Match, true
		}
		unlisted := e.record.Listed != "" && i < 0
		switch {
		case e.record.Closed && unlisted:
			d.Store.Queue(e.record.deletion())
		case e.record.Closed:
			d.Log.Info("a lobby of the settings stays closed until they change, because the API closed it", "lobby", e.record.ID)
		case unlisted:
			e.record.Listed = ""
			e.closeFor("the server's settings no longer have this lobby", nil)
		case e.record.Closing:
			e.Closed(nil)
		default:
			mine, next := turn, make(chan struct{})
			turn = next
			reopening.Go(func() error {
				defer close(next)
				return d.reopen(e, base, mine)
			})
		}
	}
	if err := reopening.Wait(); err != nil {
		return err
	}
	return d.openListed(wanted, known)
}

// loadEntries returns the stored lobbies, oldest first.
func (d *Ledger) loadEntries() ([]*entry, error) {
	records, recordsErr := load[record](d.Store, lobbiesTable)
	keys, keysErr := load[keyRecord](d.Store, keysTable)
	counted, countersErr := load[counters](d.Store, countersTable)
	if err := cmp.Or(recordsErr, keysErr, countersErr); err != nil {
		return nil, err
	}
	var entries []*entry
	overBySerial := map[uint64]chan struct{}{}
	for _, r := range slices.SortedFunc(maps.Values(records), func(a, b record) int { return cmp.Compare(a.Serial, b.Serial) }) {
		e := d.newEntry(r)
		entries, overBySerial[r.Serial] = append(entries, e), e.over
	}
	d.counters = counted[countersKey]
	d.keys.restore(keys, overBySerial)
	return entries, nil
}

// list gives each lobby of the settings a fingerprint, which stays the same for as long as they say the same of it.
func (d *Ledger) list(settings *config.Serve) (all []listed) {
	alike := map[[sha256.Size]byte]int{}
	for _, l := range lobby.Listed(settings) {
		t := d.termsOf(l.ID, &l.Match)
		encoded, _ := json.Marshal(t) // it holds only text and finite numbers
		hash := sha256.Sum256(encoded)
		alike[hash]++
		all = append(all, listed{l, t, fmt.Sprintf("%x-%d", hash[:8], alike[hash])})
	}
	return all
}

// openListed opens the lobbies of the settings whose fingerprints are not known, under the ids that they would have in an empty server.
func (d *Ledger) openListed(wanted []listed, known map[string]bool) error {
	restored := map[string]bool{}
	for _, l := range d.Hub.Lobbies() {
		restored[l.ID] = true
	}
	for i, l := range wanted {
		if known[l.fingerprint] {
			continue
		}
		if restored[l.ID] {
			d.Log.Warn("a lobby of the settings is not opened, because a stored one has its id", "lobby", l.ID)
			continue
		}
		e := d.newEntry(record{terms: l.terms, Listed: l.fingerprint, TicketKey: rand.Text()})
		plan := e.plan()
		plan.ID, plan.Restored = cmp.Or(l.ID, d.freeNumber(i+1)), len(restored) > 0
		plan.Commit = func(id string, seed uint64) error {
			d.enter(e, id, seed, l.ID == "", nil) // nobody has been promised it, so it need not wait for the disk
			return nil
		}
		if _, err := d.Hub.OpenPlanned(plan, l.Match); err != nil {
			return err
		}
	}
	return nil
}

func (d *Ledger) freeNumber(from int) string {
	for n := from; ; n++ {
		if _, err := d.Hub.Find(strconv.Itoa(n)); err != nil {
			return strconv.Itoa(n)
		}
	}
}

// reopen opens a stored lobby, with the fallback for any brain that no longer loads.
// It starts only when its turn has come, so that the lobbies keep their order.
func (d *Ledger) reopen(e *entry, base config.Match, turn <-chan struct{}) error {
	defer func() { <-turn }()
	stored, plan := e.record, e.plan()
	plan.Restored = true
	plan.Commit = func(string, uint64) error {
		<-turn
		if !stored.Playing {
			e.Began()
		}
		return nil
	}
	specs := d.resolve(stored.Brains, &base, &plan)
	settings := stored.over(base, specs)
	l, err := d.Hub.OpenPlanned(plan, settings)
	if err != nil {
		d.findBroken(&stored, specs, &plan)
		l, err = d.Hub.OpenPlanned(plan, settings)
	}
	if catalog.IsHostFault(err) || errors.Is(err, lobby.ErrFull) {
		return fmt.Errorf("the stored lobby %s cannot be opened: %w", stored.ID, err)
	} else if err != nil {
		d.Log.Error("a stored lobby cannot be opened again, and is closed", "lobby", stored.ID, "cause", err)
		e.closeFor("the lobby could not be opened again after a restart: "+err.Error(), nil)
		return nil
	}
	for _, t := range stored.Tickets {
		l.LabelTicket(t.Secret, t.Labels)
	}
	for seat, missing := range plan.Missing {
		if missing.Reason != "" {
			d.Log.Warn("the fallback drives a seat of a stored lobby", "lobby", stored.ID, "seat", seat, "brain", missing.Assigned, "cause", missing.Reason)
		}
	}
	return nil
}

// resolve turns stored names into specs, and notes in the plan those that lead nowhere.
func (d *Ledger) resolve(names []string, base *config.Match, plan *journal.Plan) config.Team {
	own := slices.Concat(base.Blue, base.Orange)
	specs := make(config.Team, len(names))
	for seat, name := range names {
		var err error
		if i := slices.IndexFunc(own, func(spec brain.Spec) bool { return d.Catalog.Label(spec) == name }); i >= 0 {
			specs[seat] = own[i]
		} else {
			specs[seat], err = d.Catalog.Confine(name)
		}
		if err != nil {
			plan.Missing[seat] = missingBrain(name, err.Error())
		}
	}
	return specs
}

// findBroken tries each seat's brain alone, and notes in the plan those that do not start.
func (d *Ledger) findBroken(stored *record, specs config.Team, plan *journal.Plan) {
	for seat, spec := range specs {
		if plan.MissingSeats().Has(seat) {
			continue
		}
		if err := d.try(seat, spec, stored.Sizes[stored.team(seat)]); err != nil {
			name := stored.Brains[seat]
			plan.Missing[seat] = missingBrain(name, strings.ReplaceAll(err.Error(), spec.Name, name)) // viewers do not learn the server's paths
		}
	}
}

func (d *Ledger) try(seat int, spec brain.Spec, teamSize int) error {
	if catalog.IsRLBot(spec) {
		_, err := rlbot.ReadAgent(spec.Name)
		return err
	}
	assignment, err := d.Catalog.Load(seat, spec, teamSize)
	if err != nil {
		return err
	}
	change, err := seats.Prepare(assignment)
	if err == nil {
		change.Discard()
	}
	return err
}

func missingBrain(name, cause string) journal.MissingBrain {
	return journal.MissingBrain{Assigned: name, Reason: "the brain did not load after a restart: " + cause}
}
