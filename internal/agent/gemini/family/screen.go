package family

import (
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
)

// linesOf splits a screen, without Qwen's scroll bar and the invisible character under its cursor.
func linesOf(screen string) []string {
	lines := strings.Split(screen, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " █\u200b\r")
	}
	return lines
}

// isEdge tells a line that bounds the message box or a dialog. Nothing that an agent says begins in the first column.
func isEdge(line string) bool {
	return slices.ContainsFunc([]string{"───", "▄▄▄", "▀▀▀", "╭──", "╰──"}, func(start string) bool { return strings.HasPrefix(line, start) })
}

// box is the message box, which is hidden while a dialog is open.
type box struct {
	above, below []string
	draft        string
	unasked      bool // its sign is that of YOLO mode
}

func findBox(screen string) (b box, ok bool) {
	const edges, mostBelow = 2, 12 // below it are lines of status, and the list of subagents
	lines := agent.Filled(linesOf(screen))
	inside, below, found := agent.Framed(lines, isEdge)
	if !found || len(below) > mostBelow {
		return b, false
	}
	if menu, isMenu := readMenu(below); isMenu && menu.Selected >= 0 { // an earlier prompt, over a dialog
		return b, false
	}
	b.above, b.below = lines[:len(lines)-len(below)-len(inside)-edges], below
	content := strings.TrimLeft(strings.Join(unframed(inside), "\n"), " ")
	if content == "" || content[0] != '>' && content[0] != '*' { // with ! it would run a prompt as a command
		return b, false
	}
	b.unasked, content = content[0] == '*', content[1:]
	// The hint in an empty box is indented, in every language.
	if isHint := strings.HasPrefix(content, "   ") && len(inside) == 1 && strings.ContainsAny(content, "@") || isVimHint(content); !isHint {
		b.draft = strings.TrimSpace(content)
	}
	return b, true
}

func isVimHint(content string) bool {
	return strings.TrimSpace(content) == "Press 'Esc' for NORMAL mode."
}

func readBox(screen string) (draft string, ok bool) {
	b, ok := findBox(screen)
	return b.draft, ok
}

// isInserting reports whether the box is in vim's insert mode, which takes the first Esc.
func isInserting(screen string) bool {
	b, _ := findBox(screen)
	return slices.ContainsFunc(b.below, func(line string) bool {
		return strings.Contains(line, "[INSERT]") || strings.Contains(line, "-- INSERT")
	})
}

// stateOn is for a version or a setting under which the title tells nothing.
func stateOn(screen string) (state board.State, saw string) {
	b, ok := findBox(screen)
	if !ok {
		if d, ok := readDialog(screen); ok && (d.isPermission() || d.isQuestion()) {
			return board.Waiting, "a dialog"
		}
		return "", ""
	}
	const nearby = 6 // lines, as queued prompts come between the spinner and the box
	status := strings.ToLower(strings.Join(b.above[max(len(b.above)-nearby, 0):], "\n"))
	switch {
	case strings.Contains(status, "(esc to cancel"), strings.Contains(status, "esc to cancel)"):
		return board.Working, "the spinner of a turn"
	case strings.Contains(status, " esc "): // the same in another language, perhaps
		return "", ""
	}
	return board.Idle, "the message box, and no spinner"
}

// unframed takes the sides of a frame off some lines.
func unframed(lines []string) []string {
	bare := make([]string, len(lines))
	for i, line := range lines {
		if inner, framed := strings.CutPrefix(strings.TrimLeft(line, " "), "│"); framed {
			line = strings.TrimRight(strings.TrimSuffix(inner, "│"), " ")
		}
		bare[i] = line
	}
	return bare
}

// readMenu reads a numbered list under any of the three cursors.
func readMenu(lines []string) (agent.Menu, bool) {
	const cursor = "●"
	alike := slices.Clone(lines)
	for i, line := range lines {
		rest := strings.TrimLeft(line, " ")
		for _, other := range [...]string{"› ", "❯ "} {
			if after, found := strings.CutPrefix(rest, other); found {
				alike[i] = line[:len(line)-len(rest)] + cursor + " " + after
			}
		}
	}
	menu, ok := agent.ReadMenu(strings.Join(alike, "\n"), cursor)
	menu.Above = lines[:len(menu.Above)]
	return menu, ok
}
