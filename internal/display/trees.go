package display

import (
	"cmp"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

// treeRow is some figures, then a node of a tree.
type treeRow struct {
	cells   []Line
	branch  string
	below   string // drawn under the branch, beside wrapped text
	role    Role
	text    string
	process *board.Process // if it is one
	line    int            // its first, once it is in a table
}

type treeColumn struct {
	heading string
	right   bool
}

// treeTable aligns rows under their headings. The last column is the tree, whose text is wrapped.
func treeTable(columns []treeColumn, treeHeading string, rows []treeRow, width int) []Line {
	if len(rows) == 0 {
		return nil
	}
	headings := treeRow{role: Faint, text: treeHeading}
	widths := make([]int, len(columns))
	for c, column := range columns {
		headings.cells = append(headings.cells, Text(Faint, column.heading))
		widths[c] = Width(column.heading)
		for _, row := range rows {
			widths[c] = max(widths[c], row.cells[c].Width())
		}
	}
	var lines []Line
	for r, row := range append([]treeRow{headings}, rows...) {
		if r > 0 {
			rows[r-1].line = len(lines)
		}
		var lead Line
		for c, cell := range row.cells {
			if len(cell) == 0 {
				cell = Text(Rule, "-")
			}
			if columns[c].right {
				lead = lead.Space(widths[c] - cell.Width()).Join(cell).Space(2)
			} else {
				lead = lead.AddFitted(cell, widths[c]+2)
			}
		}
		figures := lead.Width()
		lead = lead.Add(Rule, row.branch)
		for _, text := range Wrap(row.role, row.text, narrower(width, lead.Width())) {
			lines = append(lines, lead.Join(text))
			lead = Line(nil).Space(figures).Add(Rule, row.below)
		}
	}
	return lines
}

// fork returns the branch to a node, and the trunk that runs on beside its children.
func fork(trunk string, last bool) (branch, below string) {
	if last {
		return trunk + "└─ ", trunk + "   "
	}
	return trunk + "├─ ", trunk + "│  "
}

// Subagents shows a session's subagents as a tree.
func Subagents(s *board.Session, width int) []Line {
	columns := []treeColumn{{lang.T("STATE"), false}, {lang.T("TOKENS"), true}, {lang.T("COST"), true}}
	return treeTable(columns, lang.T("SUBAGENT"), subagentRows(s.Subagents, ""), width)
}

func subagentRows(subagents []board.Subagent, trunk string) []treeRow {
	var rows []treeRow
	for i := range subagents {
		sub := &subagents[i]
		branch, below := fork(trunk, i == len(subagents)-1)
		role := Plain
		if sub.State == board.Ended {
			role = Muted
		}
		rows = append(rows, treeRow{
			cells:  []Line{subagentStatus(sub).Line(), Text(Muted, totalTokens(sub.Usage)), Text(Muted, Cost(sub.Usage))},
			branch: branch, below: below, role: role, text: dotted(cmp.Or(sub.Name, sub.ID), sub.Task),
		})
		rows = append(rows, subagentRows(sub.Subagents, below)...)
	}
	return rows
}

func subagentStatus(sub *board.Subagent) Status {
	switch sub.Outcome {
	case "":
		return StateStatus(sub.State)
	case board.Completed:
		return Status{"✓", lang.Term(sub.Outcome), Fresh}
	case board.Failed:
		return Status{"✗", lang.Term(sub.Outcome), Danger}
	default:
		return Status{"·", lang.Term(sub.Outcome), Faint}
	}
}

// Processes shows what a session started, as a tree.
func Processes(s *board.Session, clock *Clock, width int) []Line {
	return ProcessTree(s.Processes, clock, width)
}

// ProcessTree shows processes, whose parents come before them, as trees.
func ProcessTree(processes []board.Process, clock *Clock, width int) []Line {
	lines, _ := PlacedProcessTree(processes, clock, width)
	return lines
}

// PlacedProcess is a process, and its first line in a tree.
type PlacedProcess struct {
	*board.Process
	Line int
}

type hostPID struct {
	remote string
	pid    int
}

// PlacedProcessTree is ProcessTree, and where each process is in it, from the top.
func PlacedProcessTree(processes []board.Process, clock *Clock, width int) ([]Line, []PlacedProcess) {
	listed := make(map[hostPID]bool, len(processes))
	children := make(map[hostPID][]*board.Process)
	var roots []*board.Process
	for i := range processes {
		p := &processes[i]
		if parent := (hostPID{p.Remote, p.PPID}); listed[parent] { // parents come first, so no cycle can form
			children[parent] = append(children[parent], p)
		} else {
			roots = append(roots, p)
		}
		listed[hostPID{p.Remote, p.PID}] = true
	}
	columns := []treeColumn{{"PID", true}, {lang.T("AGE"), true}, {"CPU", true}, {lang.T("MEM"), true}, {lang.T("PORTS"), false}}
	rows := processRows(roots, children, clock, "")
	lines, places := treeTable(columns, lang.T("COMMAND"), rows, width), make([]PlacedProcess, len(rows))
	for i := range rows {
		places[i] = PlacedProcess{rows[i].process, rows[i].line}
	}
	return lines, places
}

func processRows(siblings []*board.Process, children map[hostPID][]*board.Process, clock *Clock, trunk string) []treeRow {
	var rows []treeRow
	for i, p := range siblings {
		branch, below := fork(trunk, i == len(siblings)-1)
		row := treeRow{branch: branch, below: below, text: p.Command, process: p, cells: []Line{
			Text(Faint, p.Ref()), Text(Muted, clock.Age(p.StartedAt)), Text(Muted, known(p.CPUPercent, Percent)),
			Text(Muted, Bytes(p.RSSBytes)), Text(Place, portList(p.Ports)),
		}}
		if p.Defunct {
			row.role, row.text = Faint, lang.T("{0} (defunct)", p.Command)
		} else if p.Evidence != "" {
			row.text = lang.T("{0} (detached: {1})", row.text, p.Evidence)
		}
		own := children[hostPID{p.Remote, p.PID}]
		delete(children, hostPID{p.Remote, p.PID}) // a pid that is listed twice gets its children once
		rows = append(append(rows, row), processRows(own, children, clock, below)...)
	}
	return rows
}
