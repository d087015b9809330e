package terminal

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flocktop/flocktop/internal/proc"
)

// maxDepth ends a walk through multiplexers that show each other.
const maxDepth = 8

// layer is one of the terminals around a process.
type layer struct {
	process *proc.Process // the agent, or the client of the layer within
	maker   *proc.Process // what made its tty; may be nil
	host    Host          // nil if it is not known
	pane    Pane
}

// layerOf asks now which pane has a process's tty. It looks through programs
// that only pass a terminal on. An error leaves a layer without a host.
func layerOf(ctx context.Context, hosts []Host, p *proc.Process) (layer, error) {
	_, maker := lineage(p)
	if p.TTY == "" { // a Neovim with a window of its own
		return layer{process: p, maker: p.Parent()}, nil
	}
	if maker != nil && maker.TTY != "" && isNamed(maker, "script", "asciinema", "sudo", "expect", "rlwrap", "luit") {
		return layerOf(ctx, hosts, maker)
	}
	at := layer{process: p, maker: maker}
	var failure error
	for _, host := range hosts {
		servers := host.Servers(p)
		for _, address := range servers {
			panes, err := host.Panes(ctx, address)
			if i := slices.IndexFunc(panes, func(pane Pane) bool { return pane.TTY == p.TTY }); i >= 0 {
				at.host, at.pane = host, panes[i]
				return at, nil
			}
			failure = errors.Join(failure, err)
		}
		if len(servers) > 0 {
			break
		}
	}
	return at, failure
}

// knowsPane reports whether the layer's terminal tells its panes apart.
func (l layer) knowsPane() bool { return l.pane.Pane != "" }

// name is the terminal as the user knows it.
func (l layer) name() string {
	switch {
	case l.host != nil:
		return l.host.Kind()
	case l.maker != nil:
		return l.maker.Name
	}
	return "a terminal"
}

// where says how to find the layer by hand.
func (l layer) where() string {
	if l.knowsPane() {
		return fmt.Sprintf("%s (%s)", l.pane.Location, l.name())
	}
	return fmt.Sprintf("%s on %s", l.name(), l.process.TTY)
}

// windowsOn returns the windows of the layer's terminal on one desktop, and that desktop's address.
func (l layer) windowsOn(ctx context.Context, d desktop) (windows []window, address string, err error) {
	if address = d.address(l.process); address == "" || l.maker == nil {
		return nil, "", nil
	}
	windows, err = d.windows(ctx, address, l.maker)
	return windowsOf(l.maker, windows), address, err
}
