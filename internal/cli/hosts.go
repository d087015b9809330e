package cli

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/config"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/fleet"
	"github.com/flocktop/flocktop/internal/fleet/stream"
	"github.com/flocktop/flocktop/internal/monitor"
)

// hosts is a command's dealings with other machines.
type hosts struct {
	named []string // by --host

	fleet      *fleet.Fleet // nil until the command connects, and if there is no other host
	disconnect func()
}

func (h *hosts) leave() {
	if h.disconnect != nil {
		h.disconnect()
	}
}

// addHostFlags gives --host to the commands that reach other machines, so that no other can seem to obey it.
func (env *Env) addHostFlags(root *cobra.Command) {
	reaching := strings.Fields("flocktop list watch serve show usage jump answer send interrupt stop wait name hide resume retry leftovers kill keep doctor")
	for _, command := range append([]*cobra.Command{root}, root.Commands()...) {
		if slices.Contains(reaching, command.Name()) {
			command.Flags().StringSliceVar(&env.hosts.named, "host", nil, "only this `HOST`: one of yours, an ssh destination, or "+board.ThisHost)
			command.RegisterFlagCompletionFunc("host", env.completeHost) //nolint:errcheck // the flag exists
		}
	}
}

func (env *Env) completeHost(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	s, _ := env.setup()
	return append(slices.Sorted(maps.Keys(s.config.Hosts)), board.ThisHost), cobra.ShellCompDirectiveNoFileComp
}

// transports returns the ways to the hosts. A name belongs to the first that has it.
func (env *Env) transports(s setup, plan *hostPlan, want stream.Want) (transports []fleet.Transport) {
	if discover := plan.discoverer(s); len(plan.streams) > 0 || discover != nil {
		transports = append(transports, stream.New(plan.streams, discover, want))
	}
	if plan.open && s.config.Fleet.Subscribes() {
		transports = append(transports, env.member(s).Subscriber(plan.only...))
	}
	return transports
}

// hostPlan is the hosts that a command is to reach.
type hostPlan struct {
	only    []string // their names on the board; nil for all
	streams []stream.Host
	open    bool // some may be among those that are found, and not configured
}

func (p *hostPlan) discoverer(s setup) stream.Discoverer {
	if !p.open || !stream.HasWSL() {
		return nil
	}
	return func(ctx context.Context) ([]stream.Host, error) {
		found, err := stream.RunningWSL(ctx)
		return slices.DeleteFunc(found, func(h stream.Host) bool {
			return p.only == nil && s.config.Hosts[h.Name].Off || p.only != nil && !slices.Contains(p.only, h.Name)
		}), err
	}
}

// isSelf reports whether a name is this machine's, as it is when machines share their settings.
func (env *Env) isSelf(s setup, name string) bool {
	return name == board.ThisHost || fleet.IsNameOf(env.hostname(), name) || name != "" && name == s.config.Fleet.Name
}

// mayBeFound reports whether a host of this name could turn up without being in the settings.
func mayBeFound(s setup, name string) bool {
	return s.config.Fleet.Subscribes() && config.IsFleetName(name) || strings.HasPrefix(name, stream.WSLPrefix) && stream.HasWSL()
}

func streamHost(name string, h config.Host) (stream.Host, bool) {
	return stream.Host{Name: name, SSH: h.SSH, Program: h.Program, Command: h.Command, Terminal: h.Terminal}, h.SSH != "" || len(h.Command) > 0
}

