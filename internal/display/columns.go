package display

import (
	"strconv"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

// Column is one column of the table of sessions.
type Column int

// The columns, from left to right.
const (
	IDColumn Column = iota
	StateColumn
	AgeColumn
	HostColumn
	AgentColumn
	ProjectColumn
	TitleColumn
	ModelColumn
	ContextColumn
	TokensColumn
	CostColumn
	CPUColumn
	MemoryColumn
	WhereColumn
	ActivityColumn
	columnCount
)

type columnSpec struct {
	// A column is dropped rather than made narrower than least, and does not grow past most.
	// Where the two are equal its width is fixed, so that changing figures move nothing.
	least, most int
	right       bool
}

const meterCells = 5

func specs() [columnCount]columnSpec {
	return [columnCount]columnSpec{
		IDColumn:       {least: 80, most: 81}, // a cut id is useless
		StateColumn:    {least: 13, most: 13},
		AgeColumn:      {least: 4, most: 4, right: true},
		HostColumn:     {least: 7, most: 16},
		AgentColumn:    {least: 9, most: 10},
		ProjectColumn:  {least: 9, most: 28},
		TitleColumn:    {least: 12, most: 40},
		ModelColumn:    {least: 18, most: 24},
		ContextColumn:  {least: meterCells + 5, most: meterCells + 5},
		TokensColumn:   {least: 6, most: 6, right: true},
		CostColumn:     {least: 7, most: 7, right: true},
		CPUColumn:      {least: 5, most: 5, right: true},
		MemoryColumn:   {least: 4, most: 4, right: true},
		WhereColumn:    {least: 9, most: 18},
		ActivityColumn: {least: 16, most: 60},
	}
}

// dropOrder lists the columns that a narrowing window gives up, first to last, each with
// the width under which it goes even if it would fit: the room is worth more to the text.
func dropOrder() []columnDrop {
	return []columnDrop{
		{ModelColumn, 190}, {TokensColumn, 170}, {MemoryColumn, 145}, {CPUColumn, 145},
		{CostColumn, 112}, {ContextColumn, 104}, {WhereColumn, 88},
		{AgentColumn, 0}, {TitleColumn, 0}, {ActivityColumn, 0}, {AgeColumn, 0}, {HostColumn, 0}, {ProjectColumn, 0},
	}
}

type columnDrop struct {
	column Column
	under  int
}

// Row is a session's cells, before they are fitted to a window.
type Row struct {
	cells  [columnCount]Line
	extras Line // at the end of the last column, if there is room
	// These go before the activity: the second where the context has no column.
	health, allHealth Line
	remote            bool // only with such a row is there a column for the host
}

// NewRow writes a session's cells.
func NewRow(s *board.Session, clock *Clock) Row {
	status := StatusOf(s)
	title, activity, age, figures, project := Plain, Muted, Muted, Muted, Place
	switch {
	case s.Hidden:
		status.Word, status.Role = lang.T("hidden"), Faint // the glyph still tells the state
		title, activity, age, figures, project = Faint, Faint, Faint, Faint, Faint
	case s.Stale:
		title, activity, age, figures, project = Faint, Faint, Faint, Faint, Faint
	case (s.State == board.Waiting || s.Unseen) && s.Failed():
		title, activity, age = Strong, Danger, Danger
	case s.State == board.Waiting:
		title, activity, age = Strong, Caution, Attention
	case s.Unseen:
		title, activity = Strong, Plain
	case s.State == board.Ended:
		title, activity, age, figures, project = Faint, Faint, Faint, Faint, Faint
	}
	cpu := figures
	if s.CPUPercent != nil && *s.CPUPercent < 0.5 {
		cpu = Faint
	}
	where := figures
	if s.Terminal == nil {
		where = Faint
	}
	host := Faint
	if s.Remote {
		host = project
	}
	row := Row{remote: s.Remote, extras: extras(s), health: healthCell(s, clock, false), allHealth: healthCell(s, clock, true), cells: [columnCount]Line{
		StateColumn:    status.Line(),
		AgeColumn:      Text(age, clock.Age(s.Since)),
		HostColumn:     Text(host, s.Host),
		AgentColumn:    Text(figures, s.Agent).Add(Caution, LinkMark(s.Link)),
		ProjectColumn:  Text(project, cellText(s.Project)).Then(" · ", Text(Faint, cellText(s.Branch))),
		TitleColumn:    titleCell(s, title),
		ModelColumn:    Text(Faint, s.Model),
		ContextColumn:  contextCell(s.Context, figures),
		TokensColumn:   Text(figures, totalTokens(s.Usage)),
		CostColumn:     Text(figures, Cost(s.Usage)),
		CPUColumn:      Text(cpu, known(s.CPUPercent, Percent)),
		MemoryColumn:   Text(figures, known(s.RSSBytes, Bytes)),
		WhereColumn:    Text(where, cellText(Where(s))),
		ActivityColumn: dormantMemory(s).Then(" · ", Text(activity, cellText(Activity(s)))),
	}}
	if s.Stale { // these speak of now
		row.extras, row.health, row.allHealth, row.cells[CPUColumn] = nil, nil, nil, nil
	}
	return row
}

// SetStatus shows something else in place of the session's state.
func (r *Row) SetStatus(status Status) { r.cells[StateColumn] = status.Line() }

func contextCell(c *board.Context, calm Role) Line {
	switch {
	case c == nil:
		return nil
	case c.Window == 0:
		return Text(calm, Tokens(c.Used))
	}
	figure, bar := strconv.Itoa(c.Percent)+"%", Place
	if calm == Faint {
		bar = Faint
	}
	return meter(fullness(c.Percent, bar), c.Percent, meterCells).Space(5-len(figure)).Add(fullness(c.Percent, calm), figure)
}

func extras(s *board.Session) Line {
	var line Line
	if active := board.CountTeam(s.Subagents).Running; active > 0 {
		line = Text(Busy, lang.N(active, "{0} subagent", "{0} subagents"))
	}
	if s.Todo != nil && s.Todo.Done < s.Todo.Total {
		line = line.Then("  ", Text(Faint, strconv.Itoa(s.Todo.Done)+"/"+strconv.Itoa(s.Todo.Total)))
	}
	return line.Then("  ", Text(Place, portList(s.Ports)))
}
