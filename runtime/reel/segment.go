package reel

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"

	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/seats"
)

// Segment is up to two seconds of a match.
type Segment struct {
	Hash     uint64 // the game's, at the end
	Checks   []uint16
	Controls [game.MaxCars][]Run
	Pictures []Picture
	Notes    Notes
	cars     int // while it is written
}

// newSegment returns one to record into, with room for all its ticks and pictures.
func newSegment() *Segment {
	return &Segment{Checks: make([]uint16, 0, SegmentTicks), Pictures: make([]Picture, 0, picturesIn(SegmentTicks))}
}

// AxisSteps is the number of steps from 0 to 1 in which an axis is stored.
const AxisSteps = 1 << 14

// Run is controls that are held for some ticks: five axes, the buttons and the ability.
type Run struct {
	Ticks  int
	values [7]int16
}

func pack(c *game.Controls) (values [7]int16) {
	for i, x := range c.Array() {
		if i < 5 {
			values[i] = int16(x * AxisSteps)
		} else {
			values[5] |= int16(x) << (i - 5)
		}
	}
	values[6] = int16(c.Ability)
	return values
}

// Unpack returns the controls.
func (r *Run) Unpack() game.Controls {
	var array [8]float32
	for i := range array {
		if i < 5 {
			array[i] = float32(r.values[i]) / AxisSteps
		} else {
			array[i] = float32(r.values[5] >> (i - 5) & 1)
		}
	}
	c := game.ControlsFromArray(array)
	c.Ability = uint8(r.values[6])
	return c
}

// predict guesses a channel from the pictures before, so that only the small error is stored.
func (s *Segment) predict(i, channel int) int32 {
	switch {
	case i == 0:
		return 0
	case i == 1 || !smooth(channel):
		return s.Pictures[i-1][channel]
	}
	return 2*s.Pictures[i-1][channel] - s.Pictures[i-2][channel]
}

func (s *Segment) appendTo(out []byte) []byte {
	out = binary.AppendVarint(out, int64(len(s.Checks)))
	out = binary.LittleEndian.AppendUint64(out, s.Hash)
	for _, check := range s.Checks {
		out = binary.LittleEndian.AppendUint16(out, check)
	}
	for _, runs := range s.Controls[:s.cars] {
		for _, r := range runs {
			out = binary.AppendVarint(out, int64(r.Ticks))
			for _, value := range r.values {
				out = binary.AppendVarint(out, int64(value))
			}
		}
	}
	for channel := range sharedChannels + s.cars*carChannels {
		for i := range s.Pictures {
			out = binary.AppendVarint(out, int64(s.Pictures[i][channel]-s.predict(i, channel)))
		}
	}
	written, _ := json.Marshal(s.Notes) // it holds only strings and integers
	return append(out, written...)
}

// ErrSegment is the cause when a block is whole, and yet cannot be read.
var ErrSegment = errors.New("its content does not add up")

// Decode reads a block's payload.
func (s *Segment) Decode(payload []byte, cars int) error {
	bad := false
	next := func() int64 {
		value, size := binary.Varint(payload)
		payload, bad = payload[max(size, 0):], bad || size <= 0
		return value
	}
	ticks := next()
	if ticks < 1 || ticks > SegmentTicks || len(payload) < 8+2*int(ticks) {
		return ErrSegment
	}
	*s = Segment{Hash: binary.LittleEndian.Uint64(payload), Checks: make([]uint16, ticks),
		Pictures: make([]Picture, picturesIn(int(ticks)))}
	for i := range s.Checks {
		s.Checks[i] = binary.LittleEndian.Uint16(payload[8+2*i:])
	}
	payload = payload[8+2*ticks:]
	for seat := range cars {
		for left := ticks; left > 0; {
			held := next()
			if held < 1 || held > left {
				return ErrSegment
			}
			r := Run{Ticks: int(held)}
			for i := range r.values {
				r.values[i] = int16(next())
			}
			s.Controls[seat], left = append(s.Controls[seat], r), left-held
		}
	}
	for channel := range sharedChannels + cars*carChannels {
		for i := range s.Pictures {
			s.Pictures[i][channel] = int32(next()) + s.predict(i, channel)
		}
	}
	if bad || json.Unmarshal(payload, &s.Notes) != nil {
		return ErrSegment
	}
	for i, driver := range s.Notes.Drivers {
		s.Notes.Drivers[i].Role = cmp.Or(driver.Role, seats.Role(driver.Owner))
	}
	return nil
}

// picturesIn counts one picture after every sixth tick, and one after the last.
func picturesIn(ticks int) int { return (ticks + PictureTicks - 1) / PictureTicks }
