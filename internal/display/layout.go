package display

import "slices"

// Layout is the width of each column in a window. A dropped column has none.
type Layout struct {
	widths [columnCount]int
	gap    int
	width  int
	sorted Column
}

// NewLayout fits rows into width cells. With a width of 0 nothing is dropped or cut.
// The column that they are sorted by is never dropped.
func NewLayout(rows []Row, width int, sorted Column) Layout {
	const roomy = 116 // from here on, a second space between columns is affordable
	l := Layout{gap: 2, width: width, sorted: sorted}
	wanted := wantedWidths(rows)
	if width == 0 {
		l.widths = wanted
		return l
	}
	l.gap = 1
	for c, spec := range translatedSpecs() {
		if spec.least == spec.most || Column(c) == ActivityColumn {
			wanted[c] = spec.most
		}
		wanted[c] = min(wanted[c], spec.most)
		l.widths[c] = min(wanted[c], spec.least)
	}
	for _, drop := range dropOrder() {
		if drop.column != sorted && (width < drop.under || l.used() > width) {
			l.widths[drop.column] = 0
		}
	}
	if l.gap = 2; width < roomy || l.used() > width {
		l.gap = 1
	}
	l.grow(&wanted)
	return l
}

func wantedWidths(rows []Row) (wanted [columnCount]int) {
	several := slices.ContainsFunc(rows, func(r Row) bool { return r.remote })
	for c, heading := range headings() {
		if Column(c) == HostColumn && !several {
			continue
		}
		for i := range rows {
			wanted[c] = max(wanted[c], rows[i].cells[c].Width())
		}
		if Column(c) != IDColumn || wanted[c] > 0 { // only printed tables have ids
			wanted[c] = max(wanted[c], Width(heading))
		}
	}
	return wanted
}

func (l *Layout) used() int {
	cells := -l.gap
	for _, width := range l.widths {
		if width > 0 {
			cells += width + l.gap
		}
	}
	return cells
}

// grow deals the spare cells out in turn; the title and the activity get two turns, and the activity whatever is left.
func (l *Layout) grow(wanted *[columnCount]int) {
	spare := l.width - l.used()
	for before := 0; spare > 0 && spare != before; {
		before = spare
		for _, c := range [...]Column{TitleColumn, ActivityColumn, ProjectColumn, TitleColumn, ActivityColumn, HostColumn, WhereColumn, AgentColumn, ModelColumn} {
			if spare > 0 && l.widths[c] > 0 && l.widths[c] < wanted[c] {
				l.widths[c]++
				spare--
			}
		}
	}
	if spare > 0 && l.widths[ActivityColumn] > 0 {
		l.widths[ActivityColumn] += spare
	}
}

// Headings is the row of column names. The sorted column, if there is a mark, carries it.
func (l *Layout) Headings(mark string) Line {
	var row Row
	for c, heading := range headings() {
		row.cells[c] = Text(Faint, heading)
		if Column(c) == l.sorted && mark != "" {
			row.cells[c] = Text(Accent, heading)
			if Width(heading) < l.widths[c] {
				row.cells[c] = row.cells[c].Add(Accent, mark)
			}
		}
	}
	return l.Line(&row)
}

// Line fits a row to the columns.
func (l *Layout) Line(row *Row) Line {
	line := make(Line, 0, 3*columnCount)
	owed := 0 // spaces before the next text, so that none trail the line
	for c, spec := range specs() {
		width := l.widths[c]
		if width == 0 {
			continue
		}
		cell := row.cells[c]
		if len(cell) == 0 {
			cell = Text(Rule, "-")
		}
		switch Column(c) {
		case ActivityColumn:
			cell = l.withExtras(l.withHealth(row, cell), row.extras)
		case ProjectColumn:
			cell = fitProject(cell, width)
		default:
			cell = cell.Cut(width)
		}
		before, after := 0, width-cell.Width()
		if spec.right {
			before, after = after, 0
		}
		line = line.Space(owed + before).Join(cell)
		owed = after + l.gap
	}
	if l.width > 0 {
		return line.Cut(l.width)
	}
	return line
}

// fitProject leaves the branch out rather than show a stump of it.
func fitProject(cell Line, width int) Line {
	const stump = 7 // the separator, three characters and the ellipsis
	if cell.Width() > width && width-cell[0].cells < stump {
		cell = cell[:1]
	}
	return cell.Cut(width)
}

func (l *Layout) withHealth(row *Row, activity Line) Line {
	health := row.health
	if l.widths[ContextColumn] == 0 {
		health = row.allHealth
	}
	if len(health) == 0 {
		return activity
	}
	return Line(nil).Join(health).Then(" · ", row.cells[ActivityColumn])
}

func (l *Layout) withExtras(activity, extras Line) Line {
	const readable = 28 // cells of the activity that the extras may not take
	if l.width == 0 {
		return Line(nil).Join(activity).Then("  ", extras)
	}
	width := l.widths[ActivityColumn]
	room := width - extras.Width() - 2
	if len(extras) == 0 || room < min(activity.Width(), readable) {
		return activity.Cut(width)
	}
	return Spread(activity.Cut(room), extras, width)
}

// ColumnAt returns the column at cell x of a row.
func (l *Layout) ColumnAt(x int) (Column, bool) {
	for c, width := range l.widths {
		if width == 0 {
			continue
		}
		if x >= 0 && x < width {
			return Column(c), true
		}
		x -= width + l.gap
	}
	return 0, false
}
