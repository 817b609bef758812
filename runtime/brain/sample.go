package brain

import "github.com/dugout-bots/dugout/runtime/game"

// kickoffBeta is the distribution that the networks were trained with.
const kickoffBeta = 0.5

// Beta returns the β to sample this decision at: the brain's own, but at most
// 0.5 until a kickoff's first touch, so that points do not repeat.
func (o *Observation) Beta(own float32) float32 {
	if o.State.Phase == game.Countdown || o.State.Phase == game.Kickoff {
		return min(own, kickoffBeta)
	}
	return own
}

// Sample chooses an index of logits. β = 1 takes the largest and β = −1 the
// smallest, the first on a tie; β = 0 is uniform. In between it draws from
// softmax(c × logits), where c = log₃((1+β)/(1−β)), so β = 0.5 is plain softmax.
func Sample(logits []float32, beta float32, rand *game.Rand) int {
	if beta == 0 {
		return rand.IntN(len(logits))
	}
	favourite := 0
	for i, logit := range logits {
		if beta > 0 && logit > logits[favourite] || beta < 0 && logit < logits[favourite] {
			favourite = i
		}
	}
	if game.Abs(beta) >= 1 {
		return favourite
	}

	const ln3 = 1.0986122886681098
	sharpness := game.Log((1+beta)/(1-beta)) / ln3
	// One pass, with no buffer: each index takes over the choice with the
	// probability of its share in the weight seen so far.
	chosen, total := favourite, float32(0)
	for i, logit := range logits {
		weight := game.Exp(float32(sharpness * (logit - logits[favourite])))
		total += weight
		if float32(rand.Float32()*total) < weight {
			chosen = i
		}
	}
	return chosen
}
