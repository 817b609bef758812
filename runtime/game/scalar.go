package game

import "math"

// Package math's transcendental functions differ in their last bits between
// CPUs. These are series in float64, with every product rounded explicitly,
// carried far enough that the float32 result is within one step of the truth.

// Sqrt returns the square root of x.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Abs returns x without its sign.
func Abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// Clamp returns the value in [low, high] nearest to x.
func Clamp(x, low, high float32) float32 {
	if x < low {
		return low
	}
	if x > high {
		return high
	}
	return x
}

// IsFinite reports whether x is neither NaN nor infinite.
func IsFinite(x float32) bool { return Abs(x) <= math.MaxFloat32 }

// polynomial evaluates coefficients, highest power first, at x.
func polynomial(x float64, coefficients []float64) float64 {
	sum := 0.0
	for _, c := range coefficients {
		sum = float64(sum*x) + c
	}
	return sum
}

var (
	sinSeries   = []float64{-1.0 / 39916800, 1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6, 1}
	cosSeries   = []float64{-1.0 / 3628800, 1.0 / 40320, -1.0 / 720, 1.0 / 24, -1.0 / 2, 1}
	expSeries   = []float64{1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1}
	atanhSeries = []float64{1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9, 1.0 / 7, 1.0 / 5, 1.0 / 3, 1}
)

// SinCos returns the sine and cosine of an angle. An angle that is not finite,
// or too large to have a meaning (over 10⁹), counts as 0.
func SinCos(angle float32) (sin, cos float32) {
	if !(Abs(angle) <= 1e9) {
		return 0, 1
	}
	quarters := math.Floor(float64(float64(angle)*(2/math.Pi)) + 0.5)
	rest := float64(angle) - float64(quarters*(math.Pi/2))
	squared := float64(rest * rest)
	sin, cos = float32(rest*polynomial(squared, sinSeries)), float32(polynomial(squared, cosSeries))
	switch int64(quarters) & 3 {
	case 1:
		return cos, -sin
	case 2:
		return -sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

// Atan2 returns the angle of the point (x, y), in [−π, π]; 0 at the origin.
func Atan2(y, x float32) float32 {
	small, large := float64(Abs(y)), float64(Abs(x))
	steep := small > large
	if steep {
		small, large = large, small
	}
	if large == 0 {
		return 0
	}
	ratio, angle := small/large, 0.0
	if ratio > math.Sqrt2-1 { // beyond tan(π/8), measure from the diagonal so that the series is short
		ratio, angle = (ratio-1)/(ratio+1), math.Pi/4
	}
	angle += float64(ratio * polynomial(-float64(ratio*ratio), atanhSeries))
	if steep {
		angle = math.Pi/2 - angle
	}
	if x < 0 {
		angle = math.Pi - angle
	}
	if y < 0 {
		angle = -angle
	}
	return float32(angle)
}

// Exp returns e to the power x. It is 0 below −87 and for NaN, and the largest
// float32 above 88.
func Exp(x float32) float32 {
	if !(x >= -87) {
		return 0
	}
	if x > 88 {
		return math.MaxFloat32
	}
	doublings := math.Floor(float64(float64(x)*math.Log2E) + 0.5)
	rest := float64(x) - float64(doublings*math.Ln2)
	powerOfTwo := math.Float64frombits(uint64(int64(doublings)+1023) << 52)
	return float32(polynomial(rest, expSeries) * powerOfTwo)
}

// Log returns the natural logarithm of a finite x; −Inf unless x is positive.
func Log(x float32) float32 {
	if !(x > 0) {
		return float32(math.Inf(-1))
	}
	fraction, exponent := math.Frexp(float64(x))
	if fraction < math.Sqrt2/2 {
		fraction, exponent = float64(fraction*2), exponent-1
	}
	s := (fraction - 1) / (fraction + 1)
	return float32(float64(2*s*polynomial(float64(s*s), atanhSeries)) + float64(float64(exponent)*math.Ln2))
}
