package display

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// selectionKey is set like a role. It is the background of the selected row.
const selectionKey = "selection"

func roleNames() [roleCount]string {
	return [roleCount]string{
		Plain: "plain", Strong: "strong", Muted: "muted", Faint: "faint", Rule: "rule", Accent: "accent", Place: "place",
		Attention: "attention", Caution: "caution", Danger: "danger", Busy: "busy", Fresh: "fresh", Alarm: "alarm", Badge: "badge",
	}
}

// CheckColor reports what is wrong with the user's colour for a role.
func CheckColor(role, color string) error {
	if names := roleNames(); role != selectionKey && !slices.Contains(names[:], role) {
		return fmt.Errorf("%q is not one of the roles: %s, %s", role, strings.Join(names[:], ", "), selectionKey)
	}
	_, err := parseStyle(color, role == selectionKey)
	return err
}

func (p *Palette) recolor(colors map[string]string) {
	for role, name := range roleNames() {
		if parameters, err := parseStyle(colors[name], false); err == nil {
			p.roles[role] = parameters
		}
	}
	if parameters, err := parseStyle(colors[selectionKey], true); err == nil {
		p.selected = parameters
	}
}

// parseStyle turns "bold white on #005f87" into SGR parameters. With behind, the "on" is implied.
func parseStyle(style string, behind bool) (string, error) {
	const foreground, background = 30, 40
	var parameters, painted []string
	words := strings.Fields(strings.ToLower(style))
	if len(words) == 0 || words[len(words)-1] == "on" {
		return "", errors.New(`a colour is missing: write, for example, "bold white on blue"`)
	}
	for _, word := range words {
		if effect := slices.Index([]string{1: "bold", 2: "faint", 3: "italic", 4: "underline", 7: "reverse"}, word); effect > 0 {
			parameters = append(parameters, strconv.Itoa(effect))
			continue
		}
		if word == "on" {
			behind = true
			continue
		}
		layer, base := "text", foreground
		if behind {
			layer, base = "background", background
		}
		color, ok := parseColor(word, base)
		if !ok {
			return "", fmt.Errorf(`%q is not a colour: use a name such as "red" or "bright-blue", a number from 0 to 255, or "#rrggbb"`, word)
		}
		if slices.Contains(painted, layer) {
			return "", fmt.Errorf(`%q gives the %s two colours: write, for example, "white on blue"`, style, layer)
		}
		parameters, painted = append(parameters, color), append(painted, layer)
	}
	return strings.Join(parameters, ";"), nil
}

// parseColor takes the code of black, in the foreground or the background, as its base.
func parseColor(word string, base int) (parameters string, ok bool) {
	const extended, byDefault, brighter = 8, 9, 60
	name, bright := strings.CutPrefix(word, "bright-")
	if at := slices.Index([]string{"black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"}, name); at >= 0 {
		if bright {
			at += brighter
		}
		return strconv.Itoa(base + at), true
	}
	if word == "default" {
		return strconv.Itoa(base + byDefault), true
	}
	if digits, isHex := strings.CutPrefix(word, "#"); isHex {
		rgb, err := strconv.ParseUint(digits, 16, 24)
		return fmt.Sprintf("%d;2;%d;%d;%d", base+extended, rgb>>16, rgb>>8&0xff, rgb&0xff), err == nil && len(digits) == len("rrggbb")
	}
	index, err := strconv.ParseUint(word, 10, 8)
	return fmt.Sprintf("%d;5;%d", base+extended, index), err == nil
}
