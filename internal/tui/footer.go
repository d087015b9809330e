package tui

import (
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/text"
)

// notice is a message in place of the footer. Any key dismisses it.
type notice struct {
	mark, text string
	role       display.Role
	until      time.Time // zero for a failure, which stays until it is dismissed
}

const (
	noticeTime  = 4 * time.Second
	noticeLimit = 1000 // bytes
)

func (n notice) isFailure() bool { return n.text != "" && n.until.IsZero() }

func (m *model) notify(role display.Role, mark, message string, lasts time.Duration) {
	m.notice = notice{mark, text.Line(message, noticeLimit), role, m.clock.Now.Add(lasts)}
}

func (m *model) inform(message string) { m.notify(display.Fresh, "▸", message, noticeTime) }

func (m *model) succeed(message string) { m.notify(display.Busy, "✓", message, noticeTime) }

func (m *model) fail(err error) {
	m.notice = notice{mark: "✗", text: safeText(err), role: display.Danger}
}

func safeText(err error) string { return text.Line(err.Error(), noticeLimit) }

func (m *model) noticeLines() []display.Line {
	n := m.notice
	if n.text == "" || !n.until.IsZero() && !m.clock.Now.Before(n.until) {
		return nil
	}
	if !n.until.IsZero() {
		m.clock.ChangesAt(n.until)
	}
	lines := display.WrapAfter(display.Text(n.role, " "+n.mark+" "), n.role, n.text, m.width)
	return lines[:min(len(lines), max(m.height/4, 1))]
}

func hint(key, meaning string) display.Line {
	return display.Text(display.Accent, keyLabel(key)).Add(display.Faint, " "+meaning)
}

const hintGap = "   "

// footer names the main keys of the screen in front; a click on one presses it.
func (m *model) footer(y int) display.Line {
	if m.inForm() {
		return nil
	}
	if m.typing {
		return m.filterPrompt()
	}
	var shown []*binding
	const roomy = 100
	width, gap := 0, len(hintGap)
	if m.width < roomy {
		gap--
	}
	cells := func(b *binding) int { return len(b.keys[0]) + 1 + display.Width(b.hint) + gap }
	for i := range m.bindings {
		if b := &m.bindings[i]; b.hint != "" && m.offers(b) && (b.when == nil || b.when(m)) {
			shown, width = append(shown, b), width+cells(b)
		}
	}
	for len(shown) > 1 && width-gap+1 > m.width {
		least := slices.MinFunc(shown, func(a, b *binding) int { return a.urgency - b.urgency })
		shown, width = slices.DeleteFunc(shown, func(b *binding) bool { return b == least }), width-cells(least)
	}
	line := display.Line(nil).Space(1)
	for i, b := range shown {
		if i > 0 {
			line = line.Space(gap)
		}
		label := hint(b.keys[0], b.hint)
		m.onClick(line.Width(), y, label.Width(), b.run)
		line = line.Join(label)
	}
	return line
}

func (m *model) filterPrompt() display.Line {
	const lead = " / "
	// The end of a long filter is where the typing is.
	wrapped := display.Wrap(display.Plain, m.list.filter, max(m.width-len(lead)-1, 1))
	prompt := display.Text(display.Accent, lead).Join(wrapped[len(wrapped)-1]).Add(display.Accent, "█")
	hints := hint("enter", lang.As("the filter", "keep")).Then(hintGap, hint("esc", lang.T("clear"))).Space(1)
	if prompt.Width()+hints.Width() >= m.width {
		return prompt
	}
	return display.Spread(prompt, hints, m.width)
}
