package rig

import (
	"fmt"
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
	a.w.Until(func() error {
		if screen := strings.ReplaceAll(a.Screen(), "\u00a0", " "); !strings.Contains(screen, strings.TrimSpace("─\n"+a.cursor+" "+draft)+"\n─") {
			return fmt.Errorf("the message box does not hold %q", draft)
		}
		return nil
	})
}
