package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
)

// binding ties keys to an action. The footer, the help and the manual are all made from these.
type binding struct {
	keys      []string // as Bubble Tea names them; the first is the one that the footer shows
	label     string   // stands for all the keys, if they are many
	help      string
	hint      string            // its name in the footer; empty to stay out of it
	when      func(*model) bool // the hint is of use; nil for always
	urgency   int               // a narrow footer drops the hints with the least
	screens   screen
	onSession bool // it means nothing without a selected session
	run       func(*model) tea.Cmd
}

func bindings() []binding {
	return []binding{
		{keys: []string{"up", "k"}, help: "Previous session, or scroll up", screens: everyScreen, run: with((*model).move, -1)},
		{keys: []string{"down", "j"}, help: "Next session, or scroll down", screens: everyScreen, run: with((*model).move, 1)},
		{keys: []string{"pgup", "ctrl+b"}, help: "Up a page", screens: everyScreen, run: with((*model).movePages, -1)},
		{keys: []string{"pgdown", "ctrl+f"}, help: "Down a page", screens: everyScreen, run: with((*model).movePages, 1)},
		{keys: []string{"home", "g"}, help: "To the top", screens: everyScreen, run: with((*model).move, -farLines)},
		{keys: []string{"end", "G"}, help: "To the bottom", screens: everyScreen, run: with((*model).move, farLines)},

		{keys: []string{"a"}, help: "Allow this once, or approve the plan", screens: sessionScreens, onSession: true, run: answering(board.Allow)},
		{keys: []string{"d"}, help: "Deny, which ends the turn", screens: sessionScreens, onSession: true, run: answering(board.Deny)},
		{keys: strings.Split("123456789", ""), label: "1-9", help: "Choose that answer to a question", screens: sessionScreens, onSession: true, run: (*model).choose},
		{keys: []string{"backspace"}, help: "Back to the question before", screens: sessionScreens, onSession: true, run: (*model).stepBack},
		{keys: []string{"w"}, help: "Select the longest wait", hint: "longest wait", urgency: 6, screens: sessionScreens, when: (*model).waitsElsewhere, run: (*model).showLongestWait},
		{keys: []string{"W"}, help: "Go to the longest wait's terminal", screens: sessionScreens, run: (*model).jumpToLongestWait},
		{keys: []string{"m"}, help: "Send a message", screens: sessionScreens, onSession: true, run: (*model).compose},
		{keys: []string{"i"}, help: "Interrupt the turn", screens: sessionScreens, onSession: true, run: (*model).interrupt},
		{keys: []string{"x"}, help: "Stop the session; press again within 4 s", screens: sessionScreens, onSession: true, run: (*model).stop},
		{keys: []string{endChildKey, "f9"}, help: "End a process of the session; again within 4 s", screens: sessionScreens, onSession: true, run: (*model).endChild},
		{keys: []string{dormantKey}, help: "Select the next session idle for a day", screens: boardScreen, run: (*model).selectDormant},
		{keys: []string{"R"}, help: "Resume a session that has ended", screens: sessionScreens, onSession: true, run: (*model).resume},
		{keys: []string{"n"}, help: "Name the session", screens: sessionScreens, onSession: true, run: (*model).rename},
		{keys: []string{"H"}, help: "Hide it until it does something new, or unhide it", screens: sessionScreens, onSession: true, run: (*model).hide},

		{keys: []string{leftoversKey}, help: "Review what dead sessions left running", screens: everyScreen, run: with((*model).togglePage, leftoversScreen)},
		{keys: []string{endKey, "f9"}, help: "Leftovers: end this one; again within 4 s", hint: "end", urgency: 7, screens: leftoversScreen, when: hasLeftovers, run: (*model).endLeftover},
		{keys: []string{endAllKey}, help: "Leftovers: end all the certain; again within 4 s", hint: "end all certain", urgency: 6, screens: leftoversScreen, when: hasLeftovers, run: (*model).endCertainLeftovers},
		{keys: []string{keepKey}, help: "Leftovers: keep this one, or offer it again", hint: "keep", urgency: 5, screens: leftoversScreen, when: hasLeftovers, run: (*model).toggleKept},

		{keys: []string{"enter"}, help: "Go to the session's terminal, confirm your picks, or open a subagent", hint: "go there", urgency: 7, screens: sessionScreens, onSession: true, when: (*model).enterJumps, run: (*model).enter},
		{keys: []string{"space", "o"}, help: "Open the detail at full height, and mark it seen", hint: "open", urgency: 6, screens: boardScreen, onSession: true, run: (*model).open},
		{keys: []string{"c"}, help: "Open the conversation", hint: "conversation", urgency: 2, screens: tabbedScreens, onSession: true, when: onBoard, run: openTab(conversationTab)},
		{keys: []string{"T"}, help: "Open the tree of subagents", screens: tabbedScreens, onSession: true, run: openTab(subagentsTab)},
		{keys: []string{"enter"}, help: "In a subagent: open the selected one of its own", screens: subagentScreen, run: (*model).openSubagent},
		{keys: []string{"tab", "right", "l", "]"}, help: "Next tab of the detail", hint: "next tab", urgency: 3, screens: tabbedScreens, onSession: true, run: with((*model).turnTab, 1)},
		{keys: []string{"shift+tab", "left", "h", "["}, help: "Previous tab", screens: tabbedScreens, run: with((*model).turnTab, -1)},
		{keys: []string{"J", "ctrl+d"}, help: "Scroll the detail down, or select in it", screens: tabbedScreens | leftoversScreen | terminalsScreen, run: with((*model).scrollDetail, 1)},
		{keys: []string{"K", "ctrl+u"}, help: "Scroll the detail up, or select in it", screens: tabbedScreens | leftoversScreen | terminalsScreen, run: with((*model).scrollDetail, -1)},

		{keys: []string{"t"}, help: "The terminals: every tmux pane, with a preview", screens: everyScreen, hint: "panes", urgency: 5, when: onBoard, run: (*model).toggleTerminals},
		{keys: []string{"enter"}, help: "Terminals: go to this pane", hint: "go there", urgency: 7, screens: terminalsScreen, when: hasPanes, run: (*model).jumpToPane},
		{keys: []string{"space", "o"}, help: "Terminals: the preview at full size, or not", hint: "zoom", urgency: 5, screens: terminalsScreen, when: hasPanes, run: (*model).toggleZoom},
		{keys: []string{usageKey}, help: "Usage: cost, recent days and plan limits", screens: everyScreen, hint: "usage", urgency: 4, when: onBoard, run: with((*model).togglePage, usageScreen)},

		{keys: []string{"/", "f4"}, help: "Filter the sessions", hint: "filter", urgency: 6, screens: boardScreen, run: (*model).startFilter},
		{keys: []string{"s", ">", "f6"}, help: "Sort by the next key", hint: "sort", urgency: 3, screens: boardScreen, run: with((*model).turnSort, 1)},
		{keys: []string{"S", "<"}, help: "Sort by the previous key", screens: boardScreen, run: with((*model).turnSort, -1)},
		{keys: []string{"r", "I"}, help: "Reverse the order", screens: boardScreen, run: (*model).reverseSort},
		{keys: []string{"e"}, help: "Show or hide sessions ended in the last 24 hours", hint: "ended", urgency: 2, screens: boardScreen, run: (*model).toggleEnded},
		{keys: []string{"."}, help: "List the hidden sessions too, or not", screens: boardScreen, run: (*model).toggleHidden},
		{keys: []string{problemsKey}, help: "Read the problems, and where flocktop looked", screens: everyScreen, run: with((*model).togglePage, problemsScreen)},

		{keys: []string{"esc"}, help: "Clear the filter, or close a popup", screens: boardScreen, run: (*model).escape},
		{keys: []string{"esc", "q", "space", "o"}, help: "Back to the board", hint: "back", urgency: 9, screens: pageScreens, run: with((*model).togglePage, boardScreen)},
		{keys: []string{"esc", "q"}, help: "Terminals: back", hint: "back", urgency: 9, screens: terminalsScreen, run: (*model).leaveTerminals},
		{keys: []string{"esc", "q", "backspace"}, help: "In a subagent: back to where it was opened", hint: "back", urgency: 9, screens: subagentScreen, run: (*model).closeSubagent},
		{keys: []string{"?", "f1"}, help: "Help", hint: "help", urgency: 8, screens: everyScreen, run: with((*model).togglePage, helpScreen)},
		{keys: []string{"ctrl+l"}, help: "Redraw the screen", screens: everyScreen, run: send(tea.ClearScreen)},
		{keys: []string{"ctrl+z"}, help: "Suspend", screens: everyScreen, run: (*model).suspend},
		{keys: []string{"q", "f10"}, help: "Quit", hint: "quit", urgency: 9, screens: boardScreen, run: (*model).quit},
		{keys: []string{"ctrl+c"}, help: "Quit from anywhere", screens: everyScreen, run: send(tea.Quit)},
	}
}

