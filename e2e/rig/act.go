package rig

import (
	"fmt"
	"os"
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

// Says runs a command that must end with an exit code, having printed these words on either stream.
func (w *World) Says(exitCode int, words string, args ...string) {
	w.Helper()
	if got := w.Flocktop(args...); got.ExitCode != exitCode || !strings.Contains(got.Stdout+got.Stderr, words) {
		w.Fatalf("flocktop %q gave %+v, want exit code %d and %q", args, got, exitCode, words)
	}
}

// UntilHolds waits until a file has exactly this content.
func (w *World) UntilHolds(path, want string) {
	w.Helper()
	w.Until(func() error {
		if got, _ := os.ReadFile(path); string(got) != want {
			return fmt.Errorf("%s holds %q, want %q", path, got, want)
		}
		return nil
	})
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
