//go:build linux

package workload

import "slices"

// Largest returns the id of the live session with the longest transcript, and its size in bytes.
func (w *Workload) Largest() (id string, size int) {
	s := slices.MaxFunc(w.live, func(a, b *session) int { return a.Size() - b.Size() })
	return string(s.agent) + ":" + s.ID, s.Size()
}
