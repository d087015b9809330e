package codex

import (
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/flocktop/flocktop/internal/board"
)

// title is a pane title as Codex sets it: "[ ! ] Action Required | NAME | FOLDER",
// "⠦ NAME | FOLDER" or "NAME | FOLDER". There is no NAME before the first prompt.
type title struct {
	state  board.State
	name   string
	folder string
}

func parseTitle(text string) title {
	t := title{state: board.Idle}
	first, size := utf8.DecodeRuneInString(text)
	if mark, rest, _ := strings.Cut(text, " | "); mark == "[ ! ] Action Required" || mark == "[ . ] Action Required" {
		t.state, text = board.Waiting, rest
	} else if first >= 0x2800 && first <= 0x28ff { // a frame of the Braille spinner
		t.state, text = board.Working, strings.TrimLeft(text[size:], " |")
	}
	t.folder = text
	if at := strings.LastIndex(text, " | "); at >= 0 {
		t.name, t.folder = text[:at], text[at+len(" | "):]
	}
	return t
}

// shows reports whether a part of a title is this text, whole or cut short.
func shows(part, text string) bool {
	text = strings.Join(strings.Fields(text), " ")
	for _, mark := range [...]string{"...", "…"} {
		if start, cut := strings.CutSuffix(part, mark); cut && start != "" && strings.HasPrefix(text, start) {
			return true
		}
	}
	return part == text
}

// names reports whether the title has this thread's name, or its id.
func (t title) names(th *thread) bool {
	return shows(t.name, th.name) || t.name != "" && shows(t.name, th.id)
}

// isFor reports whether Codex set the title, in or below the folder of its project.
func (t title) isFor(folder string) bool {
	for ; t.folder != "" && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if shows(t.folder, filepath.Base(folder)) {
			return true
		}
	}
	return false
}

// label is the title without the mark that changes with the state.
func (t title) label() string { return strings.TrimPrefix(t.name+" | "+t.folder, " | ") }
