package tui

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"
)

const editorLimit = 64 << 10 // bytes

// editor is text with a cursor in it.
type editor struct{ before, after string }

func (e *editor) text() string { return e.before + e.after }

func (e *editor) insert(typed string) error {
	if len(e.before)+len(typed)+len(e.after) > editorLimit {
		return errors.New("that would be over 64K, so none of it was added")
	}
	e.before += strings.ToValidUTF8(typed, "\ufffd")
	return nil
}

// edit handles a key that moves or deletes, as a shell would, and reports whether it was one.
func (e *editor) edit(key string) bool {
	_, previous := utf8.DecodeLastRuneInString(e.before)
	_, next := utf8.DecodeRuneInString(e.after)
	all, cursor := e.text(), len(e.before)
	switch key {
	case "left", "ctrl+b":
		e.moveTo(cursor - previous)
	case "right", "ctrl+f":
		e.moveTo(cursor + next)
	case "home", "ctrl+a":
		e.moveTo(lineStart(all, cursor))
	case "end", "ctrl+e":
		e.moveTo(lineEnd(all, cursor))
	case "up":
		e.moveToLine(lineStart(all, cursor) - 1)
	case "down":
		e.moveToLine(lineEnd(all, cursor) + 1)
	case "backspace", "ctrl+h":
		e.before = e.before[:cursor-previous]
	case "delete", "ctrl+d":
		e.after = e.after[next:]
	case "ctrl+w", "alt+backspace":
		e.before = strings.TrimRightFunc(strings.TrimRightFunc(e.before, unicode.IsSpace), func(r rune) bool { return !unicode.IsSpace(r) })
	case "ctrl+u":
		e.before = all[:lineStart(all, cursor)]
	case "ctrl+k":
		e.after = all[lineEnd(all, cursor):]
	default:
		return false
	}
	return true
}

func (e *editor) moveTo(offset int) {
	all := e.text()
	e.before, e.after = all[:offset], all[offset:]
}

// moveToLine goes to the same column of the line that has this offset, if there is one.
func (e *editor) moveToLine(offset int) {
	all := e.text()
	if offset < 0 || offset > len(all) {
		return
	}
	column := utf8.RuneCountInString(e.before[lineStart(all, len(e.before)):])
	start := lineStart(all, offset)
	line := []rune(all[start:lineEnd(all, offset)])
	e.moveTo(start + len(string(line[:min(column, len(line))])))
}

func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

func lineEnd(text string, offset int) int {
	line, _, _ := strings.Cut(text[offset:], "\n")
	return offset + len(line)
}
