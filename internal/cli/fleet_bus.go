package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/fleet"
	"github.com/flocktop/flocktop/internal/fleet/bus"
	"github.com/flocktop/flocktop/internal/text"
)

func (env *Env) member(s setup) *bus.Member { return bus.Join(s.config.Fleet, env.hostname(), env.Now) }

// published returns a source that also sends each board to the fleet.
func (env *Env) published(s setup, own boardSource) boardSource {
	host, offerHost := env.asHost(s)
	publisher := env.member(s).Publisher(bus.Host{
		Version: version(), StateDir: s.dirs.State, Do: host.Do,
		Report: func(err error) {
			if err != nil {
				env.remark("%s: not publishing: %v", bus.Source, err)
			} else {
				env.remark("%s: publishing again", bus.Source)
			}
		},
	})
	return func(ctx context.Context, publish func(*board.Board)) error {
		ctx, stop := context.WithCancel(ctx)
		var running sync.WaitGroup
		defer running.Wait()
		defer stop()
		running.Go(func() { publisher.Run(ctx) })
		return own(ctx, func(b *board.Board) {
			live := b.Live() // news is for this machine's alerts
			offerHost(live)
			publisher.Offer(live)
			publish(b)
		})
	}
}

// teller speaks for this machine over ssh. If it also publishes, that is said, so that a board which has both shows it once.
func (env *Env) teller(s setup) fleet.Teller {
	teller := fleet.Teller{Version: version()}
	if s.config.Fleet.Publishes() {
		teller.Alias, teller.Identity = env.member(s).Name(), bus.Identity(s.dirs.State)
	}
	return teller
}

// checkFleet tries the server, and says what this machine gives away.
func checkFleet(e *examination) {
	settings := &e.config.Fleet
	if !settings.Publishes() && !settings.Subscribes() {
		return
	}
	member := e.env.member(e.setup)
	found := member.Examine(e.env.Context)
	server := board.Place{Source: bus.Source, Path: text.Name(settings.Servers()), Found: found.Server != "", Detail: found.Server}
	if !server.Found {
		server.Detail = "not connected"
	}
	e.place(server)
	if len(found.Problems) > 0 { // these say more than the attempt to reach the hosts has
		e.board.Problems = slices.DeleteFunc(e.board.Problems, func(p board.Problem) bool { return p.Source == bus.Source && e.board.Host(p.Host) == nil })
	}
	for _, err := range found.Problems {
		e.problem(bus.Source, err)
	}
	for _, note := range found.Notes {
		e.note(bus.Source, note)
	}
	if settings.Publishes() {
		checkPublisher(e, member.Name(), len(found.Problems) > 0)
	}
}

func checkPublisher(e *examination, name string, explained bool) {
	place := board.Place{Source: bus.Source, Path: name, Detail: "not published, as no `flocktop watch` is running"}
	switch holder, held := bus.WhoPublishes(e.dirs.State); {
	case !held:
	case holder.Suspended:
		place.Detail = fmt.Sprintf("not published, as watch, pid %d, is suspended", holder.PID)
	case holder.Problem != "":
		place.Detail = fmt.Sprintf("not published by watch, pid %d", holder.PID)
		if !explained {
			e.problem(bus.Source, errors.New(holder.Problem))
		}
	default:
		place.Found, place.Detail = true, fmt.Sprintf("published by watch, pid %d, %s", holder.PID, holder.Shares())
	}
	e.place(place)
}
