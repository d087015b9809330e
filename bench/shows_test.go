//go:build linux

package main

import "testing"

func TestReadingTheBoard(t *testing.T) {
	const screen = ` flocktop   13 waiting   1 working
 ◆ permission  4m  claude  Fix login   Bash: echo 3 waiting
 ● working     2m  codex   Add tests   Shell: chmod --help | grep permission
`
	if !countsWaiting(screen, 13) || countsWaiting(screen, 3) {
		t.Error("the count must be the header's, and all of it")
	}
	if !rowShows(screen, "Fix login", "permission") || !rowShows(screen, "Add tests", "working") {
		t.Error("a row's state was not seen")
	}
	if rowShows(screen, "Add tests", "permission") {
		t.Error("a working row was taken for a waiting one")
	}
}
