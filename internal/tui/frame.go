package tui

import (
	"slices"

	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

// frame lays out the window: exactly its height in lines, none wider than it.
func (m *model) frame() []display.Line {
	m.targets, m.children.places, m.team.places, m.paging = m.targets[:0], nil, nil, false
	m.readSpending()
	if m.width <= 0 || m.height <= 0 {
		return nil
	}
	lines := append(make([]display.Line, 0, m.height), m.header())
	messages := m.noticeLines()
	left, problem := m.leftoverLine(), m.problemLine()
	body := m.height - len(lines) - len(left) - len(problem) - max(len(messages), 1)
	form := m.formPane(len(lines)+body, body)
	formTargets := len(m.targets)
	lines = append(append(lines, m.body(len(lines), body-len(form))...), form...)
	if len(left) > 0 {
		m.onClick(0, len(lines), m.width, with((*model).togglePage, leftoversScreen))
	}
	if lines = append(lines, left...); len(problem) > 0 {
		m.onClick(0, len(lines), m.width, with((*model).togglePage, problemsScreen))
	}
	if m.inForm() { // only the form answers the mouse
		m.targets = m.targets[:formTargets]
	}
	lines = append(lines, problem...)
	if len(messages) == 0 {
		messages = []display.Line{m.footer(len(lines))}
	}
	lines = append(lines, messages...)[:m.height]
	for y := range lines {
		lines[y] = lines[y].Cut(m.width)
	}
	return lines
}

func (m *model) body(y, height int) []display.Line {
	if height <= 0 {
		return nil
	}
	whole := pane{y: y, width: m.width, height: height}
	switch {
	case m.screen == helpScreen:
		return m.pagePane(whole, lang.T("Help"), m.help(whole.innerWidth()))
	case m.screen == problemsScreen:
		return m.pagePane(whole, lang.T("Problems"), m.problems(whole.innerWidth()))
	case m.screen == leftoversScreen:
		return m.leftoverPanes(whole)
	case m.screen == terminalsScreen:
		return m.terminalPanes(whole)
	case m.screen == usageScreen:
		return m.usagePane(whole)
	case m.screen == detailScreen, m.screen == subagentScreen:
		return m.detailPane(whole)
	case len(m.list.rows) == 0:
		return m.emptyPane(whole)
	}
	upper, lower := whole.split(m.detailHeight(height))
	return slices.Concat(m.listPane(upper), m.detailPane(lower))
}

// detailHeight gives the detail what the list does not need, and at least a third.
// It counts the filtered-out sessions too, so that typing a filter moves nothing.
// A prompt gets all that it needs but a few rows, so that one key can answer it.
func (m *model) detailHeight(body int) int {
	const listFrame, fewestRows, smallestDetail, smallestSplit = 3, 3, 8, 14
	if body < smallestSplit {
		return 0
	}
	const edges, rowsBesidePrompt = 2, 5
	whole := pane{width: m.width}
	prompt := len(display.Prompt(m.list.selected(), storyWidth(whole.innerWidth()))) + edges
	return max(body-listFrame-max(len(m.board.Sessions), fewestRows), body/3, smallestDetail, min(prompt, body-listFrame-rowsBesidePrompt))
}
