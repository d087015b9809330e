package store

import (
	"slices"
	"time"
)

// Kept is a process that the user does not want offered as a leftover.
type Kept struct {
	PID   int    `json:"pid"`
	Start uint64 `json:"start"` // in the system's own unit
}

// keptSince is a Kept with the time at which that was said.
type keptSince struct {
	Kept `json:",embed"` //nolint:staticcheck // it does not know this option of JSON v2
	At   time.Time       `json:"at"`
}

// Keeps reports whether a process is kept.
func (m *Marks) Keeps(process Kept) bool {
	return slices.ContainsFunc(m.Kept, func(k keptSince) bool { return k.Kept == process })
}

// Keep records that some processes are to be kept, or forgets that. It also forgets those that no longer run.
func (f MarksFile) Keep(processes []Kept, keep bool, now time.Time, runs func(Kept) bool) error {
	// Another PID namespace may share this home, so an entry is not dropped at once.
	const grace = 30 * 24 * time.Hour
	return f.update(func(marks *Marks) {
		marks.Kept = slices.DeleteFunc(marks.Kept, func(k keptSince) bool {
			return slices.Contains(processes, k.Kept) || now.Sub(k.At) > grace && !runs(k.Kept)
		})
		for _, process := range processes {
			if keep {
				marks.Kept = append(marks.Kept, keptSince{process, now.UTC()})
			}
		}
	})
}
