package pi

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/text"
)

// screen is what the foot of Pi's screen says: a box between two rules, and a footer.
type screen struct {
	text     string
	readable bool

	hasBox bool
	draft  string
	asks   string // the question of a dialog that is in the box's place
	busy   bool
	fresh  bool // the footer counts no tokens
}

// lookAt reads a screen that seldom changes unless a file does: the longer since that, the less often.
func lookAt(pass *agent.Pass, p *proc.Process, since time.Time) screen {
	const seldom = time.Minute
	return readScreen(pass.Screen(p, min(max(pass.Now.Sub(since)/2, agent.Closely), seldom)))
}

func readScreen(content string, readable bool) screen {
	s := screen{text: content, readable: readable}
	lines := strings.Split(content, "\n")
	inside, footer, ok := agent.Framed(lines, isRule)
	if !ok {
		return s
	}
	// The spinner is in the upper rule, or in older versions a little above it.
	above := agent.Filled(lines[:len(lines)-len(footer)-len(inside)-1])
	s.busy = slices.ContainsFunc(above[max(len(above)-2, 0):], spins)
	footer = agent.Filled(footer)
	s.fresh = slices.ContainsFunc(footer, func(line string) bool { return strings.HasPrefix(line, "0.0%/") })
	body := agent.Filled(inside)
	switch hints := strings.ToLower(strings.Join(body[max(len(body)-2, 0):], "")); {
	case len(body) > 1 && strings.Contains(hints, " cancel") && (strings.Contains(hints, "enter ") || strings.Contains(hints, "↑↓")):
		end := slices.IndexFunc(body, func(line string) bool { return strings.HasPrefix(line, " →") || strings.HasPrefix(line, ">") })
		s.asks = text.Block(strings.TrimSpace(strings.Join(body[:max(end, 1)], "\n")), agent.MaxMessage)
	default:
		s.hasBox, s.draft = true, strings.TrimSpace(strings.Join(inside, "\n"))
	}
	return s
}

func isRule(line string) bool {
	return strings.HasPrefix(line, "──") && strings.HasSuffix(strings.TrimRight(line, " "), "──")
}

func spins(line string) bool {
	return strings.IndexFunc(strings.TrimLeft(line, "─ "), func(r rune) bool { return unicode.Is(unicode.Braille, r) }) == 0
}

func readBox(content string) (draft string, ok bool) {
	s := readScreen(content, true)
	return strings.Replace(s.draft, "[paste #", "[Paste #", 1), s.hasBox // as control knows the mark of a long paste
}
