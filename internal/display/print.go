package display

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// Options describes where printed output goes.
type Options struct {
	Width int // in cells; 0 for a pipe, where nothing is cut or wrapped
	Color bool
	Theme Theme
	Now   time.Time
}

// Table prints a row of headings and one line a session, or nothing if there are no sessions.
func Table(w io.Writer, b *board.Board, o Options) error {
	if len(b.Sessions) == 0 {
		return nil
	}
	clock := Clock{Now: o.Now}
	rows := make([]Row, len(b.Sessions))
	for i := range b.Sessions {
		rows[i] = NewRow(&b.Sessions[i], &clock)
		rows[i].cells[IDColumn] = Text(Faint, b.ShortID(&b.Sessions[i]))
	}
	layout := NewLayout(rows, o.Width, StateColumn)
	lines := []Line{layout.Headings("")}
	for i := range rows {
		lines = append(lines, layout.Line(&rows[i]))
	}
	return o.print(w, lines)
}

// Candidates prints a line for each of the sessions that a name could mean, with what tells them apart.
func Candidates(w io.Writer, sessions []*board.Session, o Options) error {
	var among board.Board
	for _, s := range sessions {
		among.Sessions = append(among.Sessions, *s)
	}
	rows := make([][]Line, len(sessions))
	for i, s := range sessions {
		rows[i] = []Line{
			Text(Plain, among.ShortID(s)), StatusOf(s).Line(), Text(Muted, s.Agent),
			Text(Place, cellText(s.Project)), Text(Muted, cellText(Where(s))), Text(Plain, Title(s)),
		}
	}
	return o.print(w, Hang(Line(nil).Space(2), aligned(rows)))
}

// Oneline counts the live sessions for a status bar: "🔴2 🟢1 🟡3 ⚪1", with zeros left out.
func Oneline(c board.Counts) string {
	var parts []string
	for _, state := range []struct {
		mark  string
		count int
	}{{"🔴", c.Waiting}, {"🟢", c.Working}, {"🟡", c.Idle}, {"⚪", c.Unknown}} {
		if state.count > 0 {
			parts = append(parts, state.mark+strconv.Itoa(state.count))
		}
	}
	return strings.Join(parts, " ")
}

// Places prints where sessions were looked for, and what was there.
func Places(w io.Writer, b *board.Board, o Options) error {
	return o.print(w, PlaceList(b.Places, o.Width))
}

func (o Options) print(w io.Writer, lines []Line) error {
	palette := Palette{ascii: o.Theme.ASCII}
	if o.Color {
		palette = o.Theme.Palette(AnyBackground)
	}
	var out strings.Builder
	for _, line := range lines {
		if o.Width > 0 {
			line = line.Cut(o.Width)
		}
		out.WriteString(strings.TrimRight(palette.Render(line), " "))
		out.WriteByte('\n')
	}
	if _, err := io.WriteString(w, out.String()); err != nil {
		return fmt.Errorf("write output: %w", err)
	}
	return nil
}

// fit cuts a cell, unless the output is a pipe.
func (o Options) fit(cell Line, cells int) Line {
	if o.Width == 0 {
		return cell
	}
	return cell.Cut(cells)
}
