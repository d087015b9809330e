package display

import (
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
)

// Prompt shows in full what a session waits for: the text, its detail, and last the Choices.
func Prompt(s *board.Session, width int) []Line {
	p := s.Prompt
	if p == nil {
		return nil
	}
	if Stepped(p) {
		return Questions(s, nil, width).Lines
	}
	var lines []Line
	switch s.Reason {
	case board.Error:
		lines = wrapKnown(Danger, p.Text, width)
	case board.Plan:
		lines = plan(p.Text, width)
	default:
		lines = wrapKnown(Attention, p.Text, width)
	}
	if explanations(s) == nil {
		lines = append(lines, promptDetail(s, width)...)
	}
	var choices []Line
	for _, option := range Choices(s, width) {
		choices = append(choices, option...)
	}
	return Stack(lines, choices)
}

// Choices is the lines of each of a question's options, numbered as in the agent.
// "2. No" under a permission would not be: there, 2 allows it for good.
func Choices(s *board.Session, width int) [][]Line {
	if s.Prompt == nil || s.Reason != board.Question {
		return nil
	}
	number := Faint
	if s.Prompt.Answerable {
		number = Accent
	}
	explained := explanations(s)
	choices := make([][]Line, len(s.Prompt.Options))
	for i, option := range s.Prompt.Options {
		explanation := ""
		if explained != nil {
			explanation = explained[i]
		}
		choices[i] = choice(Text(number, strconv.Itoa(i+1)+". "), Plain, option.Label, explanation, width)
	}
	return choices
}

// choice has its explanation beside it if that fits, and else below.
func choice(lead Line, role Role, label, explanation string, width int) []Line {
	room := narrower(width, lead.Width())
	if explanation == "" {
		return Hang(lead, Wrap(role, label, room))
	}
	if beside := Text(role, label).Space(2).Add(Faint, explanation); room == 0 || beside.Width() <= room {
		return Hang(lead, []Line{beside})
	}
	return Hang(lead, append(Wrap(role, label, room), Wrap(Faint, explanation, room)...))
}

// explanations returns what a question's detail says of each option, or nil if it says anything else.
func explanations(s *board.Session) []string {
	if s.Reason != board.Question {
		return nil
	}
	return explanationsOf(s.Prompt.Detail, s.Prompt.Options)
}

func explanationsOf(detail string, options []board.Option) []string {
	lines := strings.Split(detail, "\n")
	if len(lines) != len(options) {
		return nil
	}
	for i, option := range options {
		rest, found := strings.CutPrefix(lines[i]+": ", option.Label+": ")
		if !found {
			return nil
		}
		lines[i] = strings.TrimSuffix(rest, ": ")
	}
	return lines
}

// plan is prose, so only its first line and its headings stand out.
func plan(text string, width int) []Line {
	var lines []Line
	for line := range strings.Lines(text) {
		role := Plain
		if len(lines) == 0 {
			role = Attention
		} else if strings.HasPrefix(line, "#") {
			role = Strong
		}
		lines = append(lines, Wrap(role, strings.TrimSuffix(line, "\n"), width)...)
	}
	return lines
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