// planHosts plans for the hosts that are named, or with none, for all.
func (env *Env) planHosts(s setup, named []string) (*hostPlan, error) {
	plan := &hostPlan{open: len(named) == 0}
	if plan.open {
		for _, name := range slices.Sorted(maps.Keys(s.config.Hosts)) {
			if h, ok := streamHost(name, s.config.Hosts[name]); ok && !s.config.Hosts[name].Off && !env.isSelf(s, name) {
				plan.streams = append(plan.streams, h)
			}
		}
	}
	for _, name := range named {
		switch h, configured := streamHost(name, s.config.Hosts[name]); {
		case env.isSelf(s, name):
			name = env.hostname()
		case configured:
			plan.streams = append(plan.streams, h)
		case mayBeFound(s, name):
			plan.open = true
		default:
			if err := config.CheckDestination(name); err != nil {
				return nil, usagef("--host %v", err)
			}
			h = stream.Host{Name: env.nameFor(s, name, plan), SSH: name}
			if slices.ContainsFunc(plan.streams, func(other stream.Host) bool { return other.Name == h.Name && other.SSH != h.SSH }) || env.isSelf(s, h.Name) {
				return nil, usagef("--host %s would have the name of another host; give it one in [hosts]", name)
			}
			name, plan.streams = h.Name, append(plan.streams, h)
		}
		plan.only = append(plan.only, name)
	}
	return plan, nil
}

// nameFor names a destination by its machine, unless that name is another host's.
func (env *Env) nameFor(s setup, destination string, plan *hostPlan) string {
	if at := slices.IndexFunc(plan.streams, func(h stream.Host) bool { return h.SSH == destination }); at >= 0 {
		return plan.streams[at].Name
	}
	name := stream.MachineOf(destination)
	if _, configured := s.config.Hosts[name]; configured || env.isSelf(s, name) || slices.Contains(plan.only, name) || board.CheckHostName(name) != nil {
		return board.AsHostName(destination)
	}
	return name
}

// connect starts to reach the hosts that are named, or with none, all. It returns nil, and starts nothing, if there is no other.
func (env *Env) connect(s setup, local *control.Local, want stream.Want, named []string) (*fleet.Fleet, error) {
	plan, err := env.planHosts(s, named)
	if err != nil {
		return nil, err
	}
	transports := env.transports(s, plan, want)
	if len(transports) == 0 {
		return nil, nil
	}
	env.hosts.leave()
	f := fleet.New(local, env.hostname(), env.Now, transports...)
	f.Only(plan.only)
	env.hosts.fleet, env.hosts.disconnect = f, f.Connect(env.Context)
	return f, nil
}

func wantOf(query monitor.Query) stream.Want {
	return stream.Want{Ended: query.Ended, Measured: query.Haste == monitor.Patient}
}

// controlOf returns what acts on a session that this command has found.
func (env *Env) controlOf(s *board.Session, local *control.Local) control.Control {
	if s.Remote {
		return env.hosts.fleet
	}
	return local
}

// survey returns the board once: of the hosts that --host names, or else of all.
func (env *Env) survey(ctx context.Context, query monitor.Query) (*board.Board, error) {
	b, _, err := env.surveyOf(ctx, query, env.hosts.named, fleet.Patience)
	return b, err
}

// surveyOf also returns what acts on that board.
func (env *Env) surveyOf(ctx context.Context, query monitor.Query, named []string, patience time.Duration) (*board.Board, control.Control, error) {
	m, s, err := env.open()
	if err != nil {
		return nil, nil, err
	}
	defer m.Close()
	local := env.control(s)
	f, err := env.connect(s, local, wantOf(query), named)
	if err != nil {
		return nil, nil, err
	}
	b, err := m.Snapshot(ctx, query)
	if f == nil || err != nil {
		return b, local, err
	}
	f.Offer(b)
	f.Settle(ctx, f.After(patience))
	return f.Board(), f, nil
}

// watch is the monitor's Watch, with the other hosts' boards joined in if the command has connected.
func (env *Env) watch(ctx context.Context, m *monitor.Monitor, publish func(*board.Board)) error {
	return env.joined(ctx, m.Watch, publish)
}

// boardSource publishes this machine's boards until the context ends.
type boardSource func(ctx context.Context, publish func(*board.Board)) error

func (env *Env) joined(ctx context.Context, own boardSource, publish func(*board.Board)) error {
	f := env.hosts.fleet
	if f == nil {
		return own(ctx, publish)
	}
	ctx, stop := context.WithCancel(ctx)
	var joining sync.WaitGroup
	defer joining.Wait()
	defer stop()
	joining.Go(func() { f.Watch(ctx, publish) })
	return own(ctx, f.Offer)
}
