package cli

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"reflect"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/fleet/stream"
	"github.com/flocktop/flocktop/internal/lean"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/wire"
)

type watchOptions struct {
	selection
	json, untilIdle bool
}

func watchCommand(env *Env) *cobra.Command {
	var o watchOptions
	command := &cobra.Command{
		Use:   "watch",
		Short: "Send alerts, with no screen; or print the board on each change",
		Long: `Send alerts, with no screen, and print nothing. However many boards and watchers
run, each alert is sent once. With [fleet] in the settings, it also publishes
this machine's sessions there.

With --json it sends none, and prints the board as a line at the start and on
each change.`,
		Example: `  flocktop watch &
  flocktop watch --json | jq --unbuffered .counts.waiting`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error { return o.run(command.Context(), env) },
	}
	o.addFlags(command, env)
	command.Flags().BoolVar(&o.json, "json", false, "print the board on each change, and send no alerts")
	command.Flags().BoolVar(&o.untilIdle, "until-idle", false, "leave when no session is alive, or at once if another flocktop sends the alerts")
	return command
}

func (o *watchOptions) run(ctx context.Context, env *Env) error {
	switch {
	case o.json && o.untilIdle:
		return usagef("--until-idle is for a watch that sends alerts, which --json does not")
	case o.untilIdle && len(env.hosts.named) > 0:
		return usagef("--until-idle watches only this machine, and takes no --host")
	case !o.json && (o.narrowed() || o.all || o.since != ""):
		return usagef("--all, --since, --state and --agent need --json: alerts are for every live session")
	case !o.json:
		return o.sendAlerts(ctx, env)
	}
	query, err := o.query(env.Now())
	if err != nil {
		return err
	}
	m, s, err := env.open()
	if err != nil {
		return err
	}
	defer m.Close()
	if _, err := env.connect(s, env.control(s), wantOf(query), env.hosts.named); err != nil {
		return err
	}
	query.Limits = true
	m.SetQuery(query)
	lean.ForWeeks()

	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	var (
		printed  *wire.Board
		writeErr error
	)
	err = env.watch(ctx, m, func(b *board.Board) {
		// The change may be in a session that is filtered out, or in a field that is not printed.
		line := wire.FromBoard(o.filter(b))
		if printed != nil && reflect.DeepEqual(line.Sessions, printed.Sessions) && reflect.DeepEqual(line.Problems, printed.Problems) &&
			reflect.DeepEqual(line.Leftovers, printed.Leftovers) && reflect.DeepEqual(line.Limits, printed.Limits) && reflect.DeepEqual(line.Hosts, printed.Hosts) {
			return
		}
		if printed, writeErr = &line, wire.Write(env.Stdout, line, false); writeErr != nil {
			stop()
		}
	})
	return cmp.Or(err, writeErr)
}

// idleGrace is how long `watch --until-idle` outlives the last session.
const idleGrace = 5 * time.Second

func (o *watchOptions) sendAlerts(ctx context.Context, env *Env) error {
	s, err := env.setup()
	if err != nil {
		return err
	}
	sender := env.sender(s, "watch", o.untilIdle)
	if o.untilIdle && !sender.Claim() {
		return nil
	}
	m, err := env.monitor(s)
	if err != nil {
		return err
	}
	defer m.Close()
	own, limits := boardSource(m.Watch), s.config.Notify.LimitPercent > 0
	if !o.untilIdle { // a hook starts that one, and must not open connections
		if _, err := env.connect(s, env.control(s), stream.Want{News: true}, env.hosts.named); err != nil {
			return err
		}
		if s.config.Fleet.Publishes() {
			own, limits = env.published(s, own), true
		}
	}
	m.SetQuery(monitor.Query{Haste: monitor.Hasty, Unwatched: true, News: true, Limits: limits}) // CPU can wait for the next poll
	lean.ForWeeks()

	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	var group sync.WaitGroup
	group.Go(func() {
		defer stop()
		sender.Run(ctx)
	})
	var leave *time.Timer
	err = env.joined(ctx, own, func(b *board.Board) {
		sender.Offer(b)
		switch idle := o.untilIdle && len(b.Live().Sessions) == 0; {
		case idle && leave == nil:
			leave = time.AfterFunc(idleGrace, stop)
		case !idle && leave != nil:
			leave.Stop()
			leave = nil
		}
	})
	stop()
	group.Wait()
	return err
}
