package claude

import (
	"bytes"
	"slices"
)

// shortResult is the longest line that is searched for an error's mark. The CLI
// puts that before the call's id, where parse meets it, so this is only a safety net.
const shortResult = 2 << 10

// countResults keeps the count of failures in a row. An error is short, so its line can be searched.
func (t *transcript) countResults(r *record, line []byte) {
	for _, b := range r.blocks {
		switch failed := b.failed || len(r.blocks) == 1 && len(line) <= shortResult && bytes.Contains(line, []byte(`is_error":true`)); {
		case string(b.kind) != "tool_result":
		case !failed:
			t.ToolWorked()
		case !neverRan(line):
			t.ToolFailed()
		}
	}
}

// neverRan reports whether a result is an error only because the call was refused or called off.
func neverRan(line []byte) bool {
	return slices.ContainsFunc([]string{
		`"toolDenialKind":"`, `"interrupted":true`,
		`"content":"The user doesn't want to`, `"content":"[Request interrupted by user`, `"content":"Permission `,
		`"content":"<tool_use_error>Cancelled`, `"content":"<tool_use_error>Sibling tool call`,
	}, func(mark string) bool { return bytes.Contains(line, []byte(mark)) })
}
