package cli

import (
	"context"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/agent/all"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/notify"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/runs"
	"github.com/flocktop/flocktop/internal/store"
)

func takeOverCommand(env *Env) *cobra.Command {
	return &cobra.Command{
		Use: control.TakeOverVerb + " SOCKET", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return control.TakeOver(command.Context(), args[0], env.Become)
		},
	}
}

func keepRunCommand(env *Env) *cobra.Command {
	return &cobra.Command{
		Use: runs.KeepVerb + " FOLDER", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			ctx, stop := signal.NotifyContext(command.Context(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
			defer stop()
			system, err := env.System()
			if err != nil {
				return err
			}
			run := runs.Dir(args[0])
			if err := control.KeepRun(ctx, run, system, all.Agents(), env.Now); err != nil || ctx.Err() != nil {
				return err
			}
			return env.announceRun(ctx, run.ID())
		},
	}
}

// announceRun sends the alert, if any, for a run that has just ended.
func (env *Env) announceRun(ctx context.Context, id string) error {
	m, s, err := env.open()
	if err != nil {
		return err
	}
	b, err := m.Snapshot(ctx, monitor.Query{Haste: monitor.SessionsOnly, Ended: recently, Match: func(_, own string) bool { return own == id }})
	m.Close()
	if err != nil {
		return err
	}
	for i := range b.Sessions {
		if session := &b.Sessions[i]; session.Run != nil && session.Run.ID == id {
			options := notify.Options{StateDir: s.dirs.State, Settings: s.config.Notify, Page: s.config.Web.URL, Getenv: env.Getenv, Now: env.Now}
			notify.AnnounceRun(ctx, options, session)
		}
	}
	return nil
}

func oldRuns(s sweep) ([]store.Garbage, error) {
	system, err := s.system()
	if err != nil {
		return nil, err
	}
	return runs.Garbage(s.dirs.State, s.before, proc.NewTable(system, nil).Alive)
}
