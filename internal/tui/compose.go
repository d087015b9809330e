package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/text"
)

// form is a message or a name that is being typed. It stays with the session
// that it was opened for, wherever the selection goes.
type form struct {
	editor
	session board.Session
	gone    bool // its session has left the board
	naming  bool
}

// compose opens even if the selection has just changed, or what is typed next would be taken for
// keys of the board. The title names the session, and nothing is sent before enter.
func (m *model) compose() tea.Cmd {
	if s := m.list.selected(); m.alive() {
		m.form, m.typing = &form{session: *s, editor: editor{before: m.drafts[keyOf(s)]}}, false
		delete(m.drafts, keyOf(s))
	}
	return nil
}

func (m *model) rename() tea.Cmd {
	s := m.list.selected()
	m.form, m.typing = &form{session: *s, editor: editor{before: s.Name}, naming: true}, false
	return nil
}

// follow keeps the form's session up to date.
func (f *form) follow(b *board.Board) {
	sessions := list{rows: matching(b.Sessions, "")}
	at := sessions.find(&f.session)
	if f.gone = at < 0; !f.gone {
		f.session = *sessions.rows[at]
	}
}

func (m *model) editForm(key tea.KeyPressMsg) tea.Cmd {
	switch key.String() {
	case "enter":
		return m.submit()
	case "esc":
		return m.closeForm()
	case "ctrl+c":
		return tea.Quit
	case "ctrl+j", "alt+enter", "shift+enter":
		m.typeInForm("\n")
	default:
		if !m.form.edit(key.String()) {
			m.typeInForm(key.Text)
		}
	}
	return nil
}

func (m *model) typeInForm(typed string) {
	if typed = withNewlines(typed); m.form.naming {
		typed = strings.ReplaceAll(typed, "\n", " ")
	}
	if err := m.form.insert(typed); err != nil {
		m.fail(err)
	}
}

// withNewlines undoes a terminal's pasting of a newline as CR.
func withNewlines(typed string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(typed)
}

// inForm reports whether keys go to a form.
func (m *model) inForm() bool { return m.form != nil || m.launch.open }

func (m *model) closeForm() tea.Cmd {
	if f := m.form; !f.naming {
		m.drafts[keyOf(&f.session)] = f.text()
	}
	m.form = nil
	return nil
}

func (m *model) submit() tea.Cmd {
	f := m.form
	s, typed := f.session, f.text()
	switch doing := m.errands[keyOf(&s)]; {
	case f.gone:
		m.inform(lang.T("That session has left the board, so nothing was done."))
	case doing.underWay():
		m.inform(lang.T("Still {0}. Press enter again when that is done.", doing.verb.doing))
	case f.naming:
		return m.submitName(s, typed)
	case strings.TrimSpace(typed) == "":
		return m.closeForm()
	default:
		m.form = nil
		e := errand{verb: verb{doing: lang.T("sending")}, result: lang.T("your message has arrived"), message: typed}
		return m.dispatch(&s, e, func() error { return m.backend.Send(m.ctx, s, typed) })
	}
	return nil
}

// giveBack keeps a message that could not be sent, ahead of whatever has been typed since.
func (m *model) giveBack(session sessionKey, message string) {
	if f := m.form; f != nil && !f.naming && keyOf(&f.session) == session {
		f.before = message + "\n" + f.before
		return
	}
	m.drafts[session] = strings.TrimSuffix(message+"\n"+m.drafts[session], "\n")
}

func (m *model) submitName(s board.Session, typed string) tea.Cmd {
	name, err := control.TidyName(typed)
	if err != nil {
		m.fail(err)
		return nil
	}
	m.closeForm()
	e := errand{verb: verb{doing: lang.T("naming")}, result: lang.T("now called {0}", name)}
	if name == "" {
		e.result = lang.T("it has no name now")
	}
	return m.dispatch(&s, e, func() error { return m.backend.Name(m.ctx, s, name) })
}

// formPane draws the form, if one is open, in at most height lines that end above line bottom.
func (m *model) formPane(bottom, height int) []display.Line {
	const fewestLines, mostLines, edges = 2, 8, 2
	f := m.form
	if m.launch.open && height > 0 {
		return m.launchPane(bottom, height)
	}
	if f == nil || height <= 0 {
		return nil
	}
	p := pane{width: m.width, border: display.Accent}
	title := lang.T("Message to {0}", display.Slot)
	buttons := []button{
		{key: "enter", meaning: lang.T("send"), run: (*model).submit},
		{key: "ctrl+j", meaning: lang.T("new line")},
		{key: "esc", meaning: lang.T("keep as a draft"), run: (*model).closeForm},
	}
	if f.naming {
		title = lang.T("Name for {0}", display.Slot)
		buttons[0].meaning, buttons[2].meaning = lang.T("save (blank removes it)"), lang.T("cancel")
		buttons = slices.Delete(buttons, 1, 2)
	}
	p.title = display.Around(display.Muted, title, display.Text(display.Strong, display.Heading(&f.session)))
	if p.corner = display.Text(display.Faint, f.session.Agent).Then(" · ", display.Text(display.Place, f.session.Project)); f.gone {
		p.corner = display.Text(display.Danger, lang.T("it has left the board"))
	}
	lines, cursor := display.WrapAtCursor(text.Visible(f.before), text.Visible(f.after), p.innerWidth())
	p.height = min(min(max(len(lines), fewestLines), mostLines)+edges, height)
	p.y = bottom - p.height
	top := max(cursor+1-p.inner().Dy(), 0)
	p.status = overflow(top, len(lines)-top-p.inner().Dy())
	m.addButtons(&p, buttons)
	return p.draw(lines[top:], noCursor)
}
