package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/wire"
)

func jumpCommands(env *Env) []*cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "jump [SESSION]",
		Aliases: []string{"focus"},
		Short:   "Go to a session's terminal; by default, that of the longest wait",
		Long: `Go to a session's terminal; by default, that of the longest wait.

Its pane is selected, then each terminal around that, and the window is raised.
A session that no terminal shows is attached: in a new window inside tmux, and
otherwise in this terminal.`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: env.completeSession,
		RunE: func(command *cobra.Command, args []string) error {
			return runJump(command.Context(), env, args, asJSON)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON, and never attach in this terminal")
	return []*cobra.Command{command}
}

func runJump(ctx context.Context, env *Env, args []string, asJSON bool) error {
	m, settings, err := env.open()
	if err != nil {
		return err
	}
	b, err := m.Snapshot(ctx, monitor.Query{Hasty: true})
	m.Close()
	if err != nil {
		return err
	}
	s, err := destination(ctx, env, b, args)
	if err != nil {
		return err
	}
	local := env.control(settings)
	local.OwnTerminal = local.OwnTerminal && !asJSON
	arrival, err := local.Jump(ctx, *s)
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
	_, err = fmt.Fprintln(env.Stdout, env.legible(arrival.Message))
	return err
}

// destination is the session named, or else the longest wait.
func destination(ctx context.Context, env *Env, b *board.Board, args []string) (*board.Session, error) {
	if len(args) > 0 {
		if s, err := b.Find(args[0]); !errors.Is(err, board.ErrNoSession) {
			return s, err
		}
		return env.find(ctx, args[0]) // to tell an ended session from a mistake
	}
	for i := range b.Sessions { // they are in that order
		if s := &b.Sessions[i]; s.State == board.Waiting && !s.Hidden {
			return s, nil
		}
	}
	return nil, errors.New("no session is waiting")
}
