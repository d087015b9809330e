package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/wire"
)

type waitOptions struct {
	states  []string
	timeout string
}

func waitCommand(env *Env) *cobra.Command {
	var o waitOptions
	command := env.onSession(&cobra.Command{
		Use:   "wait SESSION --for STATE[,STATE]",
		Short: "Block until a session is in a state",
		Long: `Block until a session is in one of these states, and print which.

The exit code is 1 if it ends first, and 4 if the time runs out.`,
		Example: `  flocktop send api "Run the tests" && flocktop wait api --for idle,waiting --timeout 10m`,
		Args:    oneArgument("a session"),
	}, o.run)
	command.Flags().StringSliceVar(&o.states, "for", nil, "the `STATE`s to wait for")
	command.Flags().StringVar(&o.timeout, "timeout", "", "give up after this `DURATION`: 90s, 10m, 2h")
	completeFlag(command, "for", stateNames())
	return command
}

func (o *waitOptions) run(ctx context.Context, e *errand, _ []string) error {
	if len(o.states) == 0 {
		return usagef("wait needs --for, such as --for idle,waiting")
	}
	if err := checkValues("for", o.states, stateNames()); err != nil {
		return err
	}
	states := make([]board.State, len(o.states))
	for i, name := range o.states {
		states[i] = board.State(name)
	}
	if o.timeout != "" {
		limit, err := time.ParseDuration(o.timeout)
		if seconds, bareErr := strconv.ParseUint(o.timeout, 10, 31); bareErr == nil {
			limit, err = time.Duration(seconds)*time.Second, nil
		}
		if err != nil || limit <= 0 {
			return usagef("--timeout %q is not a duration such as 90s, 10m or 2h", o.timeout)
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	wait := e.local.Wait
	if e.session.Remote {
		wait = e.hosts.fleet.Wait
	}
	s, err := wait(ctx, e.session, states)
	switch {
	case errors.Is(err, control.ErrTimedOut) && s.Stale:
		return fmt.Errorf("%w after %s: %s is out of reach", err, o.timeout, s.Host)
	case errors.Is(err, control.ErrTimedOut):
		return fmt.Errorf("%w after %s: it is %s", err, o.timeout, s.State)
	case err != nil:
		return err
	case e.asJSON:
		return wire.Write(e.Stdout, wire.FromSession(&s), e.Interactive)
	}
	_, err = fmt.Fprintln(e.Stdout, s.State)
	return err
}
