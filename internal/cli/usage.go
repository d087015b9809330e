package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/all"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/fleet"
	"github.com/flocktop/flocktop/internal/fleet/stream"
	"github.com/flocktop/flocktop/internal/hook"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/lean"
	"github.com/flocktop/flocktop/internal/when"
	"github.com/flocktop/flocktop/internal/wire"
)

type usageOptions struct {
	by, since, until string
	agents           []string
	csv, json        bool
}

func groupingNames() (names []string) {
	for _, by := range board.Groupings() {
		names = append(names, string(by))
	}
	return names
}

// accountantNames returns the agents whose usage is recorded.
func accountantNames() (names []string) {
	for _, a := range all.Agents() {
		if _, ok := a.(agent.Accountant); ok {
			names = append(names, a.Name())
		}
	}
	return names
}

func usageCommand(env *Env) *cobra.Command {
	var o usageOptions
	command := &cobra.Command{
		Use:   "usage",
		Short: "Print tokens and cost, by day, model, project or session",
		Long: `Print the tokens that the agents have used, and their cost at API prices. On a
subscription that is an API equivalent, not what you pay.

What is counted once stays counted, even after an agent deletes the transcript.`,
		Example: `  flocktop usage --since 7d
  flocktop usage --by project --since 2026-11 --until 2026-11
  flocktop usage --by session --agent codex --csv > sessions.csv`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error { return o.run(command.Context(), env) },
	}
	flags := command.Flags()
	flags.StringVar(&o.by, "by", string(board.ByDay), "a row for each `KEY`: "+strings.Join(groupingNames(), ", "))
	flags.StringVar(&o.since, "since", "", "begin at `WHEN`: "+when.Examples)
	flags.StringVar(&o.until, "until", "", "end with `WHEN`, which is included")
	flags.StringSliceVar(&o.agents, "agent", nil, "only the usage of this `AGENT`")
	flags.BoolVar(&o.csv, "csv", false, "print CSV")
	flags.BoolVar(&o.json, "json", false, "print JSON")
	completeFlag(command, "by", groupingNames())
	_ = command.RegisterFlagCompletionFunc("agent", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return accountantNames(), cobra.ShellCompDirectiveNoFileComp
	})
	return command
}

func (o *usageOptions) query(now time.Time) (query board.UsageQuery, err error) {
	if o.csv && o.json {
		return query, usagef("--csv and --json ask for different things")
	}
	by := []string{o.by}
	if err := checkValues("by", by, groupingNames()); err != nil {
		return query, err
	}
	for i, name := range o.agents {
		o.agents[i] = hook.AgentNamed(name, all.Agents())
	}
	if err := checkValues("agent", o.agents, accountantNames()); err != nil {
		return query, err
	}
	query.By, query.Agents = board.Grouping(by[0]), o.agents
	query.Since, query.Until, err = period(o.since, o.until, now)
	return query, err
}

func (o *usageOptions) run(ctx context.Context, env *Env) error {
	query, err := o.query(env.Now())
	if err != nil {
		return err
	}
	s, err := env.setup()
	if err != nil {
		return err
	}
	lean.ForTheLedger()
	report, err := env.readUsage(ctx, s, query)
	if err != nil {
		return err
	}
	switch {
	case o.json:
		return wire.WriteUsage(env.Stdout, report, env.Interactive)
	case o.csv:
		err = wire.WriteUsageCSV(env.Stdout, report)
	case len(report.Rows) > 0:
		err = display.UsageTable(env.Stdout, report, env.display())
	case o.since != "" || o.until != "" || len(o.agents) > 0:
		env.remark("%s", lang.T("no usage matches {0}", display.UsagePeriod(query, env.Now().Location())))
	default:
		env.remark("no usage is recorded; `flocktop doctor` says where it looked")
	}
	if err == nil && !o.csv {
		err = display.Limits(env.Stdout, report.Limits, env.display())
	}
	for _, problem := range report.Problems {
		env.remark("%s", problem)
	}
	return err
}

// readUsage shows the progress of a long read, and lets it be interrupted.
func (env *Env) readUsage(ctx context.Context, s setup, query board.UsageQuery) (*board.UsageReport, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends it at once
	const eraseLine = "\r\x1b[K"
	due, shown := env.Now().Add(time.Second), false
	progress := func(read, total int64) {
		if now := env.Now(); env.RemarksWidth > 0 && env.Getenv("TERM") != "dumb" && now.After(due) {
			options := display.Options{Width: env.RemarksWidth - 1, Color: env.Getenv("NO_COLOR") == "", Theme: env.style.theme}
			fmt.Fprint(env.Stderr, eraseLine, display.ReadingProgress(read, total, options))
			due, shown = now.Add(100*time.Millisecond), true
		}
	}
	report, err := env.usageOfHosts(ctx, s, query, func(ctx context.Context, query board.UsageQuery) (*board.UsageReport, error) {
		return env.control(s).Usage(ctx, query, progress)
	})
	if shown {
		fmt.Fprint(env.Stderr, eraseLine)
	}
	if errors.Is(err, context.Canceled) {
		return nil, errors.New("interrupted; the next run goes on from here")
	}
	return report, err
}

// usageOfHosts adds the other hosts' usage and limits to what own reads.
func (env *Env) usageOfHosts(ctx context.Context, s setup, query board.UsageQuery, own fleet.UsageReader) (*board.UsageReport, error) {
	f, err := env.connect(s, env.control(s), stream.Want{}, env.hosts.named)
	if err != nil {
		return nil, err
	}
	if f == nil {
		return own(ctx, query)
	}
	report, err := f.UsageWith(ctx, query, own)
	if err != nil {
		return nil, err
	}
	f.Offer(new(board.Board))
	for _, l := range f.Board().Limits {
		if len(query.Agents) == 0 || slices.Contains(query.Agents, l.Agent) {
			report.Limits = append(report.Limits, l)
		}
	}
	return report, nil
}

// spendingCommand is what a live board runs to have the ledger updated.
func spendingCommand(env *Env) *cobra.Command {
	return &cobra.Command{
		Use: control.SpendingVerb, Hidden: true, Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			s, err := env.setup()
			if err != nil {
				return err
			}
			lean.ForTheLedger()
			if len(args) == 1 {
				return env.control(s).ServeUsageReport(command.Context(), args[0], env.Stdout)
			}
			return env.control(s).ServeSpending(command.Context(), board.Zone{}, env.Stdout)
		},
	}
}
