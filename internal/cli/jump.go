package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/wire"
)

func jumpCommands(env *Env) []*cobra.Command {
	var asJSON, here bool
	command := &cobra.Command{
		Use:     "jump [SESSION]",
		Aliases: []string{"focus"},
		Short:   "Go to a session's terminal; by default, that of the longest wait",
		Long: `Go to a session's terminal; by default, that of the longest wait.

Its pane is selected, then each terminal around that, and the window is raised.
A session that no terminal shows is attached: in a new window inside tmux, and
otherwise in this terminal. For another host's, it goes to your ssh login that
shows it, or opens one.`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: env.completeSession,
		RunE: func(command *cobra.Command, args []string) error {
			return runJump(command.Context(), env, args, asJSON, here)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON, and never attach in this terminal")
	command.Flags().BoolVar(&here, control.HereFlag, false, "attach it in this terminal, even if another shows it")
	command.MarkFlagsMutuallyExclusive("json", control.HereFlag)
	return []*cobra.Command{command}
}

func runJump(ctx context.Context, env *Env, args []string, asJSON, here bool) error {
	settings, err := env.setup()
	if err != nil {
		return err
	}
	env.Attended = env.Attended && !asJSON // so that no control attaches here
	s, err := destination(ctx, env, args)
	if err != nil {
		return err
	}
	local := env.control(settings)
	jump := env.controlOf(s, local).Jump
	if here && !s.Remote {
		jump = local.AttachHere
	}
	arrival, err := jump(ctx, *s)
	env.hosts.leave()
	switch {
	case err != nil:
		return err
	case asJSON:
		return wire.Write(env.Stdout, wire.Jump{Schema: wire.Schema, Session: s.ID, Exact: !arrival.Approximate, Message: arrival.Message}, env.Interactive)
	case arrival.Attach != nil:
		arrival.Attach.Stdin, arrival.Attach.Stdout, arrival.Attach.Stderr = env.Stdin, env.Stdout, env.Stderr
		if err := arrival.Attach.Run(); err != nil {
			return fmt.Errorf("%s: %w", arrival.Attach.Args[0], err)
		}
		return nil
	}
	return env.say(arrival.Message)
}

// destination is the session named, or else the longest wait.
func destination(ctx context.Context, env *Env, args []string) (*board.Session, error) {
	if len(args) > 0 {
		return env.findQuickly(ctx, args[0])
	}
	b, err := env.survey(ctx, monitor.Query{Haste: monitor.Hasty})
	if err != nil {
		return nil, err
	}
	for i := range b.Sessions { // they are in that order
		if s := &b.Sessions[i]; s.NeedsUser() {
			return s, nil
		}
	}
	env.remarkProblems(b)
	return nil, errors.New("no session is waiting")
}
