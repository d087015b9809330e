package grok

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/terminal"
	"github.com/flocktop/flocktop/internal/text"
)

var (
	errSeveral   = errors.New("its screen does not tell which box a key would tick, so only one can be picked; `flocktop jump` goes there")
	errSubagents = errors.New("it would ask what is to become of its subagents; `flocktop jump` goes there")
)

// armTime is how long the screen may trail the events.
const armTime = 300 * time.Millisecond

func (s *session) handle(asking []agent.Call, since time.Time) agent.Handle {
	subagents := s.hasRunningSubagent()
	h := agent.Handle{Resting: s.events.Phase != agent.Open, Box: &agent.Box{
		// In a dialog, Enter takes the marked row: at first the one that turns all approvals off.
		Read: readBox, Submit: terminal.Enter, OnlyAtRest: true,
		Interrupt: terminal.CtrlC,
		NoInterrupt: func(draft string) error {
			switch {
			case draft != "":
				return agent.ErrDraft // which the key would clear
			case subagents:
				return errSubagents
			}
			return nil
		},
	}}
	if len(asking) > 0 && asking[0].ID != "" && asking[0].Asks != board.Plan {
		h.Dialog = &agent.Dialog{ReadyAt: since.Add(armTime), Trails: true, Next: answerKeys(asking[0], asking[1:])}
	}
	return h
}

// card is a dialog: lines behind a bar, over a line of hints.
type card struct {
	body   string
	items  []string
	ticked bool
	foot   string // what is below the items
	hints  string
}

