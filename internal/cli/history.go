package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/when"
	"github.com/flocktop/flocktop/internal/wire"
)

func historyCommands(env *Env) []*cobra.Command {
	return []*cobra.Command{digestCommand(env), statsCommand(env), searchCommand(env), resumeCommand(env)}
}

func statsCommand(env *Env) *cobra.Command {
	const usualDays = 7
	var (
		since, until string
		asJSON       bool
	)
	command := &cobra.Command{
		Use:   "stats",
		Short: "Print how long agents waited for you, by project",
		Long: `Print how long agents waited for you, by project; by default, in the last 7 days.

Waits are recorded while the board or a watcher runs, and only that time counts.
With hooks installed, a watcher runs whenever an agent does.`,
		Example: `  flocktop stats --since today
  flocktop stats --since 2026-12 --until 2026-12 --json`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			now := env.Now()
			from, to, err := pastPeriod(since, until, now)
			if err != nil {
				return err
			}
			if since == "" {
				if to.IsZero() || to.After(now) {
					to = now
				}
				from = to.AddDate(0, 0, -usualDays)
			}
			if !to.Before(now) {
				to = time.Time{} // so that the waits of this moment count as open
			}
			s, err := env.setup()
			if err != nil {
				return err
			}
			stats, err := env.control(s).Stats(command.Context(), from, to)
			if err != nil {
				return err
			}
			if asJSON {
				return wire.Write(env.Stdout, wire.FromWaitStats(&stats), env.Interactive)
			}
			err = display.WaitStats(env.Stdout, &stats, env.display())
			if env.remarkProblems(&board.Board{Problems: stats.Problems}); stats.Observed == 0 {
				env.remark("waits are recorded while the board or `flocktop watch` runs; after `flocktop hooks install`, a watcher starts by itself")
			}
			return err
		},
	}
	command.Flags().StringVar(&since, "since", "", "begin at `WHEN`: "+when.Examples)
	command.Flags().StringVar(&until, "until", "", "end with `WHEN`")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func digestCommand(env *Env) *cobra.Command {
	var (
		since  string
		asJSON bool
	)
	command := &cobra.Command{
		Use:   "digest",
		Short: "Print what finished, failed and still waits",
		Long: `Print what finished, failed and still waits: each session once, by its last turn.
It reads the agents' own records, so flocktop need not have been running.`,
		Example: `  flocktop digest --since 2h
  flocktop digest --since friday --json`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			if since == "" {
				return usagef("--since needs a time, such as %s", when.Examples)
			}
			from, _, err := pastPeriod(since, "", env.Now())
			if err != nil {
				return err
			}
			s, err := env.setup()
			if err != nil {
				return err
			}
			digest, err := env.control(s).Digest(command.Context(), from)
			if err != nil {
				return err
			}
			if asJSON {
				return wire.Write(env.Stdout, wire.FromDigest(&digest), env.Interactive)
			}
			defer env.remarkProblems(&board.Board{Problems: digest.Problems})
			return display.Digest(env.Stdout, &digest, env.display())
		},
	}
	command.Flags().StringVar(&since, "since", "24h", "begin at `WHEN`: "+when.Examples)
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}
