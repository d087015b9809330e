package terminal

import (
	"context"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/proc"
)

// Watched reports whether the user is looking at a process now: some terminal around it says so, and none says
// otherwise. The table need only hold the process's ancestors. It is scanned if the process's own pane is in front.
func Watched(ctx context.Context, hosts []Host, procs *proc.Table, p *proc.Process, now time.Time) bool {
	var watched func(p *proc.Process, depth int) bool
	watched = func(p *proc.Process, depth int) bool {
		at, err := layerOf(ctx, hosts, p)
		if err != nil || depth > maxDepth || at.knowsPane() && !at.active(ctx) {
			return false
		}
		if _, inTmux := at.host.(*tmux); depth == 0 && (inTmux && !at.pane.Visible || procs.Scan(now, true) != nil) {
			return false
		}
		if inner, ok := at.host.(multiplexer); ok {
			return slices.ContainsFunc(inner.clients(at, procs), func(client *proc.Process) bool { return watched(client, depth+1) })
		}
		return at.windowInFront(ctx, depth > 0 || at.knowsPane())
	}
	return watched(p, 0)
}

func (l layer) active(ctx context.Context) bool {
	if host, ok := l.host.(revealer); ok {
		return host.active(ctx, l.pane.Terminal)
	}
	return l.pane.Active
}

// windowInFront gives the presumed answer where no desktop can tell.
func (l layer) windowInFront(ctx context.Context, presumed bool) bool {
	for _, d := range desktops() {
		windows, _, _ := l.windowsOn(ctx, d)
		if len(windows) == 0 {
			continue
		}
		best, sure := likeliest(windows, l.process)
		if sure {
			return best.focused && (presumed || l.fillsWindow(len(windows)))
		}
		return presumed && slices.ContainsFunc(windows, func(w window) bool { return w.focused })
	}
	return presumed
}

// fillsWindow reports whether a terminal's window can show nothing but this tty. An editor's can.
func (l layer) fillsWindow(windows int) bool {
	_, editor := l.host.(vsCode)
	return !editor && !hasTabs(l.maker, windows)
}
