package display

import "strings"

// Theme is how the user wants things to look. The zero Theme is the default.
type Theme struct {
	Name string // one of Themes; empty for the first
	// ASCII is for a terminal without UTF-8. It goes with any colours.
	ASCII bool
	// Colors are the user's own, by role. CheckColor has passed each.
	Colors map[string]string
}

// The themes that change more than colours.
const (
	MonoTheme  = "mono"
	ASCIITheme = "ascii"
)

// Themes lists the themes. The first is the default.
func Themes() []string {
	return []string{"auto", "light", "dark", "colorblind", "colorblind-light", "colorblind-dark", MonoTheme, ASCIITheme}
}

// Background is what is known of the terminal's.
type Background uint8

// The backgrounds.
const (
	AnyBackground Background = iota
	DarkBackground
	LightBackground
)

// Background returns the one that the theme is made for.
func (t Theme) Background() Background {
	switch {
	case strings.HasSuffix(t.Name, "dark"):
		return DarkBackground
	case strings.HasSuffix(t.Name, "light"):
		return LightBackground
	}
	return AnyBackground
}

// Palette returns the theme's palette on a background, unless it is made for another.
func (t Theme) Palette(on Background) Palette {
	if own := t.Background(); own != AnyBackground {
		on = own
	}
	p := [...]func() Palette{AnyBackground: midtones, DarkBackground: Dark, LightBackground: Light}[on]()
	if t.Name == MonoTheme {
		p = Monochrome()
	} else {
		if strings.HasPrefix(t.Name, "colorblind") {
			p.avoidRedAndGreen(on)
		}
		p.recolor(t.Colors)
	}
	p.ascii = t.ASCII
	return p
}

// avoidRedAndGreen makes what is well blue, and what is not yellow or orange. Within each side they differ in lightness.
func (p *Palette) avoidRedAndGreen(on Background) {
	r := &p.roles
	switch on {
	case DarkBackground:
		r[Attention], r[Caution], r[Danger], r[Busy], r[Fresh] = "1;38;5;220", "38;5;229", "1;38;5;202", "38;5;39", "38;5;159"
		r[Alarm] = "1;38;5;16;48;5;220"
	case LightBackground:
		r[Attention], r[Caution], r[Danger], r[Busy], r[Fresh] = "1;38;5;166", "38;5;94", "1;38;5;88", "38;5;26", "38;5;18"
	case AnyBackground:
		r[Attention], r[Caution], r[Danger], r[Busy], r[Fresh] = "1;38;5;136", "38;5;136", "1;38;5;166", "38;5;32", "38;5;99"
	}
}
