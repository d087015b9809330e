package agent

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/flocktop/flocktop/internal/terminal"
)

// Menu is a dialog at the foot of a screen: some text, numbered items, and a line of hints.
type Menu struct {
	Above    []string // every line above the items
	Items    []string // the first line of each label; item i has the number i+1
	Below    []string // the lines after the last item that are not blank
	Selected int      // the item that has the cursor, or -1
}

// ReadMenu returns the last numbered list on a screen. Its numbers stand in one
// column, so agents' text, which is indented further, cannot pose as an item.
func ReadMenu(screen, cursor string) (Menu, bool) {
	lines := strings.Split(screen, "\n")
	var (
		menu         Menu
		column, want int
	)
	for at, line := range slices.Backward(lines) {
		indent, number, label, selected := numbered(line, cursor)
		if number == 0 || menu.Items != nil && indent > column {
			continue
		}
		if menu.Items == nil || indent < column {
			menu, column, want = Menu{Items: make([]string, number), Below: Filled(lines[at+1:]), Selected: -1}, indent, number
		}
		if number != want {
			break
		}
		if menu.Items[number-1] = label; selected {
			menu.Selected = number - 1
		}
		if want--; want == 0 {
			menu.Above = lines[:at]
			return menu, len(menu.Items) > 1
		}
	}
	return Menu{}, false
}

// numbered reads "  ❯ 2. Label". The number is 0 if the line is no item.
func numbered(line, cursor string) (column, number int, label string, selected bool) {
	rest := strings.TrimLeftFunc(line, unicode.IsSpace)
	rest, selected = strings.CutPrefix(rest, cursor)
	rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
	if len(rest) < len("1. x") || rest[0] < '1' || rest[0] > '9' || rest[1:3] != ". " {
		return 0, 0, "", false
	}
	return len([]rune(line[:len(line)-len(rest)])), int(rest[0] - '0'), strings.TrimSpace(rest[3:]), selected
}

// Hints is the last line of the screen, with the one before it in case it has wrapped.
func (m *Menu) Hints() string {
	return Squeeze(strings.ToLower(strings.Join(m.Below[max(len(m.Below)-2, 0):], "")))
}

// Key returns the digit of the one item that has one of these labels.
func (m *Menu) Key(labels ...string) (terminal.Key, bool) {
	has := func(item string) bool { return slices.Contains(labels, item) }
	at := slices.IndexFunc(m.Items, has)
	return Digit(at), at >= 0 && !slices.ContainsFunc(m.Items[at+1:], has)
}

// Digit is the key of a menu's item.
func Digit(item int) terminal.Key { return terminal.Key(strconv.Itoa(item + 1)) }

// Filled returns the lines that are not blank.
func Filled(lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.TrimSpace(line) == "" })
}

// Squeeze drops white space, which wrapping adds and takes away.
func Squeeze(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}, s)
}

// Part says how much of a text a screen has room for.
type Part int

// The parts.
const (
	Whole Part = iota
	Start
	End
)

// Shows reports whether what is on a screen is a text that we hold, however it
// was wrapped. Where ours has a secret masked, anything may stand.
func Shows(shown, held string, part Part) bool {
	pieces := strings.Split(Squeeze(held), "***")
	if shown = Squeeze(shown); shown == "" {
		return false
	}
	if part == End {
		shown = reversed(shown)
		slices.Reverse(pieces)
		for i := range pieces {
			pieces[i] = reversed(pieces[i])
		}
	}
	if part != Whole && strings.HasPrefix(pieces[0], shown) {
		return true
	}
	rest, ok := strings.CutPrefix(shown, pieces[0])
	if !ok || len(pieces) == 1 {
		return ok && rest == ""
	}
	if part != Whole {
		return true // after a mask, it cannot be told where the screen ran out
	}
	for _, piece := range pieces[1 : len(pieces)-1] {
		if _, rest, ok = strings.Cut(rest, piece); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, pieces[len(pieces)-1])
}

func reversed(s string) string {
	runes := []rune(s)
	slices.Reverse(runes)
	return string(runes)
}

// Framed returns the lines between the last two rules, and those below them.
func Framed(lines []string, isRule func(string) bool) (inside, below []string, ok bool) {
	bottom := -1
	for at, line := range slices.Backward(lines) {
		switch {
		case !isRule(line):
		case bottom < 0:
			bottom = at
		default:
			return lines[at+1 : bottom], lines[bottom+1:], bottom > at+1
		}
	}
	return nil, nil, false
}
