package display

import (
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
)

// Prompt shows in full what a session waits for: the text, its detail and the options.
func Prompt(s *board.Session, width int) []Line {
	p := s.Prompt
	if p == nil {
		return nil
	}
	role := Attention
	if s.Reason == board.Error {
		role = Danger
	}
	var options []Line
	// A question's options are numbered as in the agent. "2. No" under a permission would
	// not be: there, 2 allows it for good.
	if s.Reason == board.Question {
		for i, option := range p.Options {
			options = append(options, WrapAfter(Text(Faint, strconv.Itoa(i+1)+". "), Plain, option.Label, width)...)
		}
	}
	return Stack(append(wrapKnown(role, p.Text, width), promptDetail(s, width)...), options)
}

func promptDetail(s *board.Session, width int) []Line {
	if s.Prompt.Detail == "" {
		return nil
	}
	var lines []Line
	for text := range strings.SplitSeq(s.Prompt.Detail, "\n") {
		role := Muted
		if s.Reason == board.Permission { // in a plan, a dash starts a list item
			switch {
			case strings.HasPrefix(text, "+"):
				role = Busy
			case strings.HasPrefix(text, "-"):
				role = Danger
			}
		}
		lines = append(lines, Wrap(role, text, width)...)
	}
	return lines
}

// Conversation shows what the user last typed, and what the agent last said and did.
func Conversation(s *board.Session, width int) []Line {
	labelWidth := max(Width(s.Agent), len("action")) + 2
	turn := func(label string, role Role, text string) []Line {
		if text == "" {
			return nil
		}
		return WrapAfter(Line(nil).AddFitted(Text(Faint, label), labelWidth), role, text, width)
	}
	action := Muted
	if s.State == board.Working {
		action = Busy
	}
	return Stack(turn("you", Strong, s.LastPrompt), turn(s.Agent, Plain, s.LastReply), turn("action", action, s.LastAction))
}
