package web

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/wire"
)

// How long an answer serves other pages. Finding servers scans every process.
const foundLife, listedLife, screenLife = 5 * time.Second, time.Second, time.Second / 4

type terminals struct {
	found   shared[none, []board.TerminalServer]
	listed  shared[serverKey, board.TerminalServer]
	screens shared[string, wire.Screen]
}

type serverKey struct{ host, address string }

func (s *server) listServer(ctx context.Context, server board.TerminalServer) (board.TerminalServer, error) {
	return s.terminals.listed.get(ctx, serverKey{server.Host, server.Address}, listedLife, func(ctx context.Context) (board.TerminalServer, error) {
		return s.backend.ListServer(ctx, server), nil
	})
}

// servers lists those that run, all at once.
func (s *server) servers(ctx context.Context) ([]board.TerminalServer, error) {
	found, err := s.terminals.found.get(ctx, none{}, foundLife, s.backend.Servers)
	if err != nil {
		return nil, err
	}
	servers := make([]board.TerminalServer, len(found))
	var listing sync.WaitGroup
	for i := range found {
		listing.Go(func() { servers[i], _ = s.listServer(ctx, found[i]) }) // it fails only with ctx
	}
	listing.Wait()
	return slices.DeleteFunc(servers, func(s board.TerminalServer) bool { return len(s.Sessions) == 0 && s.Problem == "" }), ctx.Err()
}

func (s *server) terminalTree(r *http.Request) (wire.Terminals, error) {
	b, err := s.hub.board(r.Context())
	if err != nil {
		return wire.Terminals{}, err
	}
	servers, err := s.servers(r.Context())
	return wire.FromTerminals(servers, b), err
}

// pane returns the one that the route names.
func (s *server) pane(r *http.Request) (*board.TerminalPane, error) {
	servers, err := s.servers(r.Context())
	if err != nil {
		return nil, err
	}
	for i := range servers {
		for pane := range servers[i].Panes() {
			if servers[i].PaneID(pane) == r.PathValue("pane") {
				return pane, nil
			}
		}
	}
	return nil, notFound.because("no such pane: it may have closed")
}

func (s *server) paneScreen(r *http.Request) (wire.Screen, error) {
	pane, err := s.pane(r)
	if err != nil {
		return wire.Screen{}, err
	}
	return s.screen(r.Context(), r.PathValue("pane"), pane)
}

// sessionScreen asks only the session's own server.
func (s *server) sessionScreen(r *http.Request) (wire.Screen, error) {
	session, err := s.session(r)
	if err != nil {
		return wire.Screen{}, err
	}
	t := session.Terminal
	if t == nil || t.Address == "" || session.State == board.Ended {
		return wire.Screen{}, noScreen.because("it is in no pane that flocktop can read")
	}
	server, err := s.listServer(r.Context(), board.TerminalServer{Host: session.Host, Kind: t.Kind, Name: t.Server, Address: t.Address})
	if err != nil {
		return wire.Screen{}, err
	}
	for pane := range server.Panes() {
		if pane.Pane == t.Pane && pane.TTY == t.TTY {
			return s.screen(r.Context(), server.PaneID(pane), pane)
		}
	}
	if server.Problem != "" {
		return wire.Screen{}, noScreen.because("%s", server.Problem)
	}
	return wire.Screen{}, noScreen.because("its pane has closed")
}

func (s *server) screen(ctx context.Context, id string, pane *board.TerminalPane) (wire.Screen, error) {
	return s.terminals.screens.get(ctx, id, screenLife, func(ctx context.Context) (wire.Screen, error) {
		preview, err := s.backend.Preview(ctx, *pane)
		return wire.FromPreview(preview), err
	})
}

func (s *server) jumpToPane(r *http.Request, _ none) (arrival, error) {
	pane, err := s.pane(r)
	if err != nil {
		return arrival{}, err
	}
	return arrivalOf(s.backend.JumpToPane(r.Context(), *pane))
}
