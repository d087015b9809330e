package control

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/terminal"
	"github.com/flocktop/flocktop/internal/text"
)

// Servers finds the user's terminal servers, and asks none of them, so that one that hangs delays nothing.
func (l *Local) Servers(context.Context) (servers []board.TerminalServer, err error) {
	m, err := l.Open()
	if err != nil {
		return nil, err
	}
	defer m.Close()
	if err := m.Procs().Scan(l.Now(), false); err != nil {
		return nil, err
	}
	for _, host := range l.Terminals {
		if browser, ok := host.(terminal.Browser); ok {
			servers = append(servers, browser.Find(m.Procs())...)
		}
	}
	for i := range servers {
		servers[i].Host = m.Host
	}
	return servers, nil
}

// ListServer returns a server with its sessions, or else with a Problem. With neither, it is not running.
func (l *Local) ListServer(ctx context.Context, server board.TerminalServer) board.TerminalServer {
	server.Sessions, server.Problem = nil, ""
	browser, err := l.browser(server.Kind)
	if err == nil {
		server.Sessions, err = browser.List(ctx, server.Address)
	}
	if err != nil {
		server.Problem = text.Name(err.Error())
	}
	return server
}

// TerminalTree lists all the servers that run, at once.
func (l *Local) TerminalTree(ctx context.Context) ([]board.TerminalServer, error) {
	servers, err := l.Servers(ctx)
	var listing sync.WaitGroup
	for i := range servers {
		listing.Go(func() { servers[i] = l.ListServer(ctx, servers[i]) })
	}
	listing.Wait()
	return slices.DeleteFunc(servers, func(s board.TerminalServer) bool { return len(s.Sessions) == 0 && s.Problem == "" }), err
}

// Preview returns what a pane shows now, and changes nothing about it.
func (l *Local) Preview(ctx context.Context, pane board.TerminalPane) (board.Preview, error) {
	browser, err := l.browser(pane.Kind)
	if err != nil {
		return board.Preview{}, err
	}
	return browser.Preview(ctx, pane)
}

// JumpToPane brings a pane to the front, whatever runs in it.
func (l *Local) JumpToPane(ctx context.Context, pane board.TerminalPane) (Arrival, error) {
	if pane.Remote != "" {
		return Arrival{}, errors.New("cannot go there: the pane is on " + pane.Remote)
	}
	if pane.Dead {
		return Arrival{}, errors.New("cannot go there: the program in " + pane.Location + " has exited")
	}
	return l.withProcs(func(procs *proc.Table) (Arrival, error) {
		p := procs.Get(pane.PID)
		if p == nil || p.TTY != pane.TTY {
			return Arrival{}, errors.New("cannot go there: " + pane.Location + " has closed")
		}
		return l.goTo(ctx, &monitor.Target{Session: board.Session{Terminal: &pane.Terminal, Cwd: pane.Cwd}, Process: p, Procs: procs})
	})
}

func (l *Local) browser(kind string) (terminal.Browser, error) {
	for _, host := range l.Terminals {
		if browser, ok := host.(terminal.Browser); ok && host.Kind() == kind {
			return browser, nil
		}
	}
	return nil, fmt.Errorf("the panes of %s cannot be listed", kind)
}
