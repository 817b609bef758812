package game

// Rand is a seeded random stream (Steele, Lea and Flood's SplitMix64). Its
// whole state is the one number, so copying it copies its future.
type Rand uint64

const goldenGamma = 0x9e3779b97f4a7c15

// Uint64 returns the next 64 random bits.
func (r *Rand) Uint64() uint64 {
	*r += goldenGamma
	z := uint64(*r)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Float32 returns a number in [0, 1).
func (r *Rand) Float32() float32 { return float32(float32(r.Uint64()>>40) * (1.0 / (1 << 24))) }

// Between returns a number from low to high.
func (r *Rand) Between(low, high float32) float32 { return low + float32((high-low)*r.Float32()) }

// IntN returns a number in [0, n), for n from 1 to 2³¹.
func (r *Rand) IntN(n int) int { return int(r.Uint64() >> 32 * uint64(n) >> 32) }

// Fork returns an unrelated stream for each label, and leaves r as it is.
func (r Rand) Fork(label uint64) Rand {
	mixed := Rand(r.Uint64() ^ label)
	return Rand(mixed.Uint64())
}
