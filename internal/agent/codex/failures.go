package codex

import (
	"bytes"
	"time"

	"github.com/flocktop/flocktop/internal/skim"
)

// countStatus takes the status of a command, a patch or an MCP call. What is
// killed when its turn is over reads "failed" too, and what the user refuses "declined".
func (ro *rollout) countStatus(item *skim.Cursor) {
	switch status := string(item.Find("status").Word()); {
	case status == "completed":
		ro.ToolWorked()
	case status == "failed" && ro.Active():
		ro.ToolFailed()
	}
}

// countOutput is for the formats that record no status: a command's output begins with its exit code.
func (ro *rollout) countOutput(item *skim.Cursor) {
	const header = 120
	if ro.Ran > 0 {
		return
	}
	head, _, _ := bytes.Cut(item.Find("output").Head(header), []byte(`\nOutput:`))
	for _, label := range []string{`\nProcess exited with code `, `"Exit code: `} {
		switch _, code, found := bytes.Cut(head, []byte(label)); {
		case !found || len(code) == 0:
		case code[0] == '0':
			ro.ToolWorked()
		default:
			ro.ToolFailed()
		}
	}
}

// lastWritten is the last sign of life from the thread or a subagent. Reasoning is one, though it is no activity to show.
func (t *thread) lastWritten() (at time.Time) {
	for _, member := range t.family() {
		if member.written.After(at) {
			at = member.written
		}
	}
	return at
}
