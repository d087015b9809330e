package tui

import (
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

// tab is one view of a session.
type tab struct {
	name  string
	count func(*board.Session) int // shown beside the name; may be nil
	// draw returns the pane's content, from its first line in sight, and the line of the cursor.
	draw func(*model, *pane, *board.Session) (content []display.Line, cursor int)
}

// room is what a tab is drawn in. It scrolls if it has more lines than height.
type room struct {
	width, height int
	clock         *display.Clock
	picking       *display.Picking // nil unless the prompt is being stepped through
	// keys returns what goes under a prompt of so many lines.
	keys func(promptLines int) []display.Line
}

// The tabs, in order. A subagent has those from conversationTab to subagentsTab.
const (
	overviewTab = iota
	conversationTab
	timelineTab
	commandsTab
	workTab
	subagentsTab
	processesTab
	evidenceTab
)

func tabs() []tab {
	return []tab{
		overviewTab:     {lang.T("Overview"), nil, plainTab(overview)},
		conversationTab: {lang.T("Conversation"), nil, storyTab(board.PartConversation, lang.T("Nothing has been said yet."))},
		timelineTab:     {lang.T("Timeline"), nil, storyTab(board.PartTimeline, lang.T("Nothing has happened yet."))},
		commandsTab:     {lang.T("Commands"), nil, storyTab(board.PartCommands, lang.T("No command has been run."))},
		workTab:         {lang.T("Work"), nil, (*model).work},
		subagentsTab:    {lang.T("Subagents"), countSubagents, (*model).subagents},
		processesTab:    {lang.T("Processes"), func(s *board.Session) int { return len(s.Processes) }, plainTab(processes)},
		evidenceTab:     {lang.T("Evidence"), nil, plainTab(evidence)},
	}
}

func (m *model) tabRange() (first, last int) {
	if m.screen == subagentScreen {
		return conversationTab, subagentsTab
	}
	return overviewTab, evidenceTab
}

// plainTab makes a tab of what is drawn from the board alone.
func plainTab(content func(*board.Session, room) []display.Line) func(*model, *pane, *board.Session) ([]display.Line, int) {
	return func(m *model, p *pane, s *board.Session) ([]display.Line, int) {
		r := room{width: p.innerWidth(), height: p.inner().Dy(), clock: &m.clock}
		r.keys = func(promptLines int) []display.Line { return m.keysUnderPrompt(p, s, promptLines) }
		if m.stepping() != nil {
			r.picking = &m.aim.picking
		}
		lines := m.scrolled(p, &m.detail, content(s, r))
		return lines, m.trackChildren(p, s)
	}
}

// overview has the prompt or the conversation, with the facts beside it, or below if the window is narrow.
func overview(s *board.Session, r room) []display.Line {
	if storyWidth(r.width) == r.width {
		return display.Stack(story(s, room{width: r.width, clock: r.clock, picking: r.picking, keys: r.keys}), display.Facts(s, r.clock, r.width))
	}
	factsWidth := r.width - storyWidth(r.width) - display.Width(display.SideRule)
	r.width = storyWidth(r.width)
	nothing := lang.T("Nothing of this session's conversation is known.")
	if s.State == board.Idle && s.Link == board.Exact && s.LastTurn.At.IsZero() && s.Reason == "" && !s.Withheld {
		nothing = lang.T("Nothing has been said yet.")
	}
	left := orElse(story(s, r), nothing, r.width)
	left = append(left, make([]display.Line, max(r.height-len(left), 0))...) // the rule runs to the bottom
	return display.SideBySide(left, display.Facts(s, r.clock, factsWidth), r.width)
}

// storyWidth is the part of the overview's width that the facts leave.
func storyWidth(width int) int {
	const twoColumns, narrowestFacts, widestFacts = 100, 42, 64
	if width < twoColumns {
		return width
	}
	return width - min(max(width*2/5, narrowestFacts), widestFacts) - display.Width(display.SideRule)
}

// story is the prompt, or else the conversation, and then whatever else fits without scrolling.
func story(s *board.Session, r room) []display.Line {
	lines := display.Prompt(s, r.width)
	if r.picking != nil {
		lines = display.Questions(s, r.picking, r.width).Lines
	}
	if len(lines) > 0 {
		lines = display.Stack(lines, r.keys(len(lines)))
	}
	tree := func(s *board.Session, width int) []display.Line { return display.Processes(s, r.clock, width) }
	for _, part := range []func(*board.Session, int) []display.Line{display.Conversation, display.Subagents, tree} {
		if len(lines) > 0 && len(lines)+2 > r.height {
			break
		}
		if longer := display.Stack(lines, part(s, r.width)); len(lines) == 0 || len(longer) <= r.height {
			lines = longer
		}
	}
	return lines
}

func countSubagents(s *board.Session) int { return board.CountTeam(s.Subagents).Started }

func processes(s *board.Session, r room) []display.Line {
	return orElse(display.Processes(s, r.clock, r.width), lang.T("No process that this session started is known to be running."), r.width)
}

func evidence(s *board.Session, r room) []display.Line {
	return orElse(display.Evidence(s, r.clock, r.width), lang.T("There is no evidence about this session."), r.width)
}

// orElse stands a remark in for content that has no lines.
func orElse(lines []display.Line, remark string, width int) []display.Line {
	if len(lines) == 0 {
		return display.Wrap(display.Faint, remark, width)
	}
	return lines
}
