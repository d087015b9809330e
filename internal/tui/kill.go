package tui

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/text"
)

// gistLimit is how many bytes of a command a notice has.
const gistLimit = 40

// warrant is a kill as the first press found it. The second press carries out this, whatever the board shows by then.
type warrant struct {
	key       string
	what      string
	doubt     string
	victims   []control.Victim
	processes []board.Process // the victims, and all below them

	askedAt   time.Time
	lastPress time.Time // any other key in between withdraws it
}

// kills are carried out one at a time.
type kills struct {
	asked    *warrant
	underWay *warrant
	exited   []board.Process // in the last one; the board may show them a moment longer
}

type killedMsg struct {
	killed control.Killed
	err    error
}

// kill asks at the first press of a key, and acts at the second. choose returns nil if there is nothing to end.
func (m *model) kill(key string, choose func() *warrant) tea.Cmd {
	w, now := m.kills.asked, m.clock.Now
	switch {
	case m.kills.underWay != nil:
		m.inform(lang.T("Still ending {0}, so nothing more was done.", m.kills.underWay.what))
	case w == nil || w.key != key || !w.lastPress.Equal(m.previousStroke) || now.Sub(w.askedAt).Abs() >= confirmTime:
		if m.kills.asked = choose(); m.kills.asked != nil {
			m.kills.asked.key, m.kills.asked.askedAt = key, now
			m.ask(false)
		}
	case m.hasty:
		m.ask(true)
	default:
		m.kills.asked, m.kills.underWay = nil, w
		m.notify(display.Fresh, "◌", lang.N(len(w.processes), "Ending {0} process…", "Ending {0} processes…"), time.Minute)
		return func() tea.Msg {
			killed, err := m.backend.Kill(m.ctx, w.victims)
			return killedMsg{killed, err}
		}
	}
	return nil
}

// ask shows the question. It begins with the count, which a narrow window then cannot cut off.
func (m *model) ask(hasty bool) {
	w := m.kills.asked
	w.lastPress = m.clock.Now
	question := lang.N(len(w.processes), "End {0} process? Pause, then press {1} again. ({2})", "End {0} processes? Pause, then press {1} again. ({2})", w.key, w.what)
	if hasty {
		question = lang.T("Too soon.") + " " + question
	}
	if w.doubt != "" {
		question += " " + lang.T("It may still be wanted: {0}", w.doubt)
	}
	m.notify(display.Attention, "?", question, w.askedAt.Add(confirmTime).Sub(m.clock.Now))
}

// withdraw takes back the question, for the wheel, which moves a cursor with no key.
func (m *model) withdraw() {
	if m.kills.asked != nil && !m.notice.isFailure() {
		m.notice = notice{}
	}
	m.kills.asked = nil
}

func (m *model) reportKill(msg killedMsg) tea.Cmd {
	k := &msg.killed
	m.kills.underWay, m.kills.exited = nil, k.Exited
	var report []string
	if freed := k.Freed(); freed.Processes > 0 {
		report = append(report, lang.N(freed.Processes, "Ended {0} process and freed {1}.", "Ended {0} processes and freed {1}.", display.Held(freed)))
	}
	fine := len(report)
	if msg.err != nil {
		report = append(report, msg.err.Error())
	}
	for i := range k.Survived {
		report = append(report, lang.T("Still running: {0}.", gist(&k.Survived[i])))
	}
	for i := range k.Spared {
		report = append(report, lang.T("Spared {0}: {1}.", gist(&k.Spared[i].Process), k.Spared[i].Why))
	}
	switch {
	case len(report) > fine:
		m.leaving = false
		m.fail(errors.New(strings.Join(report, " ")))
	case fine == 0:
		m.inform(lang.T("Nothing was left to end."))
	default:
		m.notify(display.Busy, "✓", report[0], 2*noticeTime)
	}
	if m.leaving {
		return m.quit()
	}
	return nil
}

func gist(p *board.Process) string {
	return fmt.Sprintf("%s, pid %s", text.Line(p.Command, gistLimit), p.Ref())
}

func among(processes []board.Process, p *board.Process) bool {
	return slices.ContainsFunc(processes, func(other board.Process) bool { return identity(&other) == identity(p) })
}

// leftoverStatus also says what a kill is doing to it.
func (m *model) leftoverStatus(l *board.Leftover) display.Status {
	switch {
	case m.kills.underWay != nil && among(m.kills.underWay.processes, l.Root()):
		return display.Status{Glyph: "◌", Word: lang.T("ending"), Role: display.Fresh}
	case among(m.kills.exited, l.Root()):
		return display.Status{Glyph: "✓", Word: lang.T("ended"), Role: display.Busy}
	}
	return display.LeftoverStatus(l)
}
