package display

import (
	"cmp"
	"io"
	"strconv"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

// WaitStats prints a row for each project, and how much of the period the figures cover.
func WaitStats(w io.Writer, s *board.WaitStats, o Options) error {
	const barCells, projectCells = 20, 28
	clock := Clock{Now: o.Now}
	figures := func(name Line, waits *board.Waits, role Role) []Line {
		return []Line{
			name, Text(role, strconv.Itoa(waits.Count)), Text(role, Duration(waits.Mean())), Text(role, Duration(waits.Longest)), Text(role, Duration(waits.Total)),
		}
	}
	open := func(waits *board.Waits) Line {
		if waits.Open == 0 {
			return nil
		}
		return Text(Attention, "◆ "+lang.T("{0} now", waits.Open))
	}
	table := []Line{Text(Plain, lang.T("No waits were recorded."))}
	if len(s.Projects) > 0 {
		rows := [][]Line{{Text(Faint, lang.T("PROJECT")), Text(Faint, lang.T("WAITS")), Text(Faint, lang.T("MEAN")), Text(Faint, lang.T("LONGEST")), Text(Faint, lang.T("TOTAL"))}}
		for i := range s.Projects {
			p := &s.Projects[i]
			bar := Line(nil).Repeat(Place, "━", max(int(barCells*p.Total.Seconds()/s.Projects[0].Total.Seconds()+0.5), 1))
			rows = append(rows, append(figures(o.fit(Text(Place, cellText(cmp.Or(p.Project, "-"))), projectCells), p, Plain), bar.Then("  ", open(p))))
		}
		table = aligned(append(rows, figures(Text(Strong, lang.T("total")), &s.Total, Strong)), 1, 2, 3, 4)
	}
	period := lang.T("From {0} to {1}", clock.Moment(s.Since), clock.Moment(s.Until))
	if o.Now.Sub(s.Until) < time.Minute {
		period = sinceHeading(s.Since, &clock)
	}
	return o.print(w, Stack([]Line{Text(Strong, period)}, table, Wrap(Muted, observed(s), o.Width)))
}

func sinceHeading(since time.Time, clock *Clock) string {
	return lang.T("Since {0}", clock.Moment(since)) + " (" + clock.ago(since) + ")"
}

// observed says how much of a period its waits are from. It never rounds to all or nothing.
func observed(s *board.WaitStats) string {
	share := Percent(min(s.ObservedPercent(), 99))
	switch percent := s.ObservedPercent(); {
	case percent == 0:
		return lang.T("Waits count only while a board or `flocktop watch` runs, and none did in this period.")
	case percent >= 100:
		return lang.T("flocktop was watching for the whole period.")
	case percent < 1:
		share = "<" + Percent(1)
	}
	return lang.T("Waits count only while a board or `flocktop watch` runs: {0} of this period's {1} ({2}).", Duration(s.Observed), Duration(s.Until.Sub(s.Since)), share)
}

// Digest prints what became of each session, the most urgent first.
func Digest(w io.Writer, d *board.Digest, o Options) error {
	clock := &Clock{Now: o.Now}
	sections := []struct {
		status Status
		events []board.Event
		text   Role
	}{
		{StateStatus(board.Waiting), d.Waiting, Caution}, {Status{"✗", lang.T("failed"), Danger}, d.Failed, Danger},
		{Status{"✓", lang.T("finished"), Fresh}, d.Finished, Plain}, {Status{"○", lang.T("stopped"), Muted}, d.Stopped, Muted},
		{StateStatus(board.Working), d.Working, Muted},
	}
	var events []board.Event
	for _, section := range sections {
		events = append(events, section.events...)
	}
	heads, indent := o.eventHeads(events, clock)
	blocks := [][]Line{{Text(Strong, sinceHeading(d.Since, clock))}}
	for _, section := range sections {
		if len(section.events) == 0 {
			continue
		}
		lines := []Line{Text(section.status.Role, section.status.Glyph+" "+strconv.Itoa(len(section.events))+" "+section.status.Word)}
		for i := range section.events {
			lines, heads = append(lines, Line(nil).Space(2).Join(heads[0])), heads[1:]
			if said := eventText(&section.events[i], section.text); len(said) > 0 {
				lines = append(lines, Line(nil).Space(2+indent).Join(said))
			}
		}
		blocks = append(blocks, lines)
	}
	if len(events) == 0 {
		blocks = append(blocks, []Line{Text(Plain, lang.T("Nothing finished or failed, and nothing waits."))})
	}
	if waits := d.Waits.Total; waits.Count > 0 {
		summary := lang.N(waits.Count, "{0} wait for you, {1} in all.", "{0} waits for you, {1} in all.", Duration(waits.Total))
		blocks = append(blocks, append(Wrap(Plain, summary, o.Width), Wrap(Muted, observed(&d.Waits), o.Width)...))
	}
	return o.print(w, Stack(blocks...))
}

func eventText(e *board.Event, role Role) Line {
	var why Line
	switch s := &e.Session; {
	case s.State == board.Waiting && s.Reason == board.Error: // it is listed as failed, and the board counts it as a wait
		why = Text(role, lang.Term(s.State))
	case s.State == board.Waiting, s.Reason == board.Crashed && s.LastTurn.Outcome == "":
		why = Text(role, lang.Term(s.Reason))
	}
	return why.Then(" · ", Text(role, cellText(e.Text)))
}

// eventHeads writes a line for each session: its id, when, whose and what. indent is where the second column begins.
func (o Options) eventHeads(events []board.Event, clock *Clock) (heads []Line, indent int) {
	const projectCells = 24
	var listed board.Board
	for i := range events {
		listed.Sessions = append(listed.Sessions, events[i].Session)
	}
	rows := make([][]Line, len(events))
	for i := range events {
		s, at := &listed.Sessions[i], ""
		if !events[i].At.IsZero() {
			at = clock.Moment(events[i].At)
		}
		rows[i] = []Line{
			Text(Faint, listed.ShortID(s)), o.fit(Text(Place, cellText(s.Project)), projectCells), Text(Muted, s.Agent), Text(Muted, at), Text(Strong, Title(s)),
		}
		indent = max(indent, rows[i][0].Width()+2)
	}
	return aligned(rows, 3), indent
}
