//go:build linux

package main

import (
	"regexp"
	"strconv"
	"strings"
)

var waitingCount = regexp.MustCompile(`\b(\d+) waiting\b`)

// countsWaiting reports whether the board's header has this count of waiting sessions.
func countsWaiting(screen string, count int) bool {
	match := waitingCount.FindStringSubmatch(screen)
	return match != nil && match[1] == strconv.Itoa(count)
}

// rowShows reports whether one line has the word, and after it the title: the state column comes first,
// and the text of a tool call, which may hold any word, comes last.
func rowShows(screen, title, word string) bool {
	for line := range strings.Lines(screen) {
		if before, _, found := strings.Cut(line, title); found && strings.Contains(before, word) {
			return true
		}
	}
	return false
}
