// Package lang puts flocktop's own words in the user's language.
//
// The English text in the source is the key. It must be a literal, which the compiler
// enforces, so nothing that an agent or the user wrote is ever looked up.
// {0}, {1} and so on stand for the arguments, in whatever order a language needs.
package lang

import (
	"fmt"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// literal is unexported so that other packages can give only constants.
type literal string

// T returns a message in the language in use.
func T(english literal, args ...any) string { return InUse().T(english, args...) }

// T returns a message in the voice's language.
func (v Voice) T(english literal, args ...any) string { return fill(v.lookUp(string(english)), args) }

// N returns a message about a number of things, which is its {0}. The plural is the key,
// as none of the other languages changes a word with the number.
func N(n int, one, many literal, args ...any) string { return InUse().N(n, one, many, args...) }

// N is the function N in the voice's language.
func (v Voice) N(n int, one, many literal, args ...any) string {
	message, found := v.translation(string(many))
	switch {
	case found:
	case n == 1:
		message = string(one)
	default:
		message = string(many)
	}
	return fill(message, append([]any{n}, args...))
}

// As tells apart two meanings of one English word. Its key is "name [verb]".
func As(meaning, english literal) string {
	if Current() == English {
		return string(english)
	}
	if message, found := InUse().translation(string(english + " [" + meaning + "]")); found {
		return message
	}
	return string(english)
}

// vocabulary is the types whose constants are shown as words. Each constant is a message.
type vocabulary interface {
	board.State | board.Reason | board.Outcome | board.CallStatus | board.Change | board.Link | board.Topic | board.Grouping |
		board.Mention
}

// Term returns the word for a state, a reason or the like.
func Term[V vocabulary](value V) string { return TermIn(InUse(), value) }

// TermIn is Term in a voice's language.
func TermIn[V vocabulary](voice Voice, value V) string { return voice.lookUp(string(value)) }

// Date formats a time. The layout, as package time writes it, is a message too.
func Date(layout literal, t time.Time) string {
	date := t.Format(InUse().lookUp(string(layout)))
	if Current() == English {
		return date
	}
	weekday := t.Format("Mon")
	return strings.Replace(date, weekday, InUse().lookUp(weekday+" [weekday]"), 1)
}

func (v Voice) lookUp(english string) string {
	if message, found := v.translation(english); found {
		return message
	}
	return english
}

// fill replaces the placeholders in one pass, so that braces within an argument stay as they are.
func fill(message string, args []any) string {
	if len(args) == 0 {
		return message
	}
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(message, "{")
		out.WriteString(before)
		switch {
		case !found:
			return out.String()
		case len(rest) >= 2 && rest[1] == '}' && int(rest[0]-'0') < len(args):
			fmt.Fprint(&out, args[rest[0]-'0'])
			message = rest[2:]
		default:
			out.WriteByte('{')
			message = rest
		}
	}
}