const problemsKey = "p"

func onBoard(m *model) bool { return m.screen == boardScreen }

// with makes an action of a method and its argument.
func with[T any](method func(*model, T), argument T) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		method(m, argument)
		return nil
	}
}

func send(cmd tea.Cmd) func(*model) tea.Cmd { return func(*model) tea.Cmd { return cmd } }

func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	m.notice, m.leaving = notice{}, false
	m.strike(key.String(), key.IsRepeat)
	if m.form != nil {
		return m.editForm(key)
	}
	if m.typing && m.editFilter(key) {
		return nil
	}
	name := key.String()
	for _, b := range m.bindings {
		if m.offers(&b) && slices.Contains(b.keys, name) {
			return b.run(m)
		}
	}
	return nil
}

func (m *model) paste(pasted string) {
	m.strike("paste", false)
	if m.form != nil {
		m.typeInForm(pasted)
		return
	}
	m.typeFilter(pasted)
}

func (m *model) offers(b *binding) bool {
	return b.screens&m.screen != 0 && (!b.onSession || m.list.selected() != nil)
}

// keyLabel is a key's name as people write it.
func keyLabel(key string) string {
	switch key {
	case "up":
		return "↑"
	case "down":
		return "↓"
	case "left":
		return "←"
	case "right":
		return "→"
	}
	return key
}
