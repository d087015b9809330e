package claude

import (
	"errors"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/terminal"
)

// questionOf returns which of a call's questions is on the screen, or -1.
func (d *dialog) questionOf(call *agent.Call) int {
	tabs, asked := d.tabs()
	fits := func(q board.Choice) bool {
		if !agent.Shows(asked, q.Text, agent.Whole) || len(d.Items) <= len(q.Options) {
			return false
		}
		for i, option := range q.Options {
			if label, _ := unticked(d.Items[i]); !agent.Shows(label, option.Label, agent.Start) {
				return false
			}
		}
		return true
	}
	if answered := strings.Count(tabs, "✔"); answered < len(call.Questions) && fits(call.Questions[answered]) {
		return answered
	}
	return slices.IndexFunc(call.Questions, fits)
}

// tabs returns the line that has a tab for each question, and the text below it.
func (d *dialog) tabs() (tabs, below string) {
	at := slices.IndexFunc(d.body, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "Ask ") })
	if at >= 0 {
		tabs = d.body[at]
	}
	return tabs, strings.ReplaceAll(strings.Join(d.body[at+1:], ""), "│", "")
}

func unticked(item string) (label string, ticked bool) {
	if label, ticked = strings.CutPrefix(item, "[✔] "); ticked {
		return label, true
	}
	return strings.TrimPrefix(item, "[ ] "), false
}

// isReview reports whether this is the page that follows several questions.
func (d *dialog) isReview() bool { return d.Items[0] == "Submit answers" }

// isOnSubmit reports whether the cursor is on the line below a list of boxes to tick.
func (d *dialog) isOnSubmit() bool {
	return slices.ContainsFunc(d.Below, func(line string) bool {
		return agent.Squeeze(line) == cursor+"Submit" || agent.Squeeze(line) == cursor+"Next"
	})
}

// pick returns the next key towards these options.
func (d *dialog) pick(call *agent.Call, picks [][]int, first bool) (agent.Step, error) {
	at := d.questionOf(call)
	switch tabs, _ := d.tabs(); {
	case first && (at != 0 || strings.Contains(tabs, "✔")):
		return agent.Step{}, agent.ErrBegun
	case at < 0:
		return agent.Step{Key: agent.Digit(0), Page: at, Last: true}, d.checkReview(call, picks)
	case d.isTyping():
		return agent.Step{}, agent.ErrTyping
	}
	alone := len(call.Questions) == 1
	if !call.Questions[at].Several {
		return agent.Step{Key: agent.Digit(picks[at][0]), Page: at, Last: alone}, nil
	}
	for i, item := range d.Items {
		if _, ticked := unticked(item); ticked != slices.Contains(picks[at], i) {
			if i >= len(call.Questions[at].Options) {
				return agent.Step{}, agent.ErrBegun
			}
			return agent.Step{Key: agent.Digit(i), Page: at}, nil
		}
	}
	if d.isOnSubmit() {
		return agent.Step{Key: terminal.Enter, Page: at, Last: alone}, nil
	}
	return agent.Step{Key: terminal.Right, Page: at}, nil
}

// checkReview makes sure that the last page lists what was to be picked, in order.
func (d *dialog) checkReview(call *agent.Call, picks [][]int) error {
	_, rest := d.tabs()
	rest = agent.Squeeze(rest)
	for i, q := range call.Questions {
		for _, pick := range slices.Sorted(slices.Values(picks[i])) {
			label, _, _ := strings.Cut(agent.Squeeze(q.Options[pick].Label), "***")
			var found bool
			if _, rest, found = strings.Cut(rest, label); !found {
				return errors.New("its summary of the answers is not what was picked")
			}
		}
	}
	return nil
}
