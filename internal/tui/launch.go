package tui

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

const (
	launchKey = "N"
	retryKey  = "ctrl+r"
)

type launchField int

const (
	agentField launchField = iota
	folderField
	modeField
	promptField
	modelField
)

type launchMode int

const (
	inTerminal launchMode = iota
	readOnly
	mayWrite
)

// launchForm is a session that is about to be started. What was typed stays until it has been.
type launchForm struct {
	open     bool
	starting bool
	agents   []board.Launcher // the installed ones; nil until they are known
	agent    int
	mode     launchMode
	at       launchField

	folder, prompt, model editor
}

type (
	launchersMsg struct {
		launchers []board.Launcher
		err       error
	}
	startedMsg struct {
		started control.Started
		err     error
	}
)

// openLaunch offers the selected session's folder if that is on this machine, or else ours.
func (m *model) openLaunch() tea.Cmd {
	f := &m.launch
	if f.open, m.typing = true, false; f.prompt.text() == "" {
		folder, _ := os.Getwd()
		if s := m.list.selected(); s != nil && !s.Remote {
			folder = cmp.Or(s.Cwd, folder)
		}
		f.folder, f.at = editor{before: folder}, agentField
	}
	return func() tea.Msg {
		launchers, err := m.backend.Launchable(m.ctx)
		return launchersMsg{launchers, err}
	}
}

func (m *model) closeLaunch() tea.Cmd {
	m.launch.open = false
	return nil
}

func (m *model) takeLaunchers(msg launchersMsg) {
	f := &m.launch
	f.agents = slices.DeleteFunc(msg.launchers, func(l board.Launcher) bool { return !l.Installed })
	if len(f.agents) == 0 {
		f.open = false
		m.fail(cmp.Or(msg.err, errors.New(lang.T("No agent that flocktop knows is on PATH."))))
	}
	f.chooseAgent(max(min(f.agent, len(f.agents)-1), 0))
}

func (f *launchForm) chooseAgent(at int) {
	if f.agent = at; !f.canBeHeadless() {
		f.mode, f.at = inTerminal, min(f.at, modeField)
	}
}

func (f *launchForm) canBeHeadless() bool { return len(f.agents) > 0 && f.agents[f.agent].Headless }

func (f *launchForm) fields() int {
	if f.mode == inTerminal {
		return int(modeField) + 1
	}
	return int(modelField) + 1
}

// editorOf is nil for a field that is a choice.
func (f *launchForm) editorOf(field launchField) *editor {
	return [...]*editor{folderField: &f.folder, promptField: &f.prompt, modelField: &f.model}[field]
}

func turned[T ~int](at T, step, count int) T { return T((int(at) + step + count) % count) }

func (f *launchForm) turn(step int) {
	switch {
	case f.at == agentField && len(f.agents) > 0:
		f.chooseAgent(turned(f.agent, step, len(f.agents)))
	case f.at == modeField && f.canBeHeadless():
		f.mode = turned(f.mode, step, int(mayWrite)+1)
	}
}

func (m *model) editLaunch(key tea.KeyPressMsg) tea.Cmd {
	f := &m.launch
	switch name, typed := key.String(), f.editorOf(f.at); {
	case name == "ctrl+c":
		return tea.Quit
	case name == "esc":
		return m.closeLaunch()
	case f.starting:
	case name == "enter":
		return m.submitLaunch()
	case name == "tab", name == "down":
		f.at = turned(f.at, 1, f.fields())
	case name == "shift+tab", name == "up":
		f.at = turned(f.at, -1, f.fields())
	case typed == nil && (name == "left" || name == "h"):
		f.turn(-1)
	case typed == nil && (name == "right" || name == "l" || name == "space"):
		f.turn(1)
	case name == "ctrl+j", name == "alt+enter", name == "shift+enter":
		m.typeInLaunch("\n")
	case typed != nil && !typed.edit(name):
		m.typeInLaunch(key.Text)
	}
	return nil
}

func (m *model) typeInLaunch(typed string) {
	f := &m.launch
	if typed = withNewlines(typed); f.at != promptField {
		typed = strings.ReplaceAll(typed, "\n", "")
	}
	if into := f.editorOf(f.at); into != nil && !f.starting {
		if err := into.insert(typed); err != nil {
			m.fail(err)
		}
	}
}

func (m *model) submitLaunch() tea.Cmd {
	f := &m.launch
	if f.starting || len(f.agents) == 0 {
		return nil
	}
	launch := board.Launch{Agent: f.agents[f.agent].Agent, Folder: f.folder.text(), Attach: f.mode == inTerminal}
	if f.mode != inTerminal {
		launch.Headless, launch.AllowWrites, launch.Prompt, launch.Model = true, f.mode == mayWrite, f.prompt.text(), strings.TrimSpace(f.model.text())
		if strings.TrimSpace(launch.Prompt) == "" {
			f.at = promptField
			return nil
		}
	}
	f.starting = true
	return func() tea.Msg {
		started, err := m.backend.Start(m.ctx, launch)
		return startedMsg{started, err}
	}
}

func (m *model) launched(msg startedMsg) tea.Cmd {
	f := &m.launch
	if f.starting = false; msg.err != nil {
		m.fail(msg.err)
		return nil
	}
	// The user must allow writes anew for each run.
	f.open, f.prompt, f.mode = false, editor{}, min(f.mode, readOnly)
	return m.arrive(arrivedMsg{arrival: msg.started.Arrival})
}

// noteEndedRuns keeps a run from leaving the board unremarked, as another host's does: no terminal shows its result.
func (m *model) noteEndedRuns(next *board.Board) {
	if m.received == nil || m.notice.isFailure() {
		return
	}
	for i := range m.received.Sessions {
		was := &m.received.Sessions[i]
		if was.Run != nil && was.State != board.Ended && !slices.ContainsFunc(next.Sessions, func(s board.Session) bool { return sameID(&s, was) }) {
			m.inform(lang.T("{0}: the run is over. e shows how it ended.", display.Heading(was)))
		}
	}
}

func (m *model) retry() tea.Cmd {
	if !m.list.selected().Run.Retryable() {
		m.inform(lang.T("Only a headless run that failed or was stopped can be retried."))
		return nil
	}
	s, ok := m.deliberatelyAimedAt()
	if !ok {
		return nil
	}
	return m.dispatch(&s, errand{verb: verb{doing: lang.T("starting")}, result: lang.T("started again, as a new run")}, func() error {
		_, err := m.backend.Retry(m.ctx, s)
		return err
	})
}
