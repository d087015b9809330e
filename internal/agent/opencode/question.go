package opencode

import (
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/terminal"
)

const (
	ticked, unticked = "[✓] ", "[ ] "
	severalHint      = "(select all that apply)"
)

func (p *panel) asksQuestion() bool {
	return !p.isBox && len(p.lines) > 1 && strings.Contains(agent.Squeeze(strings.Join(p.lines[len(p.lines)-2:], "")), "escdismiss")
}

// reviews reports whether a dialog has tabs, of which the last lists the answers.
func reviews(questions []board.Choice) bool {
	return len(questions) > 1 || len(questions) == 1 && questions[0].Several
}

// question returns which of some questions a panel shows, and its items. The review comes after the last.
func (p *panel) question(questions []board.Choice) (page int, items []string, ok bool) {
	if !p.asksQuestion() {
		return 0, nil, false
	}
	lines := p.lines
	if reviews(questions) {
		tabs := slices.IndexFunc(lines, func(line string) bool { return strings.HasSuffix(line, "Confirm") })
		if lines = lines[tabs+1:]; tabs >= 0 && len(lines) > 0 && lines[0] == "Review" {
			return len(questions), lines[1:], true
		}
	}
	menu, _ := agent.ReadMenu(strings.Join(lines, "\n"), "\x00")
	asked := strings.TrimSuffix(agent.Squeeze(strings.Join(menu.Above, "")), agent.Squeeze(severalHint))
	page = slices.IndexFunc(questions, func(q board.Choice) bool {
		for i, option := range q.Options {
			if i >= len(menu.Items) || !agent.Shows(label(menu.Items[i]), option.Label, agent.Start) {
				return false
			}
		}
		return agent.Shows(asked, q.Text, agent.Whole)
	})
	return page, menu.Items, page >= 0
}

func label(item string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(item, ticked), unticked), "✓")
}

// answer returns the next key towards these picks.
func (p *panel) answer(questions []board.Choice, picks [][]int, first bool) (agent.Step, error) {
	page, items, _ := p.question(questions)
	switch {
	case first && page > 0:
		return agent.Step{}, agent.ErrBegun
	case page == len(questions):
		return agent.Step{Key: terminal.Enter, Page: page, Last: true}, nil
	case len(items) > len(questions[page].Options) && p.isTyping(items):
		return agent.Step{}, agent.ErrBegun
	case !questions[page].Several:
		return agent.Step{Key: agent.Digit(picks[page][0]), Page: page, Last: !reviews(questions)}, nil
	}
	for i := range questions[page].Options {
		if strings.HasPrefix(items[i], ticked) != slices.Contains(picks[page], i) {
			return agent.Step{Key: agent.Digit(i), Page: page}, nil
		}
	}
	return agent.Step{Key: terminal.Tab, Page: page}, nil
}

// isTyping reports whether the last item, for an answer of one's own, has a text field below it.
func (p *panel) isTyping(items []string) bool {
	at := slices.IndexFunc(p.lines, func(line string) bool { return strings.HasSuffix(line, ". "+items[len(items)-1]) })
	return at+1 < len(p.lines) && !strings.Contains(p.lines[at+1], "↑↓")
}
