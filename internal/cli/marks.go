package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/wire"
)

func markCommands(env *Env) []*cobra.Command {
	return []*cobra.Command{nameCommand(env), hideCommand(env)}
}

// markReport is what `name --json` and `hide --json` print.
type markReport struct {
	Schema int     `json:"schema"`
	ID     string  `json:"id"`
	Name   *string `json:"name"`
	Hidden bool    `json:"hidden"`
}

func nameCommand(env *Env) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "name SESSION [NAME]",
		Short: "Give a session a name of your own, or remove it",
		Long: `Give a session a name of your own. With a blank NAME, or none, remove it.

The name stands in for the title, works as SESSION, and follows the agent through /clear.`,
		Example: `  flocktop name 4242 "login bug"
  flocktop jump "login bug"`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < 1 || len(args) > 2 {
				return usagef("name takes a session and one name; put quotes round a name that has spaces")
			}
			return nil
		},
		ValidArgsFunction: env.completeSession,
		RunE: func(command *cobra.Command, args []string) error {
			name, err := control.TidyName(append(args, "")[1])
			if err != nil {
				return usageError{err}
			}
			return env.mark(command.Context(), args[0], asJSON, func(acting control.Control, s *board.Session) (string, error) {
				was, err := s.Name, acting.Name(command.Context(), *s, name)
				switch s.Name = name; {
				case name == "" && was == "":
					return "has no name", err
				case name == "":
					return `is no longer called "` + was + `"`, err
				}
				return `is now called "` + name + `"`, err
			})
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func hideCommand(env *Env) *cobra.Command {
	var undo, asJSON bool
	command := &cobra.Command{
		Use:   "hide SESSION",
		Short: "Take a session off the board until it does something new",
		Long: `Take a session off the board, and out of the counts, until it does something new.

One that waits at a dialog is never hidden. "list --all" shows the hidden ones.`,
		Args:              oneArgument("a session's id, name, pid or project"),
		ValidArgsFunction: env.completeSession,
		RunE: func(command *cobra.Command, args []string) error {
			return env.mark(command.Context(), args[0], asJSON, func(acting control.Control, s *board.Session) (string, error) {
				err := acting.Hide(*s, !undo)
				if s.Hidden = !undo; undo {
					return "is on the board", err
				}
				return "is hidden until it does something new", err
			})
		},
	}
	command.Flags().BoolVar(&undo, "undo", false, "put it back")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

// mark finds a session, changes it, and reports how it now stands.
func (env *Env) mark(ctx context.Context, which string, asJSON bool, change func(control.Control, *board.Session) (string, error)) error {
	settings, err := env.setup()
	if err != nil {
		return err
	}
	s, err := env.find(ctx, which)
	if err != nil {
		return err
	}
	unnamed := *s
	unnamed.Name = ""
	called := display.Called(&unnamed)
	result, err := change(env.controlOf(s, env.control(settings)), s)
	if err != nil {
		return fmt.Errorf("%s: %w", called, err)
	}
	if !asJSON {
		return env.say(called + " " + result)
	}
	report := markReport{Schema: wire.Schema, ID: s.ID, Hidden: s.Hidden}
	if s.Name != "" {
		report.Name = &s.Name
	}
	return wire.Write(env.Stdout, report, env.Interactive)
}
