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
	names   []string // of the states
	timeout string

	states []board.State
	limit  time.Duration // 0 for none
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
	command.RunE = o.timed(command.RunE)
	command.Flags().StringSliceVar(&o.names, "for", nil, "the `STATE`s to wait for")
	command.Flags().StringVar(&o.timeout, "timeout", "", "give up after this `DURATION`: 90s, 10m, 2h")
	completeFlag(command, "for", stateNames())
	return command
}

func (o *waitOptions) parse() (err error) {
	if len(o.names) == 0 {
		return usagef("wait needs --for, such as --for idle,waiting")
	}
	if err := checkValues("for", o.names, stateNames()); err != nil {
		return err
	}
	for _, name := range o.names {
		o.states = append(o.states, board.State(name))
	}
	if o.timeout == "" {
		return nil
	}
	if _, bareErr := strconv.ParseUint(o.timeout, 10, 31); bareErr == nil {
		o.limit, err = time.ParseDuration(o.timeout + "s")
	} else {
		o.limit, err = time.ParseDuration(o.timeout)
	}
	if err != nil || o.limit <= 0 {
		return usagef("--timeout %q is not a duration such as 90s, 10m or 2h", o.timeout)
	}
	return nil
}

// timed starts the clock before the session is looked for, as its host may never answer.
func (o *waitOptions) timed(findAndWait func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		if err := o.parse(); err != nil {
			return err
		}
		if o.limit == 0 {
			return findAndWait(command, args)
		}
		ctx, cancel := context.WithTimeout(command.Context(), o.limit)
		defer cancel()
		command.SetContext(ctx)
		err := findAndWait(command, args)
		if err != nil && !errors.Is(err, control.ErrTimedOut) && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return fmt.Errorf("%w after %s: %s", control.ErrTimedOut, o.timeout, err.Error())
		}
		return err
	}
}

func (o *waitOptions) run(ctx context.Context, e *errand, _ []string) error {
	wait := e.local.Wait
	if e.session.Remote {
		wait = e.hosts.fleet.Wait
	}
	s, err := wait(ctx, e.session, o.states)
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
