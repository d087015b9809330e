package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

// binding ties keys to an action. The footer, the help and the manual are all made from these.
type binding struct {
	keys      []string          // as Bubble Tea names them; the first is the one that the footer shows
	label     string            // stands for all the keys, if they are many
	help      string            // empty for the opposite of the binding before it, whose line it shares
	hint      string            // its name in the footer; empty to stay out of it
	when      func(*model) bool // the hint is of use; nil for always
	urgency   int               // a narrow footer drops the hints with the least
	screens   screen
	onSession bool // it means nothing without a selected session
	run       func(*model) tea.Cmd
}

// keyGroup is a section of the help and of the manual.
type keyGroup struct {
	title    string
	bindings []binding
}

func bindings() (all []binding) {
	for _, group := range keyGroups() {
		all = append(all, group.bindings...)
	}
	return all
}

func keyGroups() []keyGroup {
	return []keyGroup{
		{lang.T("Answer"), []binding{
			{keys: []string{"a"}, help: lang.T("Allow this once, or approve the plan"), screens: sessionScreens, onSession: true, run: acting(answering(board.Allow))},
			{keys: []string{"d"}, help: lang.T("Deny, which ends the turn"), screens: sessionScreens, onSession: true, run: acting(answering(board.Deny))},
			{keys: strings.Split("123456789", ""), label: "1-9", help: lang.T("Choose that answer to a question"), screens: sessionScreens, onSession: true, run: acting((*model).choose)},
			{keys: []string{"backspace"}, help: lang.T("Back to the question before"), screens: sessionScreens, onSession: true, run: (*model).stepBack},
			{keys: []string{"w"}, help: lang.T("Select the longest wait"), hint: lang.T("longest wait"), urgency: 6, screens: sessionScreens, when: (*model).waitsElsewhere, run: (*model).showLongestWait},
			{keys: []string{"W"}, help: lang.T("Go to the longest wait's terminal"), screens: sessionScreens, run: (*model).jumpToLongestWait},
			{keys: []string{"enter"}, help: lang.T("Go to the session's terminal, or confirm your picks"), hint: lang.T("go there"), urgency: 7, screens: sessionScreens, onSession: true, when: canGoThere, run: (*model).enter},
		}},
		{lang.T("Act"), []binding{
			{keys: []string{"m"}, help: lang.T("Send a message"), screens: sessionScreens, onSession: true, run: acting((*model).compose)},
			{keys: []string{"i"}, help: lang.T("Interrupt the turn"), screens: sessionScreens, onSession: true, run: acting((*model).interrupt)},
			{keys: []string{"x"}, help: lang.T("Stop the session; press again within 4 s"), screens: sessionScreens, onSession: true, run: acting((*model).stop)},
			{keys: []string{endChildKey, "f9"}, help: lang.T("End a process of the session; again within 4 s"), screens: sessionScreens, onSession: true, run: acting((*model).endChild)},
			{keys: []string{launchKey}, help: lang.T("Start an agent, in tmux or headless"), hint: lang.T("start"), urgency: 1, screens: boardScreen, run: (*model).openLaunch},
			{keys: []string{"R"}, help: lang.T("Resume a session that has ended"), screens: sessionScreens, onSession: true, run: (*model).resume},
			{keys: []string{retryKey}, help: lang.T("Retry a headless run that failed or was stopped"), screens: sessionScreens, onSession: true, run: acting((*model).retry)},
			{keys: []string{"n"}, help: lang.T("Name the session"), screens: sessionScreens, onSession: true, run: acting((*model).rename)},
			{keys: []string{"H"}, help: lang.T("Hide it until it does something new, or unhide it"), screens: sessionScreens, onSession: true, run: acting((*model).hide)},
		}},
		{lang.T("Look"), []binding{
			{keys: []string{"space", "o"}, help: lang.T("Open the detail at full height, and mark it seen"), hint: lang.T("open"), urgency: 6, screens: boardScreen, onSession: true, run: (*model).open},
			{keys: []string{"c"}, help: lang.T("Open the conversation"), hint: lang.T("conversation"), urgency: 2, screens: tabbedScreens, onSession: true, when: onBoard, run: openTab(conversationTab)},
			{keys: []string{"T"}, help: lang.T("Open the tree of subagents"), screens: tabbedScreens, onSession: true, run: openTab(subagentsTab)},
			{keys: []string{"tab", "right", "l", "]"}, help: lang.T("Next or previous tab of the detail"), hint: lang.T("next tab"), urgency: 3, screens: tabbedScreens, onSession: true, run: turningTab(1)},
			{keys: []string{"shift+tab", "left", "h", "["}, screens: tabbedScreens, run: turningTab(-1)},
			{keys: []string{"J", "ctrl+d"}, help: lang.T("Scroll the detail, or select in it"), screens: tabbedScreens | leftoversScreen | terminalsScreen, run: with((*model).scrollDetail, 1)},
			{keys: []string{"K", "ctrl+u"}, screens: tabbedScreens | leftoversScreen | terminalsScreen, run: with((*model).scrollDetail, -1)},
			{keys: []string{"t"}, help: lang.T("The terminals: every tmux pane, with a preview"), screens: everyScreen, hint: lang.T("terminals"), urgency: 5, when: onBoard, run: (*model).toggleTerminals},
			{keys: []string{usageKey}, help: lang.T("Usage: cost, recent days and plan limits"), screens: everyScreen, hint: lang.T("usage"), urgency: 4, when: onBoard, run: with((*model).togglePage, usageScreen)},
			{keys: []string{leftoversKey}, help: lang.T("Review what dead sessions left running"), screens: everyScreen, run: with((*model).togglePage, leftoversScreen)},
		}},
		{lang.T("The list"), []binding{
			{keys: []string{"up", "k"}, help: lang.T("Select a session, or scroll"), screens: everyScreen, run: with((*model).move, -1)},
			{keys: []string{"down", "j"}, screens: everyScreen, run: with((*model).move, 1)},
			{keys: []string{"pgup", "ctrl+b"}, help: lang.T("Up or down a page"), screens: everyScreen, run: with((*model).movePages, -1)},
			{keys: []string{"pgdown", "ctrl+f"}, screens: everyScreen, run: with((*model).movePages, 1)},
			{keys: []string{"home", "g"}, help: lang.T("To the top or the bottom"), screens: everyScreen, run: with((*model).move, -farLines)},
			{keys: []string{"end", "G"}, screens: everyScreen, run: with((*model).move, farLines)},
			{keys: []string{"/", "f4"}, help: lang.T("Filter the sessions"), hint: lang.T("filter"), urgency: 6, screens: boardScreen, run: (*model).startFilter},
			{keys: []string{"esc"}, help: lang.T("Clear the filter, or close a popup"), screens: boardScreen, run: (*model).escape},
			{keys: []string{"s", ">", "f6"}, help: lang.T("Sort by the next or the previous key"), hint: lang.T("sort"), urgency: 3, screens: boardScreen, run: with((*model).turnSort, 1)},
			{keys: []string{"S", "<"}, screens: boardScreen, run: with((*model).turnSort, -1)},
			{keys: []string{"r", "I"}, help: lang.T("Reverse the order"), screens: boardScreen, run: (*model).reverseSort},
			{keys: []string{"e"}, help: lang.T("Show or hide sessions ended in the last 24 hours"), hint: lang.T("ended"), urgency: 2, screens: boardScreen, run: (*model).toggleEnded},
			{keys: []string{"."}, help: lang.T("List the hidden sessions too, or not"), screens: boardScreen, run: (*model).toggleHidden},
			{keys: []string{dormantKey}, help: lang.T("Select the next session idle for a day"), screens: boardScreen, run: (*model).selectDormant},
		}},
		{lang.T("Leftovers"), []binding{
			{keys: []string{endKey, "f9"}, help: lang.T("End this one; again within 4 s"), screens: leftoversScreen, run: (*model).endLeftover},
			{keys: []string{endAllKey}, help: lang.T("End all the certain ones; again within 4 s"), screens: leftoversScreen, run: (*model).endCertainLeftovers},
			{keys: []string{keepKey}, help: lang.T("Keep this one, or offer it again"), screens: leftoversScreen, run: (*model).toggleKept},
		}},
		{lang.T("Terminals"), []binding{
			{keys: []string{"enter"}, help: lang.T("Go to this pane"), hint: lang.T("go there"), urgency: 7, screens: terminalsScreen, when: hasPanes, run: (*model).jumpToPane},
			{keys: []string{"space", "o"}, help: lang.T("Show the preview at full size, or not"), hint: lang.T("zoom"), urgency: 5, screens: terminalsScreen, when: hasPanes, run: (*model).toggleZoom},
			{keys: []string{"esc", "q"}, help: lang.T("Go back"), hint: lang.T("back"), urgency: 9, screens: terminalsScreen, run: (*model).leaveTerminals},
		}},
		{lang.T("In a subagent"), []binding{
			{keys: []string{"enter"}, help: lang.T("Open the selected one of its own subagents"), screens: subagentScreen, run: (*model).openSubagent},
			{keys: []string{"esc", "q", "backspace"}, help: lang.T("Go back"), hint: lang.T("back"), urgency: 9, screens: subagentScreen, run: (*model).closeSubagent},
		}},
		{lang.T("General"), []binding{
			{keys: []string{"esc", "q", "space", "o"}, help: lang.T("Back to the board"), hint: lang.T("back"), urgency: 9, screens: pageScreens, run: with((*model).togglePage, boardScreen)},
			{keys: []string{problemsKey}, help: lang.T("Read the problems, and where flocktop looked"), screens: everyScreen, run: with((*model).togglePage, problemsScreen)},
			{keys: []string{"?", "f1"}, help: lang.T("Help"), hint: lang.T("help"), urgency: 8, screens: everyScreen, run: with((*model).togglePage, helpScreen)},
			{keys: []string{"ctrl+l"}, help: lang.T("Redraw the screen"), screens: everyScreen, run: send(tea.ClearScreen)},
			{keys: []string{"ctrl+z"}, help: lang.T("Suspend"), screens: everyScreen, run: (*model).suspend},
			{keys: []string{"q", "f10"}, help: lang.T("Quit"), hint: lang.T("quit"), urgency: 9, screens: boardScreen, run: (*model).quit},
			{keys: []string{"ctrl+c"}, help: lang.T("Quit from anywhere"), screens: everyScreen, run: send(tea.Quit)},
		}},
	}
}

const problemsKey = "p"

func canGoThere(m *model) bool { return m.enterJumps() && m.reachable(m.list.selected()) }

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
	if m.launch.open {
		return m.editLaunch(key)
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
	if m.launch.open {
		m.typeInLaunch(pasted)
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
