package match

import "github.com/dugout-bots/dugout/runtime/simd"

// Prefetch starts to bring what a frame uses into the cache. Among hundreds of lobbies, it will have left.
func (m *Match) Prefetch() {
	g := &m.Game
	simd.PrefetchFields(&m.Seats, &m.edit)
	cars := g.State.CarCount
	m.Seats.Prefetch(cars)
	simd.PrefetchFields(&g.State, &g.State.Cars[max(cars-1, 0)])
	simd.PrefetchFields(&g.State.Pads, &g.State.Abilities)
	simd.PrefetchFields(&g.predictor, &g.hash)
	m.tracer.Prefetch()
	g.world.Prefetch()
	simd.Prefetch(g.abilities)
	m.Seats.PrefetchBrains(cars)
}
