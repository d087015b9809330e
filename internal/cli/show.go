package cli

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/wire"
)

func showCommand(env *Env) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "show SESSION",
		Short: "Print everything about one session, with the evidence for its state",
		Long: `Print everything about one session, with the evidence for its state and links.

SESSION is an id, a name, a pid, a project, or the start or end of an id. Live sessions
come first.`,
		Args:              oneArgument("a session's id, name, pid or project"),
		ValidArgsFunction: env.completeSession,
		RunE: func(command *cobra.Command, args []string) error {
			s, err := env.find(command.Context(), args[0])
			if err != nil {
				return err
			}
			if asJSON {
				return wire.Write(env.Stdout, wire.FromSession(s), env.Interactive)
			}
			return display.Session(env.Stdout, s, env.display())
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

// find looks among the live sessions, then those that ended recently, then in
// all history, where only an id can be searched for without reading every file.
func (env *Env) find(ctx context.Context, name string) (*board.Session, error) {
	m, _, err := env.open()
	if err != nil {
		return nil, err
	}
	defer m.Close()
	var b *board.Board
	for _, query := range []monitor.Query{
		{},
		{Hasty: true, Ended: recently},
		{Hasty: true, Ended: math.MaxInt64 / 2, Match: func(agent, id string) bool {
			return (&board.Session{ID: agent + ":" + id, Agent: agent}).HasIDPart(name)
		}},
	} {
		if b, err = m.Snapshot(ctx, query); err != nil {
			return nil, err
		}
		if s, err := b.Find(name); !errors.Is(err, board.ErrNoSession) {
			env.remarkProblems(b)
			return s, err
		}
	}
	env.remarkProblems(b)
	return nil, fmt.Errorf("%w: %q; `flocktop list --all` lists them", board.ErrNoSession, name)
}

func (env *Env) completeSession(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	m, _, err := env.open()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	defer m.Close()
	var names []string
	if b, err := m.Snapshot(command.Context(), monitor.Query{Hasty: true}); err == nil && len(args) == 0 {
		for i := range b.Sessions {
			s := &b.Sessions[i]
			names = append(names, fmt.Sprintf("%s\t%s, %s: %s", s.ID, s.State, s.Project, s.Title))
			if s.Name != "" {
				names = append(names, fmt.Sprintf("%s\t%s, %s", s.Name, s.State, s.Project))
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
