package calibrate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/dugout-bots/dugout/plugins/ladder"
)

// steps is how many a curve has, from no handicap to the full one.
const steps = 20

// Curve is a brain's lead over the scripted one at each step of the handicap.
type Curve struct {
	Elo    []float64
	Errors []float64 // standard ones, which leave out those of the reference's own curve
	Goals  int
}

const (
	rounds = 5
	// bestLead is the lead, in Elo, that a duel is meant to have. A closer one tells less for each match, since the
	// errors of more of them add up. In a wider one, the weaker side hardly scores, and its rate says little.
	bestLead = 300
)

// trace plays the matches in rounds, each of which is placed by the curve so far. play is given a duel for each
// match. known is the reference's curve, or nil.
func trace(matches int, known []float64, play func([]*duel) error) (curve Curve, err error) {
	var all []*duel
	curve = fitCurve(nil)
	for round := range rounds {
		duels := placeDuels(curve.Elo, known, round)
		count := 2 * (matches*(round+1)/rounds/2 - matches*round/rounds/2) // as many on each side
		if round == rounds-1 {
			count += matches % 2
		}
		schedule := make([]*duel, count)
		for i := range schedule {
			// With too few matches for all the duels, each round takes others.
			schedule[i] = duels[(i/2*rounds+round)*len(duels)/((count+1)/2*rounds)]
		}
		if err := play(schedule); err != nil {
			return curve, err
		}
		all = append(all, slices.Compact(schedule)...)
		curve = fitCurve(all)
	}
	return curve, nil
}

// placeDuels returns a chain of duels from the top of a curve to its foot, and some against brains of known strength.
// One that is listed several times in a row gets as many more matches.
func placeDuels(curve, known []float64, round int) (duels []*duel) {
	at := func(elo float64) side { return side{handicap: ladder.HandicapAt(curve, elo)} }
	top, foot := curve[0], curve[steps]
	links := min(max(math.Round((top-foot)/bestLead), 3), steps)
	gap := (top - foot) / links
	shift := gap * float64(round%2) / 2 // every other round has its rungs halfway between the last one's
	for upper := top + shift; upper > foot+gap/4; upper -= gap {
		duels = append(duels, &duel{sides: [2]side{at(upper), at(upper - gap)}})
	}
	chain := len(duels)
	for _, elo := range []float64{-bestLead / 4, bestLead / 4} {
		duels = append(duels, slices.Repeat([]*duel{{sides: [2]side{at(elo), {who: scripted}}}}, (chain+5)/6)...)
	}
	if known == nil {
		return duels
	}
	// Each brain's own chain would place its top, and two chains need not agree. So the two tops meet, if they are near.
	if math.Abs(top-known[0]) < 3*bestLead {
		duels = append(duels, &duel{sides: [2]side{{}, {reference, 0, known[0]}}})
	}
	high, low := min(top, known[0]), max(foot, known[len(known)-1])
	for i, count := 0, (chain+1)/2; i < count; i++ {
		elo := high - (high-low)*float64(2*i+round%2)/float64(2*count)
		elo = min(max(elo, known[len(known)-1]), known[0])
		duels = append(duels, &duel{sides: [2]side{at(elo), {reference, ladder.HandicapAt(known, elo), elo}}})
	}
	return duels
}

// A curve's parameters are its top, and the logarithm of its fall in each step, so that it can only fall.
// Both are in units of usualFall.
const (
	usualFall = 120 // Elo
	// Before any match: how far the top and the first fall may be from the usual, and one fall from the last.
	usualTop, topSpread, fallSpread, bend = 12, 20, 1.5, 0.2
)

func curveOf(elo, parameters []float64) {
	elo[0] = usualFall * parameters[0]
	for step := 1; step <= steps; step++ {
		elo[step] = elo[step-1] - usualFall*math.Exp(min(parameters[step], 10))
	}
}

