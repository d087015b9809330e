package cli

import (
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/agent/all"
	"github.com/flocktop/flocktop/internal/control"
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
			return control.KeepRun(ctx, runs.Dir(args[0]), system, all.Agents(), env.Now)
		},
	}
}

func oldRuns(s sweep) ([]store.Garbage, error) {
	system, err := s.system()
	if err != nil {
		return nil, err
	}
	return runs.Garbage(s.dirs.State, s.before, proc.NewTable(system, nil).Alive)
}
