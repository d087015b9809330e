package agent

import (
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
)

// ExitCode reads an integer, or gives nil.
func ExitCode(c *skim.Cursor) *int {
	code, err := strconv.Atoi(string(c.Raw()))
	if err != nil {
		return nil
	}
	return &code
}

// Exited is the end of a call. With a code other than 0 it has failed, whatever its agent calls that.
func Exited(code *int, output string) board.ToolCall {
	told := board.ToolCall{Status: board.CallDone, ExitCode: code, Output: output}
	if code != nil && *code != 0 {
		told.Status = board.CallFailed
	}
	return told
}

// CallEnded counts a call's result towards Failures.
func (c *Conversation) CallEnded(status board.CallStatus) {
	switch status {
	case board.CallFailed:
		c.ToolFailed()
	case board.CallDone, board.CallBackground:
		c.ToolWorked()
	}
}

// Replaced is the change that puts one text in place of another. Lines that both begin or end with do not count.
func Replaced(path, before, after string) board.FileChange {
	lines := func(s string) []string { return strings.Split(s, "\n")[:CountLines(s)] }
	was, is := lines(before), lines(after)
	for len(was) > 0 && len(is) > 0 && was[0] == is[0] {
		was, is = was[1:], is[1:]
	}
	for len(was) > 0 && len(is) > 0 && was[len(was)-1] == is[len(is)-1] {
		was, is = was[:len(was)-1], is[:len(is)-1]
	}
	return board.FileChange{Path: path, Change: board.FileModified, Added: len(is), Removed: len(was)}
}

// Diffed is the change that a unified diff of one file makes.
func Diffed(path, diff string) board.FileChange {
	_, hunks, _ := strings.Cut("\n"+diff, "\n@@")
	return board.FileChange{Path: path, Change: board.FileModified, Added: strings.Count(hunks, "\n+"), Removed: strings.Count(hunks, "\n-")}
}

// Between returns what follows the first start in s, up to the next end.
func Between(s, start, end string) string {
	_, s, _ = strings.Cut(s, start)
	s, _, _ = strings.Cut(s, end)
	return s
}
