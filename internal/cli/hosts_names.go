package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/fleet/stream"
)

// hostFor returns the host of an argument, as --host would name it. A prefix is the part before its slash, or "".
// With neither a prefix nor the flag it is this machine, whatever the other hosts have.
func (env *Env) hostFor(s setup, prefix string) (string, error) {
	named := env.hosts.named
	switch {
	case prefix == "" && len(named) == 0:
		return board.ThisHost, nil
	case prefix == "" && len(named) == 1:
		return named[0], nil
	case prefix == "":
		return "", usagef("with several hosts, say which is meant, as in %s/…", stream.MachineOf(named[0]))
	case len(named) == 0:
		return prefix, nil
	}
	plan, err := env.planHosts(s, named)
	if err != nil {
		return "", err
	}
	if at := slices.IndexFunc(plan.only, func(name string) bool { return name == prefix || env.isSelf(s, name) && env.isSelf(s, prefix) }); at >= 0 {
		return named[at], nil
	}
	return "", usagef("%s/ is not the host that --host names", prefix)
}

// isHost reports whether a prefix may name a host. Unlike --host, it is never taken for an ssh destination.
func (env *Env) isHost(s setup, prefix string) bool {
	_, configured := s.config.Hosts[prefix]
	plan, err := env.planHosts(s, env.hosts.named)
	return configured || env.isSelf(s, prefix) || mayBeFound(s, prefix) || err == nil && slices.Contains(plan.only, prefix)
}

// whereNamed finds a session on the host that the command line means, by calling here if that is this machine.
func (env *Env) whereNamed(ctx context.Context, whole string, want stream.Want, here func(name string) (*board.Session, error)) (*board.Session, error) {
	s, err := env.setup()
	if err != nil {
		return nil, err
	}
	prefix, name, _ := strings.Cut(whole, "/")
	if name == "" || !env.isHost(s, prefix) {
		prefix, name = "", whole
	}
	// A name or an id of this machine may have a slash in it too.
	if prefix != "" && prefix != board.ThisHost && len(env.hosts.named) == 0 {
		if b, err := env.glance(ctx); err == nil {
			if _, err := b.Find(whole); !errors.Is(err, board.ErrNoSession) {
				return nil, usagef("%q is a session here, and could be one on %s: say %q, or --host %s %q", whole, prefix, board.OnHost(board.ThisHost, whole), prefix, name)
			}
		}
	}
	host, err := env.hostFor(s, prefix)
	if err != nil {
		return nil, err
	}
	if !env.isSelf(s, host) {
		return env.findOn(ctx, s, host, name, want)
	}
	found, err := here(name)
	if errors.Is(err, board.ErrNoSession) && prefix == "" && (len(s.config.Hosts) > 0 || s.config.Fleet.Subscribes()) {
		err = fmt.Errorf("%w. One on another host is HOST/SESSION", err)
	}
	return found, err
}

func (env *Env) findOn(ctx context.Context, s setup, host, name string, want stream.Want) (*board.Session, error) {
	b, err := env.reachOnly(ctx, s, host, want)
	if err != nil {
		return nil, err
	}
	host = b.Hosts[0].Name
	env.remarkProblems(b)
	if found, err := b.Find(board.OnHost(host, name)); !errors.Is(err, board.ErrNoSession) {
		return found, err
	}
	return env.hosts.fleet.Find(ctx, host, name)
}

// reachOnly returns the board of one other host, which has answered.
func (env *Env) reachOnly(ctx context.Context, s setup, host string, want stream.Want) (*board.Board, error) {
	f, err := env.connect(s, env.control(s), want, []string{host})
	if err != nil {
		return nil, err
	}
	if f == nil {
		return nil, fmt.Errorf("%s: no such host", host)
	}
	f.Offer(new(board.Board))
	f.Settle(ctx, f.After(namedPatience))
	b := f.Board()
	return b, unreached(b)
}

// namedPatience is how long a command waits for a host that it cannot do without.
const namedPatience = 15 * time.Second

// unreached names a host that a board should have, and that has not answered.
func unreached(b *board.Board) error {
	for _, p := range b.Problems {
		if host := b.Host(p.Host); len(b.Hosts) == 0 || p.Source == board.HostSource && (host == nil || host.Reach != board.Connected) {
			return fmt.Errorf("%s: %s", b.Origin(p), p.Message)
		}
	}
	if len(b.Hosts) == 0 {
		return errors.New("no such host")
	}
	return nil
}

// lacksHosts reports whether a board's problems say that a host is missing from it. Nobody may then be told that there is nothing.
func (env *Env) lacksHosts(b *board.Board) bool {
	return env.hosts.fleet != nil && len(b.Problems) > 0 && unreached(b) != nil
}
