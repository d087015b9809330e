package display

import (
	"io"
	"strconv"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

// PlacedPane is a pane, the session in it if there is one, and its line in a tree.
type PlacedPane struct {
	*board.TerminalPane
	Host    string
	Session *board.Session
	Line    int
}

// Terminals prints TerminalTree.
func Terminals(w io.Writer, servers []board.TerminalServer, b *board.Board, o Options) error {
	lines, _ := TerminalTree(servers, b)
	return o.print(w, lines)
}

// TerminalTree draws servers down to their panes. A window with one pane shares its line.
func TerminalTree(servers []board.TerminalServer, b *board.Board) (lines []Line, places []PlacedPane) {
	const longestWindow = 16
	var rows [][]Line // of the panes, which alone are set in columns
	addPane := func(host string, lead Line, pane *board.TerminalPane) {
		place := PlacedPane{pane, host, b.SessionIn(pane), len(lines)}
		lines, places, rows = append(lines, nil), append(places, place), append(rows, append([]Line{lead}, paneCells(place)...))
	}
	for _, server := range servers {
		lines = append(lines, Text(Faint, server.Kind+" ").Add(Strong, server.Name).Then("  ", Text(Danger, server.Problem)))
		for i, session := range server.Sessions {
			branch, trunk := fork("", i == len(server.Sessions)-1)
			heading := Text(Rule, branch).Add(Place, cellText(session.Name))
			if session.Attached {
				heading = heading.Add(Faint, "  "+lang.T("attached"))
			}
			lines = append(lines, heading)
			for j, window := range session.Windows {
				branch, below := fork(trunk, j == len(session.Windows)-1)
				lead := Text(Rule, branch).Add(Faint, strconv.Itoa(window.Index)+" ").Join(Text(Plain, cellText(window.Name)).Cut(longestWindow))
				if window.Active && len(session.Windows) > 1 {
					lead = lead.Add(Faint, "*")
				}
				if len(window.Panes) == 1 {
					addPane(server.Host, lead, &window.Panes[0])
					continue
				}
				lines = append(lines, lead)
				for k := range window.Panes {
					branch, _ := fork(below, k == len(window.Panes)-1)
					addPane(server.Host, Text(Rule, branch).Add(Faint, "."+strconv.Itoa(window.Panes[k].Index)), &window.Panes[k])
				}
			}
		}
	}
	for i, line := range aligned(rows) {
		lines[places[i].Line] = line
	}
	return lines, places
}

func paneCells(p PlacedPane) []Line {
	const longestCommand = 12
	command := Text(Muted, cellText(p.Command)).Cut(longestCommand)
	switch s := p.Session; {
	case s != nil:
		return []Line{StatusOf(s).Line(), Text(Plain, s.Agent), Text(Strong, Heading(s))}
	case p.Dead:
		return []Line{Text(Faint, "· "+lang.T("exited")), command}
	}
	return []Line{nil, command, Text(Faint, cellText(p.Cwd))}
}

// PreviewRow draws a row of a pane's screen in its own colours.
func PreviewRow(runs []board.Stretch) Line {
	line := make(Line, 0, len(runs))
	for _, run := range runs {
		line = append(line, Span{text: run.Text, cells: Width(run.Text), style: run.Style})
	}
	return line
}

// parametersOf returns the SGR parameters of a style that is not the zero one.
func parametersOf(style board.Style) string {
	var out []byte
	add := func(numbers ...uint8) {
		for _, n := range numbers {
			out = strconv.AppendUint(append(out, ';'), uint64(n), 10)
		}
	}
	for bit, code := range [...]uint8{1, 2, 3, 4, 7, 9} { // in the order of board.Effects
		if style.Effects&(1<<bit) != 0 {
			add(code)
		}
	}
	paint := func(base uint8, c board.Color) {
		switch {
		case c.Kind == board.TrueColor:
			add(base+8, 2, c.R, c.G, c.B)
		case c.Kind != board.IndexedColor:
		case c.Index < 8:
			add(base + c.Index)
		case c.Index < 16:
			add(base + 60 + c.Index - 8)
		default:
			add(base+8, 5, c.Index)
		}
	}
	paint(30, style.Foreground)
	paint(40, style.Background)
	return string(out[min(1, len(out)):])
}
