package cli

import (
	"bufio"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/control"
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
		if err := e.confirm(yes, "Stop %s, which is %s?", e.called(), e.session.State); err != nil {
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

// confirm asks before something that cannot be undone, unless --yes was given.
func (env *Env) confirm(yes bool, format string, args ...any) error {
	if yes {
		return nil
	}
	if !env.Attended {
		return &control.RefusedError{Reason: "this needs --yes, or a terminal in which to confirm it"}
	}
	fmt.Fprint(env.Stderr, env.legible(fmt.Sprintf(format+" [y/N] ", args...)))
	reply, _ := bufio.NewReader(env.Stdin).ReadString('\n')
	if reply = strings.ToLower(strings.TrimSpace(reply)); reply != "y" && reply != "yes" {
		return &control.RefusedError{Reason: "it was not confirmed"}
	}
	return nil
}
