package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/display"
)

func interruptCommand(env *Env) *cobra.Command {
	return env.onSession(&cobra.Command{
		Use:   "interrupt SESSION",
		Short: "End a session's turn, as Esc would",
		Args:  oneArgument("a session"),
	}, func(ctx context.Context, e *errand, _ []string) error {
		if err := e.control.Interrupt(ctx, e.session); err != nil {
			return err
		}
		return e.done("interrupted")
	})
}

func stopCommand(env *Env) *cobra.Command {
	var yes bool
	command := env.onSession(&cobra.Command{
		Use:   "stop SESSION",
		Short: "End a session",
		Long: `End a session. Its transcript stays, so the agent can resume it.
On Windows the agent is ended at once, and has no chance to tidy up.

A daemon that other sessions share is never signalled, only asked to stop this
one's work. Codex's then keeps the session, idle and detached, for a minute.`,
		Args: oneArgument("a session"),
	}, func(ctx context.Context, e *errand, _ []string) error {
		if err := e.confirm(yes, "Stop %s, which is %s?", display.Called(&e.session), e.session.State); err != nil {
			return err
		}
		if err := e.control.Stop(ctx, e.session); err != nil {
			return err
		}
		return e.done("stopped")
	})
	command.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask first")
	return command
}
