package tui

import (
	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/text"
)

// launchPane draws the form in at most height lines that end above line bottom.
func (m *model) launchPane(bottom, height int) []display.Line {
	const edges, mostLines = 2, 12
	f := &m.launch
	p := pane{width: m.width, border: display.Accent, title: display.Text(display.Strong, lang.T("Start an agent"))}
	labels := []string{lang.T("agent"), lang.T("folder"), lang.T("how"), lang.T("prompt"), lang.T("model")}
	indent := 0
	for _, label := range labels {
		indent = max(indent, display.Width(label)+2)
	}
	var (
		lines  []display.Line
		fields []launchField // of each line
		cursor int
	)
	for field := range launchField(f.fields()) {
		values, at := f.value(field, max(p.innerWidth()-indent, 1))
		label := display.Text(display.Faint, labels[field])
		if field == f.at {
			label, cursor = display.Text(display.Accent, labels[field]), len(lines)+at
		}
		for _, value := range values {
			lines, fields, label = append(lines, display.Line(nil).AddFitted(label, indent).Join(value)), append(fields, field), nil
		}
	}
	p.height = min(min(len(lines), mostLines)+edges, height)
	p.y = bottom - p.height
	area := p.inner()
	top := max(cursor+1-area.Dy(), 0)
	p.status = overflow(top, len(lines)-top-area.Dy())
	for y, field := range fields[top:min(len(fields), top+area.Dy())] {
		m.onClick(0, area.Min.Y+y, p.width, func(m *model) tea.Cmd {
			m.launch.at = field
			return nil
		})
	}
	if f.starting {
		p.corner = display.Text(display.Fresh, "◌ "+lang.T("starting"))
	}
	buttons := []button{
		{key: "enter", meaning: lang.T("start"), run: (*model).submitLaunch, dimmed: f.starting},
		{key: "esc", meaning: lang.T("cancel"), run: (*model).closeLaunch},
		{key: "tab", meaning: lang.T("next field")},
	}
	if f.editorOf(f.at) == nil {
		buttons = append(buttons, button{key: "← →", meaning: lang.T("choose")})
	} else if f.at == promptField {
		buttons = append(buttons, button{key: "ctrl+j", meaning: lang.T("new line")})
	}
	m.addButtons(&p, buttons)
	if f.editorOf(f.at) != nil { // a highlight would hide the text's own cursor
		return p.draw(lines[top:], noCursor)
	}
	return p.draw(lines[top:], cursor-top)
}

// value draws a field in one line or more, and says which has the cursor.
func (f *launchForm) value(field launchField, width int) (lines []display.Line, cursor int) {
	switch typed := f.editorOf(field); {
	case field == agentField:
		var names []string
		for _, launcher := range f.agents {
			names = append(names, launcher.Agent)
		}
		return radio(names, f.agent, width)
	case field == modeField:
		modes := []string{lang.T("in tmux")}
		if f.canBeHeadless() {
			modes = append(modes, lang.T("headless, {0}", display.Access(false)), lang.T("headless, {0}", display.Access(true)))
		}
		return radio(modes, int(f.mode), width)
	case field == f.at:
		return display.WrapAtCursor(text.Visible(typed.before), text.Visible(typed.after), width)
	case typed.text() != "":
		return display.Wrap(display.Plain, text.Visible(typed.text()), width), 0
	case field == modelField:
		return []display.Line{display.Text(display.Faint, lang.T("the agent's usual one"))}, 0
	}
	return []display.Line{nil}, 0
}

// radio sets choices in as many lines as they need, and says which has the chosen one.
func radio(choices []string, chosen, width int) (lines []display.Line, cursor int) {
	lines = []display.Line{nil}
	for i, choice := range choices {
		label := display.Text(display.Muted, "○ "+choice)
		if i == chosen {
			label = display.Text(display.Accent, "● ").Add(display.Strong, choice)
		}
		if last := &lines[len(lines)-1]; len(*last) == 0 || last.Width()+len(hintGap)+label.Width() <= width {
			*last = last.Then(hintGap, label)
		} else {
			lines = append(lines, label)
		}
		if i == chosen {
			cursor = len(lines) - 1
		}
	}
	return lines, cursor
}
