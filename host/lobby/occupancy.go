package lobby

import "errors"

var errShuttingDown = errors.New("the server is shutting down")

// Readiness returns an error if the hub should be sent no more lobbies or players: it is
// unhealthy, or shutting down. A full one is ready, because its own lobbies must still be reached.
func (h *Hub) Readiness() error {
	if h.draining.Load() {
		return errShuttingDown
	}
	return h.Health()
}

// Occupancy returns how many of the hub's places are taken: by lobbies, by those that are opening, and by Admit.
func (h *Hub) Occupancy() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.lobbies) + len(h.opening)
}
