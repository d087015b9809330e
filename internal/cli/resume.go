package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/text"
	"github.com/flocktop/flocktop/internal/wire"
)

type resumeOptions struct{ print, json bool }

func resumeCommand(env *Env) *cobra.Command {
	var o resumeOptions
	command := &cobra.Command{
		Use:   "resume SESSION",
		Short: "Bring a session back in this terminal, in its own folder and home",
		Long: `Bring a session of any age back in this terminal, in its own folder and home.
The agent takes flocktop's place. A session that is still running is jumped to.

One that ended over 24 hours ago is found only by its id, as search and digest
print it.`,
		Example: `  flocktop resume 3f9a12c4
  flocktop resume api --print`,
		Args:              oneArgument("a session's id, name or project"),
		ValidArgsFunction: env.completeSession,
		RunE:              func(command *cobra.Command, args []string) error { return o.run(command.Context(), env, args[0]) },
	}
	command.Flags().BoolVar(&o.print, "print", false, "print the shell line, and run nothing")
	command.Flags().BoolVar(&o.json, "json", false, "print the command as JSON, and run nothing")
	return command
}

func (o *resumeOptions) run(ctx context.Context, env *Env, name string) error {
	s, err := env.find(ctx, name)
	if err != nil {
		return err
	}
	if o.print || o.json {
		return o.describe(env, s)
	}
	settings, err := env.setup()
	if err != nil {
		return err
	}
	resume := env.control(settings).ResumeHere
	if s.Remote {
		resume = env.hosts.fleet.Resume
	}
	arrival, err := resume(ctx, *s)
	switch {
	case err != nil:
		return err
	case arrival.Attach != nil:
		env.hosts.leave()
		if err := env.Become(arrival.Attach); err != nil {
			return fmt.Errorf("%s: %w", arrival.Attach.Args[0], err)
		}
		return nil
	}
	return env.say(arrival.Message)
}

func (o *resumeOptions) describe(env *Env, s *board.Session) error {
	if err := control.Resumable(s); err != nil {
		return err
	}
	if s.Remote { // whoever asks may run it, and the host's own command is not ours to run
		s = new(*s)
		s.Resume = &board.Command{Args: []string{"flocktop", "resume", s.ID}}
		for _, host := range env.hosts.named {
			s.Resume.Args = append(s.Resume.Args, "--host", host)
		}
	}
	if o.json {
		return wire.Write(env.Stdout, wire.FromResume(s), env.Interactive)
	}
	if s.State != board.Ended {
		env.remark("it is still running; `flocktop jump` goes there")
	}
	line := s.Resume.ShellLine()
	if env.Interactive { // a shell needs the very bytes
		line = text.Name(line)
	}
	_, err := fmt.Fprintln(env.Stdout, line)
	return err
}
