//go:build linux

package workload

import "github.com/flocktop/flocktop/bench/transcript"

// Spent is the tokens of every session, live or past, with each response once.
func (w *Workload) Spent() (spent transcript.Tokens) {
	for _, s := range w.live {
		spent.Add(s.Spent())
	}
	for _, t := range w.past {
		spent.Add(t.Spent())
	}
	return spent
}
