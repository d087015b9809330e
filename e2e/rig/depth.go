package rig

import (
	"fmt"
	"strings"
)

// ExpectShown waits until show, given these arguments, prints each of some lines. Runs of spaces count as one.
func (w *World) ExpectShown(args []string, lines ...string) {
	w.Helper()
	w.Until(func() error {
		result := w.Flocktop(append([]string{"show"}, args...)...)
		got := strings.Join(strings.Fields(result.Stdout), " ")
		for _, line := range lines {
			if !strings.Contains(got, line) {
				return fmt.Errorf("show %q lacks %q:\n%s%s", args, line, result.Stdout, result.Stderr)
			}
		}
		return nil
	})
}

// ExpectPart is ExpectShown for one part of the agent's session, such as "--commands".
func (a *Agent) ExpectPart(flag string, lines ...string) {
	a.w.Helper()
	a.w.ExpectShown([]string{a.ID(), flag}, lines...)
}

// ExpectFound checks that a search finds some words in the agent's session.
func (a *Agent) ExpectFound(words string) {
	a.w.Helper()
	if found := a.w.Output("search", words, "--json"); !strings.Contains(found, a.ID()) {
		a.w.Errorf("a search for %q does not find %s: %s", words, a.ID(), found)
	}
}
