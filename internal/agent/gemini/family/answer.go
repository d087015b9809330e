package family

import (
	"errors"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/terminal"
)

var (
	errHidden  = errors.New("its screen hides a part of what it asks; `flocktop jump` goes there")
	errSeveral = errors.New("flocktop cannot answer this agent's questions that take several options or a text; `flocktop jump` goes there")
)

// nextKey implements agent.Dialog.Next.
func (call openCall) nextKey(screen, answer string, first bool) (agent.Step, error) {
	d, ok := readDialog(screen)
	switch {
	case !ok:
		return agent.Step{}, agent.ErrNoDialog
	case !d.isAbout(&call.Call):
		return agent.Step{}, agent.ErrOtherDialog
	case answer == board.Deny:
		return agent.Step{Key: terminal.Escape, Last: true, GoesOn: call.by != nil}, nil
	case call.Asks == board.Question:
		return d.pick(&call.Call, board.Picks(answer), first)
	case call.Tool == "" && slices.ContainsFunc(d.Above, isEllipsis):
		return agent.Step{}, errHidden
	case d.isPlan() && d.Selected == len(d.Items)-1: // the cursor is where feedback is typed
		return agent.Step{}, agent.ErrBegun
	}
	if step, found := d.allowKey(); found {
		return step, nil
	}
	return agent.Step{}, agent.ErrNoDialog
}

// pick returns the next key towards the answers. A digit takes an option, and turns the page.
func (d *dialog) pick(call *agent.Call, picks [][]int, first bool) (agent.Step, error) {
	if len(picks) != len(call.Questions) || slices.ContainsFunc(call.Questions, func(q board.Choice) bool { return q.Several || q.Options == nil }) {
		return agent.Step{}, errSeveral
	}
	page := d.questionOf(call)
	switch {
	case first && page != 0:
		return agent.Step{}, agent.ErrBegun
	case page < 0 && d.Selected > 0: // on Cancel
		return agent.Step{}, agent.ErrBegun
	case page < 0:
		return agent.Step{Key: terminal.Enter, Page: len(picks), Last: true}, nil
	case d.Items == nil:
		return agent.Step{}, agent.ErrNoDialog
	case d.Selected >= len(call.Questions[page].Options): // the cursor is where an answer is typed
		return agent.Step{}, agent.ErrBegun
	}
	for i, option := range call.Questions[page].Options {
		if i < len(d.Items) && !strings.HasPrefix(agent.BareWords(option.Label), agent.BareWords(d.Items[i])) {
			return agent.Step{}, agent.ErrOtherDialog
		}
	}
	return agent.Step{Key: agent.Digit(picks[page][0]), Page: page, Last: len(picks) == 1}, nil
}

// isReview reports whether it shows the page that follows the last of several questions.
func (d *dialog) isReview() bool {
	return slices.ContainsFunc(d.lines, func(line string) bool {
		line = strings.TrimSpace(line)
		return line == "Review your answers:" || line == "Ready to submit your answers?"
	})
}

// questionOf returns which of a call's questions is on show, or -1. Of those that fit, it is the longest: one may hold another.
func (d *dialog) questionOf(call *agent.Call) int {
	if d.isReview() {
		return -1
	}
	above := d.Above
	if d.Items == nil {
		above = d.lines
	}
	page, longest, shown := -1, 0, agent.BareWords(strings.Join(above, ""))
	for i, q := range call.Questions {
		start, _, _ := strings.Cut(q.Text, "***")
		if asked := agent.BareWords(start); len(asked) > longest && strings.Contains(shown, asked) {
			page, longest = i, len(asked)
		}
	}
	return page
}
