package cli

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"reflect"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/notify"
	"github.com/flocktop/flocktop/internal/wire"
)

type watchOptions struct {
	selection
	json, untilIdle bool
}

func watchCommand(env *Env) *cobra.Command {
	var o watchOptions
	command := &cobra.Command{
		Use:     "watch --json",
		Short:   "Print the board as a line of JSON, at the start and on each change",
		Example: "  flocktop watch --json | jq --unbuffered .counts.waiting",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return o.run(command.Context(), env) },
	}
	o.addFlags(command)
	command.Flags().BoolVar(&o.json, "json", false, "print the board on each change, and send no alerts")
	command.Flags().BoolVar(&o.untilIdle, "until-idle", false, "leave when no session is alive, or at once if another flocktop sends the alerts")
	return command
}

func (o *watchOptions) run(ctx context.Context, env *Env) error {
	if o.untilIdle {
		return watchUntilIdle(ctx, env)
	}
	if !o.json {
		return usagef("watch needs --json; for a screen, run flocktop with no command")
	}
	query, err := o.query(env.Now())
	if err != nil {
		return err
	}
	m, _, err := env.open()
	if err != nil {
		return err
	}
	defer m.Close()
	m.SetQuery(query)
	settleIn()

	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	var (
		printed  *wire.Board
		writeErr error
	)
	err = m.Watch(ctx, func(b *board.Board) {
		// The change may be in a session that is filtered out, or in a field that is not printed.
		line := wire.FromBoard(o.filter(b))
		if printed != nil && reflect.DeepEqual(line.Sessions, printed.Sessions) && reflect.DeepEqual(line.Problems, printed.Problems) {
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

func watchUntilIdle(ctx context.Context, env *Env) error {
	m, s, err := env.open()
	if err != nil {
		return err
	}
	defer m.Close()
	release, held := notify.Hold(s.dirs.State, "watch")
	if !held {
		return nil
	}
	defer release()
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	leave := time.AfterFunc(idleGrace, stop)
	return m.Watch(ctx, func(b *board.Board) {
		if leave.Stop(); len(b.Sessions) == 0 {
			leave.Reset(idleGrace)
		}
	})
}

// settleIn tunes the runtime for a process that mostly sleeps, for weeks. With
// one processor, each wake-up stirs one thread instead of several.
func settleIn() {
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(60)
}
