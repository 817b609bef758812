package seats

import (
	"math"
	"math/bits"
	"time"
)

// Histogram counts durations in fixed memory, to within about 3%.
type Histogram struct {
	counts [histogramOctaves << histogramBits]uint32
	total  int64
}

const histogramBits, histogramOctaves = 4, 32

// Add counts a duration.
func (h *Histogram) Add(d time.Duration) {
	ns := uint64(max(d, 0))
	shift := max(bits.Len64(ns)-histogramBits-1, 0)
	bucket := &h.counts[min(shift<<histogramBits+int(ns>>shift), len(h.counts)-1)]
	if *bucket < math.MaxUint32 {
		*bucket++
		h.total++
	}
}

// Merge adds all that other has counted.
func (h *Histogram) Merge(other *Histogram) {
	for i, count := range &other.counts {
		count = min(count, math.MaxUint32-h.counts[i])
		h.counts[i] += count
		h.total += int64(count)
	}
}

// Count returns the number of durations.
func (h *Histogram) Count() int64 { return h.total }

// Quantile returns the duration that the given share, from 0 to 1, does not exceed.
func (h *Histogram) Quantile(share float64) time.Duration {
	left := int64(math.Ceil(share * float64(h.total)))
	for i, count := range &h.counts {
		left -= int64(count)
		if left <= 0 && count > 0 {
			shift := max(i>>histogramBits-1, 0)
			return time.Duration((i-shift<<histogramBits)<<shift + 1<<shift/2)
		}
	}
	return 0
}