// leadOn returns the lead of a duel's first side, if the subject has a curve.
func (d *duel) leadOn(curve []float64) float64 {
	var elo [2]float64
	for i, s := range d.sides {
		elo[i] = s.elo
		if s.who == subject {
			step := min(int(s.handicap*steps), steps-1)
			elo[i] = curve[step] + (s.handicap*steps-float64(step))*(curve[step+1]-curve[step])
		}
	}
	return elo[0] - elo[1]
}

// fitCurve finds the smooth curve that best explains the duels, by weighted least squares.
func fitCurve(duels []*duel) Curve {
	c := Curve{Elo: make([]float64, steps+1), Errors: make([]float64, steps+1)}
	leads, spreads, widened := make([]float64, len(duels)), make([]float64, len(duels)), make([]float64, len(duels))
	for i, d := range duels {
		leads[i], spreads[i] = d.lead()
		c.Goals += int(d.goals[0] + d.goals[1])
	}
	misses := func(into, parameters []float64) {
		var curve [steps + 1]float64
		curveOf(curve[:], parameters)
		into[0], into[1] = (parameters[0]-usualTop)/topSpread, parameters[1]/fallSpread
		for step := 2; step <= steps; step++ {
			into[step] = (parameters[step] - parameters[step-1]) / bend
		}
		for i, d := range duels {
			into[steps+1+i] = (d.leadOn(curve[:]) - leads[i]) / widened[i]
		}
	}
	parameters := append([]float64{usualTop}, make([]float64, steps)...)
	var covariance *mat.SymDense
	copy(widened, spreads)
	for range 3 { // a duel counts for less if the fit before shows it to be lopsided
		parameters, covariance = minimise(leastSquares(misses, steps+1+len(duels)), parameters)
		curveOf(c.Elo, parameters)
		for i, d := range duels {
			widened[i] = math.Hypot(spreads[i], max(math.Abs(d.leadOn(c.Elo))-1.5*bestLead, 0)/2)
		}
	}
	slopes := mat.NewDense(steps+1, steps+1, nil)
	fd.Jacobian(slopes, curveOf, parameters, nil)
	for step := range c.Elo {
		c.Errors[step] = math.Sqrt(mat.Inner(slopes.RowView(step), covariance, slopes.RowView(step)))
		c.Elo[step] = math.Round(c.Elo[step])
		if step > 0 {
			c.Elo[step] = min(c.Elo[step], c.Elo[step-1]-1)
		}
	}
	return c
}

// leastSquares poses the least sum of the squares of count misses, with Gauss and Newton's Hessian.
func leastSquares(misses func(into, x []float64), count int) optimize.Problem {
	at := func(x []float64) *mat.VecDense {
		into := make([]float64, count)
		misses(into, x)
		return mat.NewVecDense(count, into)
	}
	slopesAt := func(x []float64) mat.Matrix {
		slopes := mat.NewDense(count, len(x), nil)
		fd.Jacobian(slopes, misses, x, &fd.JacobianSettings{Formula: fd.Central})
		return slopes.T()
	}
	return optimize.Problem{
		Func: func(x []float64) float64 { return math.Pow(mat.Norm(at(x), 2), 2) / 2 },
		Grad: func(into, x []float64) { mat.NewVecDense(len(x), into).MulVec(slopesAt(x), at(x)) },
		Hess: func(into *mat.SymDense, x []float64) { into.SymOuterK(1, slopesAt(x)) },
	}
}

// minimise returns the minimum of a negative log-likelihood, and its covariance, which is nil if the data leave
// it open.
func minimise(problem optimize.Problem, start []float64) (best []float64, covariance *mat.SymDense) {
	// An error only says that no step gains any more. The result is the best point all the same.
	result, _ := optimize.Minimize(problem, start, &optimize.Settings{GradientThreshold: 1e-4, MajorIterations: 100},
		&optimize.Newton{})
	curvature, covariance := mat.NewSymDense(len(start), nil), &mat.SymDense{}
	problem.Hess(curvature, result.X)
	var factors mat.Cholesky
	if !factors.Factorize(curvature) || factors.InverseTo(covariance) != nil {
		return result.X, nil
	}
	return result.X, covariance
}