// The text above the rows is the agent's, and is indented alike. So the rows are the last that count down to 1.
var row = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^  ([1-9]) (\(.\)|\[.\]) (.*)`) })

func readCard(screen string) (c card, ok bool) {
	lines := agent.Filled(strings.Split(screen, "\n"))
	if len(lines) == 0 {
		return c, false
	}
	c.hints = strings.TrimSpace(lines[len(lines)-1])
	want := -1
	for _, line := range slices.Backward(lines[:len(lines)-1]) {
		line, barred := strings.CutPrefix(strings.TrimLeft(line, " "), "┃")
		if !barred {
			break
		}
		line = strings.TrimRight(line, " █")
		switch match := row().FindStringSubmatch(line); {
		case want == 0:
			c.body = line + "\n" + c.body
		case match != nil && (want < 0 || int(match[1][0]-'0') == want):
			want, c.items = int(match[1][0]-'0')-1, slices.Insert(c.items, 0, match[3])
			c.ticked = c.ticked || match[2] == "(●)" || match[2] == "[x]"
		case match != nil:
			return c, false
		case want < 0:
			c.foot = line + c.foot
		}
	}
	c.body = strings.TrimSpace(text.Visible(c.body))
	return c, want == 0
}

// takesKeys goes by the hints, which are others while the scrollback or a line of text has the keyboard.
func (c *card) takesKeys(call *agent.Call) bool {
	if call.Asks == board.Question {
		return strings.HasPrefix(c.hints, "Tab:next answer")
	}
	return strings.HasPrefix(c.hints, fmt.Sprintf("1/%d:select", len(c.items)))
}

func (c *card) isAbout(call *agent.Call) bool {
	if call.Asks == board.Question {
		return c.questionOf(call) >= 0
	}
	label, subject, _ := strings.Cut(call.Text, ": ")
	switch label {
	case shellLabel:
		part := agent.Whole
		shown, cut := strings.CutSuffix(c.body, "... Ctrl-F to expand")
		if cut {
			part = agent.Start
		}
		_, command, _ := strings.Cut(shown, "\n") // below a heading, which may have wrapped
		return agent.Shows(shown, call.Detail+subject, part) || agent.Shows(command, subject, part)
	case editLabel:
		return strings.HasSuffix(agent.Squeeze(c.body), agent.Squeeze(path.Base(subject))+"?")
	}
	start, _, _ := strings.Cut(agent.Squeeze(subject), "***")
	return start != "" && strings.HasPrefix(c.body, "Allow") && strings.Contains(agent.Squeeze(c.body), start)
}

// questionOf returns which of a call's questions is on the screen, or -1.
func (c *card) questionOf(call *agent.Call) int {
	for at, q := range call.Questions {
		if len(call.Questions) > 1 && !strings.Contains(c.foot, fmt.Sprintf("[%d/%d]", at+1, len(call.Questions))) {
			continue
		}
		fits := func(item string, option board.Option) bool {
			label, _, _ := strings.Cut(item, "  ") // its description follows
			return agent.Shows(strings.TrimSuffix(label, "…"), option.Label, agent.Start) || strings.HasPrefix(item, option.Label)
		}
		if agent.Shows(c.body, q.Text, agent.Whole) && slices.EqualFunc(c.items, q.Options, fits) {
			return at
		}
	}
	return -1
}

// answerKeys returns how to answer a call's dialog. rivals are the other calls that wait.
func answerKeys(call agent.Call, rivals []agent.Call) func(screen, answer string, first bool) (agent.Step, error) {
	return func(screen, answer string, first bool) (agent.Step, error) {
		c, ok := readCard(screen)
		switch {
		case !ok || !c.takesKeys(&call):
			return agent.Step{}, agent.ErrNoDialog
		case !c.isAbout(&call):
			return agent.Step{}, agent.ErrOtherDialog
		case slices.ContainsFunc(rivals, func(rival agent.Call) bool { return rival.Digest != call.Digest && c.isAbout(&rival) }):
			return agent.Step{}, agent.ErrLookAlike
		case answer == board.Deny: // the digit of No is a Yes in other dialogs
			return agent.Step{Key: terminal.CtrlC, Last: true, GoesOn: call.Asks == board.Question}, nil
		case call.Asks == board.Question:
			return c.pick(&call, board.Picks(answer), first)
		}
		menu := agent.Menu{Items: c.items}
		if key, found := menu.Key("Yes", "Yes, proceed", "Yes, send once", "Yes, allow once"); found {
			return agent.Step{Key: key, Last: true}, nil
		}
		return agent.Step{}, agent.ErrNoPlainYes
	}
}

// pick returns the digit that answers the question on show. Grok then turns to the next, or submits.
func (c *card) pick(call *agent.Call, picks [][]int, first bool) (agent.Step, error) {
	at := c.questionOf(call)
	switch {
	case slices.ContainsFunc(picks, func(pick []int) bool { return len(pick) != 1 }):
		return agent.Step{}, errSeveral
	case c.ticked || first && at != 0:
		return agent.Step{}, agent.ErrBegun
	}
	return agent.Step{Key: agent.Digit(picks[at][0]), Page: at, Last: at == len(picks)-1}, nil
}

// readBox returns what the message box holds. It is a frame at the foot of the screen, over a line of hints.
func readBox(screen string) (draft string, ok bool) {
	lines := agent.Filled(strings.Split(screen, "\n"))
	box, below, found := agent.Framed(lines, func(line string) bool {
		line = strings.TrimLeft(line, " ")
		return strings.HasPrefix(line, "╭─") || strings.HasPrefix(line, "╰─")
	})
	hints := strings.TrimSpace(strings.Join(below, " "))
	if !found || len(below) > 2 || !isSessionsOwn(hints) {
		return "", false
	}
	for _, line := range box {
		draft += strings.Trim(line, " │") + "\n"
	}
	draft, ok = strings.CutPrefix(draft, "❯")
	if strings.HasPrefix(hints, "Tab/→:accept suggestion") { // with a draft, the first hint is how to send it
		draft = ""
	}
	return strings.TrimSpace(draft), ok
}

// isSessionsOwn tells the box of the session that the registry names from those that look the same:
// the dashboard's, that of a session opened from there, a plan's, and one that has lost the keyboard.
func isSessionsOwn(hints string) bool {
	holds := func(hint string) bool { return strings.Contains(hints, hint) }
	if slices.ContainsFunc([]string{":dashboard", "?:shortcuts", "Enter:create", "Enter:open", "Space:"}, holds) {
		return false
	}
	return !holds(":") || slices.ContainsFunc([]string{"Shift+Tab:mode", "Enter:send", "Tab/→:accept"}, holds) // the welcome page has none
}
