package rig

import (
	"regexp"
	"strings"
)

// Refused runs a command that must be refused as unsafe, for a reason that has these words.
func (w *World) Refused(words string, args ...string) {
	w.Helper()
	const exitRefused = 3
	if result := w.Flocktop(args...); result.ExitCode != exitRefused || !strings.Contains(result.Stderr, words) {
		w.Fatalf("flocktop %q gave %+v, want exit code %d and %q", args, result, exitRefused, words)
	}
}

// Absent ends the story if a file exists.
func (w *World) Absent(path string) {
	w.Helper()
	if exists(path) {
		w.Fatalf("%s exists, and should not", path)
	}
}

// UntilBoxHolds waits until the message box has exactly this draft.
func (a *Agent) UntilBoxHolds(draft string) {
	a.w.Helper()
	a.UntilMatches("─\n" + a.cursor + `.?` + regexp.QuoteMeta(draft) + "\n─")
}
