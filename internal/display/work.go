package display

import (
	"path/filepath"
	"strconv"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

// Files shows the files that a session changed. Those in cwd are named from there.
func Files(files []board.FileChange, cwd string, clock *Clock, width int) []Line {
	rows := make([]treeRow, len(files))
	for i, file := range files {
		role := Muted
		switch file.Change {
		case board.FileAdded:
			role = Busy
		case board.FileDeleted:
			role = Danger
		}
		if inside, err := filepath.Rel(cwd, file.Path); err == nil && filepath.IsLocal(inside) {
			file.Path = inside
		}
		rows[i] = treeRow{text: file.Path, cells: []Line{
			Text(role, lang.Term(file.Change)), lineCounts(file.Added, file.Removed),
			Text(Muted, strconv.Itoa(file.Edits)), Text(Muted, clock.Age(file.At)),
		}}
	}
	return treeTable([]treeColumn{{lang.T("CHANGE"), false}, {lang.T("LINES"), false}, {lang.T("EDITS"), true}, {lang.T("AGE"), true}}, lang.T("FILE"), rows, width)
}

func lineCounts(added, removed int) (line Line) {
	if added > 0 {
		line = Text(Busy, "+"+strconv.Itoa(added))
	}
	if removed > 0 {
		line = line.Then(" ", Text(Danger, "-"+strconv.Itoa(removed)))
	}
	return line
}

// TodoList shows the items of a to-do list.
func TodoList(items []board.TodoItem, width int) []Line {
	var lines []Line
	for _, item := range items {
		mark, role := Text(Faint, "○ "), Plain
		switch item.Status {
		case board.TodoCompleted:
			mark, role = Text(Busy, "✓ "), Faint
		case board.TodoInProgress:
			mark, role = Text(Busy, "● "), Strong
		}
		lines = append(lines, WrapAfter(mark, role, item.Text, width)...)
	}
	return lines
}
