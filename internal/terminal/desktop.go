package terminal

import (
	"context"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/proc"
)

// desktop is a window manager. It is asked only on a jump or before an alert,
// and never typed into: keys would go to whichever tab is in front.
type desktop interface {
	kind() string
	// address says where the desktop of a terminal's process is, or "" if it has none of this kind.
	address(p *proc.Process) string
	// windows lists at least those of the maker, the program that made p's tty.
	windows(ctx context.Context, address string, maker *proc.Process) ([]window, error)
	raise(ctx context.Context, address string, w window) error
}

type window struct {
	id      string
	pid     int
	title   string
	focused bool
}

// desktops has X11 last: under Wayland it sees only some of the windows.
func desktops() []desktop { return []desktop{sway{}, hyprland{}, macOS{}, x11{}} }

// DesktopMarkers names the environment variables that tell of a process's desktop.
func DesktopMarkers() []string {
	return []string{"SWAYSOCK", "HYPRLAND_INSTANCE_SIGNATURE", "__CFBundleIdentifier", "DISPLAY", "WINDOWID"}
}

// windowsOf picks the windows of a terminal. In some, such as VS Code, they
// belong to a parent process of the same program.
func windowsOf(maker *proc.Process, all []window) []window {
	for p := maker; p != nil && p.Name == maker.Name; p = p.Parent() {
		if own := only(all, func(w window) bool { return w.pid == p.PID }); len(own) > 0 {
			return own
		}
	}
	return nil
}

// likeliest narrows a terminal's windows to those that may show p. It is sure
// of the only one and of the one that the terminal named, but not of a title.
func likeliest(windows []window, p *proc.Process, titles ...string) (best window, sure bool) {
	if len(windows) == 1 {
		return windows[0], true
	}
	if named := only(windows, func(w window) bool { return w.id == given(p, "WINDOWID") }); len(named) == 1 {
		return named[0], true
	}
	for _, title := range titles {
		if titled := only(windows, func(w window) bool { return title != "" && strings.Contains(w.title, title) }); len(titled) > 0 {
			return titled[0], false
		}
	}
	return windows[0], false
}

func only[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !keep(item) })
}

// hasTabs reports whether a terminal shows more ttys than it has windows.
func hasTabs(maker *proc.Process, windows int) bool {
	ttys := map[string]bool{}
	for _, child := range maker.Children() {
		if child.TTY != "" && child.TTY != maker.TTY {
			ttys[child.TTY] = true
		}
	}
	return len(ttys) > windows
}
