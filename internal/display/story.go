package display

import (
	"cmp"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

// StoryView draws the entries of one story. Each entry is drawn by itself, so a screen need draw only those that it shows.
type StoryView struct {
	Agent, User string // what to call the two who speak
	Now         time.Time
	Width       int
	// Lines bounds each text and each output; 0 shows them whole.
	Lines int
}

// ViewOf returns the view for a session or an opened subagent.
func ViewOf(s *board.Session, now time.Time, width int) StoryView {
	v := StoryView{Agent: s.Agent, User: lang.T("you"), Now: now, Width: width}
	if s.SubagentOf != "" {
		v.User = lang.T("parent")
	}
	return v
}

// Conversation draws what was said, with a blank line between the speakers.
func (v StoryView) Conversation(entries []board.Entry) []Line {
	blocks := make([][]Line, len(entries))
	for i := range entries {
		blocks[i] = Stack(v.NewDay(entries, i), v.Said(&entries[i]))
	}
	return Stack(blocks...)
}

// Timeline draws every entry in a line or a few, with a blank line before each turn.
func (v StoryView) Timeline(entries []board.Entry) []Line {
	var lines []Line
	for i := range entries {
		if i > 0 && entries[i].Kind == board.EntryPrompt {
			lines = append(lines, nil)
		}
		lines = append(append(lines, v.NewDay(entries, i)...), v.Event(&entries[i])...)
	}
	return lines
}

// Commands draws the commands among some entries.
func (v StoryView) Commands(entries []board.Entry) []Line {
	var lines []Line
	commands := board.Commands(entries)
	for i := range commands {
		lines = append(append(lines, v.NewDay(commands, i)...), v.Command(&commands[i])...)
	}
	return lines
}

// NewDay is the date of entries[i], if the one before it is of another day. Before the first, it is today.
func (v StoryView) NewDay(entries []board.Entry, i int) []Line {
	day := func(t time.Time) string { return lang.Date("Mon 2 Jan 2006", t.In(v.Now.Location())) }
	before := v.Now
	if i > 0 {
		before = cmp.Or(entries[i-1].At, before)
	}
	if at := entries[i].At; !at.IsZero() && day(at) != day(before) {
		return []Line{Text(Rule, "── ").Add(Faint, day(at)).Add(Rule, " ──")}
	}
	return nil
}

func (v StoryView) time(e *board.Entry) Line {
	if e.At.IsZero() {
		return nil
	}
	return Text(Faint, e.At.In(v.Now.Location()).Format(time.TimeOnly)).Space(2)
}

// Said draws one entry of a conversation.
func (v StoryView) Said(e *board.Entry) []Line {
	if e.Kind == board.EntryCall { // a question
		lines := v.Said(&board.Entry{Kind: board.EntryReply, At: e.At, Text: e.Text})
		if e.Call.Status == board.CallDone && e.Call.Output != "" {
			lines = append(lines, v.Said(&board.Entry{Kind: board.EntryPrompt, At: e.At.Add(e.Took), Text: e.Call.Output})...)
		}
		return lines
	}
	label, role, words := v.words(e)
	lead := v.time(e).AddFitted(label, max(Width(v.Agent), Width(v.User), Width(lang.T("error")))+2)
	return Hang(lead, v.first(Wrap(role, words, narrower(v.Width, lead.Width()))))
}

// words returns who or what an entry is from, and what it says.
func (v StoryView) words(e *board.Entry) (label Line, role Role, words string) {
	switch e.Kind {
	case board.EntryPrompt:
		return Text(Accent, v.User), Strong, e.Text
	case board.EntryReply:
		return Text(Place, v.Agent), Plain, e.Text
	case board.EntryMessage:
		arrow, who := messageEnds(e)
		return Text(Place, arrow), Muted, who + " " + messageText(e)
	case board.EntryError:
		return Text(Danger, lang.T("error")), Danger, e.Text
	case board.EntryInterrupt:
		return Text(Caution, "■"), Caution, dotted(lang.T("interrupted"), e.Text)
	case board.EntryCompaction:
		return Text(Faint, "≡"), Faint, dotted(lang.T("context compacted"), e.Text)
	case board.EntryTurnEnd:
		return Text(Faint, "·"), Faint, dotted(lang.T("turn ended"), Took(e.Took))
	}
	return Text(Faint, "·"), Muted, e.Text
}

func messageEnds(e *board.Entry) (arrow, who string) {
	if e.From != "" {
		return "←", lang.T("from {0}:", e.From)
	}
	return "→", lang.T("to {0}:", e.To)
}

func messageText(e *board.Entry) string {
	switch {
	case e.Sealed:
		return lang.T("(encrypted)")
	case e.Call != nil && e.Call.Status == board.CallFailed:
		return lang.T("(not delivered) {0}", e.Text)
	}
	return e.Text
}

// Event draws one entry of a timeline: a line, then a script's steps, or the last line of a failure.
func (v StoryView) Event(e *board.Entry) []Line {
	lead := v.time(e)
	width := narrower(v.Width, lead.Width())
	if e.Kind == board.EntryCall {
		return Hang(lead, callEvent(e, width))
	}
	label, role, words := v.words(e)
	switch e.Kind {
	case board.EntryPrompt:
		label = Text(Accent, "❯")
	case board.EntryReply:
		label = Text(Place, "»")
	case board.EntryError:
		label = Text(Danger, "✗")
	}
	return []Line{lead.Join(fitted(label.Space(1).Add(role, cellText(words)), nil, width))}
}

func callEvent(e *board.Entry, width int) []Line {
	status := CallStatus(e.Call)
	lines := []Line{fitted(Text(status.Role, status.Glyph).Space(1).Add(Muted, cellText(e.Text)), callOutcome(e), width)}
	indent := Line(nil).Space(2)
	for i := range e.Call.Steps {
		lines = append(lines, Hang(indent, callEvent(&e.Call.Steps[i], narrower(width, 2)))...)
	}
	if output := e.Call.Output; e.Call.Status == board.CallFailed && output != "" {
		lastLine := cellText(output[strings.LastIndexByte(output, '\n')+1:])
		lines = append(lines, fitted(indent.Add(Faint, lastLine), nil, width))
	}
	return lines
}

// fitted puts note after line, and cuts line to make room.
func fitted(line, note Line, width int) Line {
	if len(note) > 0 {
		note = Line(nil).Space(2).Join(note)
	}
	if width > 0 {
		line = line.Cut(max(width-note.Width(), width/2))
		return line.Join(note).Cut(width)
	}
	return line.Join(note)
}

// Command draws a command, how it ended, and the end of its output.
func (v StoryView) Command(e *board.Entry) []Line {
	status := CallStatus(e.Call)
	lead := v.time(e).Add(status.Role, status.Glyph).Space(1)
	width := narrower(v.Width, lead.Width())
	lines, outcome := v.first(Wrap(Strong, e.Call.Command, width)), callOutcome(e)
	if last := &lines[len(lines)-1]; width == 0 || last.Width()+2+outcome.Width() <= width {
		*last = last.Then("  ", outcome)
	} else if len(outcome) > 0 {
		lines = append(lines, outcome)
	}
	if e.Call.Output != "" {
		output := Wrap(Faint, e.Call.Output, narrower(width, 2))
		if v.Lines > 0 && len(output) > v.Lines+1 {
			output = append([]Line{Text(Rule, ellipsis)}, output[len(output)-v.Lines:]...)
		}
		for _, line := range output {
			lines = append(lines, Text(Rule, "│ ").Join(line))
		}
	}
	return Hang(lead, lines)
}

// first keeps the first lines of a text, and says how many more there are.
func (v StoryView) first(lines []Line) []Line {
	if v.Lines == 0 || len(lines) <= v.Lines+1 {
		return lines
	}
	return append(lines[:v.Lines:v.Lines], Text(Faint, ellipsis+" "+lang.N(len(lines)-v.Lines, "{0} more line", "{0} more lines")))
}

// CallStatus is how a call's status looks.
func CallStatus(call *board.ToolCall) Status {
	status := Status{"·", lang.Term(call.Status), Faint}
	switch call.Status {
	case board.CallRunning, board.CallBackground:
		status.Glyph, status.Role = "●", Busy
	case board.CallDone:
		status.Glyph, status.Role = "✓", Busy
	case board.CallFailed:
		status.Glyph, status.Role = "✗", Danger
	case board.CallDeclined, board.CallStopped:
		status.Glyph, status.Role = "■", Caution
	}
	return status
}

func callOutcome(e *board.Entry) Line {
	var line Line
	call, status := e.Call, CallStatus(e.Call)
	switch {
	case call.ExitCode != nil && call.Status == board.CallFailed:
		line = Text(Danger, lang.T("exit {0}", *call.ExitCode))
	case call.ExitCode != nil:
		line = Text(Faint, lang.T("exit {0}", *call.ExitCode))
	case call.Status == board.CallBackground:
		line = Text(Busy, lang.T("running"))
	case call.Status != board.CallDone:
		line = Text(status.Role, status.Word)
	default:
		var added, removed int
		for _, file := range call.Files {
			added, removed = added+file.Added, removed+file.Removed
		}
		line = lineCounts(added, removed)
	}
	if call.Background {
		line = line.Then(" · ", Text(Faint, lang.T("background")))
	}
	return line.Then(" · ", Text(Faint, Took(e.Took)))
}
