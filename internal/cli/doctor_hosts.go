package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/fleet"
	"github.com/flocktop/flocktop/internal/fleet/stream"
	"github.com/flocktop/flocktop/internal/notify"
	"github.com/flocktop/flocktop/internal/text"
)

// checkHosts reaches every host once, as list would.
func checkHosts(e *examination) {
	env := e.env
	for _, name := range slices.Sorted(maps.Keys(e.config.Hosts)) {
		if env.isSelf(e.setup, name) {
			e.place(board.Place{Source: board.HostSource, Path: name, Detail: "this machine's own name, so it is skipped"})
		} else if e.config.Hosts[name].Off && !slices.Contains(env.hosts.named, name) {
			e.place(board.Place{Source: board.HostSource, Path: name, Detail: "off"})
		}
	}
	f, err := env.connect(e.setup, env.control(e.setup), stream.Want{}, env.hosts.named)
	if e.problem("hosts", err); f == nil {
		return
	}
	f.Offer(new(board.Board))
	f.Settle(env.Context, f.After(fleet.Patience))
	b := f.Board()
	e.board.Hosts, e.board.Problems = b.Hosts, append(e.board.Problems, b.Problems...)
	for _, h := range b.Hosts {
		e.place(hostPlace(h, len(b.On(h.Name).Sessions)))
	}
	if stream.HasWSL() && len(env.hosts.named) == 0 {
		checkWSL(e)
	}
}

func hostPlace(h board.Host, sessions int) board.Place {
	if h.Reach != board.Connected {
		return board.Place{Source: board.HostSource, Path: h.Name, Detail: "out of reach"}
	}
	facts := []string{text.Count(sessions, "live session"), "flocktop " + h.Version}
	if h.Ahead > 0 {
		facts = append(facts, fmt.Sprintf("its clock is %s ahead, which is corrected", notify.Span(h.Ahead)))
	} else if h.Ahead < 0 {
		facts = append(facts, fmt.Sprintf("its clock is %s behind, which is corrected", notify.Span(-h.Ahead)))
	}
	return board.Place{Source: board.HostSource, Path: h.Name, Found: true, Detail: strings.Join(facts, "; ")}
}

// checkWSL names the distributions that the board passes over in silence.
func checkWSL(e *examination) {
	running, err := stream.RunningWSL(e.env.Context)
	e.problem("wsl", err)
	for _, h := range running {
		if e.board.Host(h.Name) == nil && !e.config.Hosts[h.Name].Off {
			e.place(board.Place{Source: board.HostSource, Path: h.Name, Detail: stream.ErrNotInstalled.Error()})
		}
	}
}
