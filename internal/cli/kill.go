package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/text"
	"github.com/flocktop/flocktop/internal/wire"
)

type killOptions struct {
	all, certain, child, yes, dryRun, json bool
}

// killReport is what `kill --json` prints.
type killReport struct {
	Schema     int            `json:"schema"`
	DryRun     bool           `json:"dry_run"`
	Planned    []wire.Process `json:"planned"`
	Exited     []wire.Process `json:"exited"`
	Survived   []wire.Process `json:"survived"`
	Spared     []sparedReport `json:"spared"`
	FreedBytes int64          `json:"freed_bytes"`
	FreedPorts []int          `json:"freed_ports"`
}

type sparedReport struct {
	PID     int    `json:"pid"`
	Command string `json:"command"`
	Why     string `json:"why"`
	Host    string `json:"host,omitzero"`
}

func killCommand(env *Env) *cobra.Command {
	var o killOptions
	command := &cobra.Command{
		Use:   "kill [HOST/]PID... | --all",
		Short: "End leftovers",
		Long: `End leftovers, each with all that is below it: TERM first, and KILL after a grace period.
Windows has no TERM, so there they are ended at once.

It needs --yes or a confirmation. The exit code is 1 if anything survives, and 3
for a pid that is not a leftover. PID@START, with the "start" that JSON gives,
can never name a later process with the same pid.

A pid with no host, and --all, are this machine's unless --host names another.`,
		Example: `  flocktop kill --all --dry-run
  flocktop kill 3100 --yes
  flocktop kill gpu-box/3100
  flocktop kill --child 4300      # a stuck dev server of a live session`,
		RunE: func(command *cobra.Command, args []string) error { return o.run(command.Context(), env, args) },
	}
	flags := command.Flags()
	flags.BoolVar(&o.all, "all", false, "end all the certain leftovers")
	flags.BoolVar(&o.certain, "if-certain", false, "spare those of the pids that are not certain")
	flags.BoolVar(&o.child, "child", false, "the pids are processes that live sessions started")
	flags.BoolVarP(&o.yes, "yes", "y", false, "do not ask first")
	flags.BoolVar(&o.dryRun, "dry-run", false, "only say what would be ended")
	flags.BoolVar(&o.json, "json", false, "print JSON")
	return command
}

func (o *killOptions) run(ctx context.Context, env *Env, args []string) error {
	chosen, err := parseProcesses(args)
	switch {
	case err != nil:
		return err
	case o.all == (len(chosen) > 0), o.child && (o.all || o.certain):
		return usagef("kill takes pids, or --child and pids, or --all")
	}
	b, acting, err := env.surveyFor(ctx, chosen)
	if err != nil {
		return err
	}
	env.remarkProblems(b)
	victims, planned, err := o.choose(b, chosen)
	if err != nil {
		return err
	}
	var killed control.Killed
	switch {
	case len(victims) == 0:
		env.remark("no certain leftovers")
	case o.dryRun && !o.json:
		return display.Trees(env.Stdout, planned, env.display())
	case !o.dryRun:
		if err := o.confirm(env, planned); err != nil {
			return err
		}
		// Ctrl-C stops it short of KILL, and what has happened by then is still reported.
		ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
		if killed, err = acting.Kill(ctx, victims); errors.Is(err, context.Canceled) {
			err = errors.New("the kill was interrupted")
		}
	}
	if printErr := o.report(env, planned, &killed); err != nil || printErr != nil {
		return errors.Join(err, printErr)
	}
	if len(killed.Survived)+len(killed.Spared) > 0 {
		return errReported
	}
	return nil
}

// choose returns the victims, and all the processes that go with them.
func (o *killOptions) choose(b *board.Board, chosen []chosenProcess) (victims []control.Victim, planned []board.Process, err error) {
	if o.all {
		for _, victim := range control.CertainVictims(b) {
			chosen = append(chosen, chosenProcess{victim.Process})
		}
	}
	find := control.LeftoverVictim
	if o.child {
		find = control.ChildVictim
	}
	for _, c := range chosen {
		victim, tree, err := find(b.On(c.Remote), c.PID)
		if err != nil && c.Remote != "" {
			return nil, nil, fmt.Errorf("%s: %w", c.Remote, err)
		}
		if err != nil {
			return nil, nil, err
		}
		if !c.is(&victim.Process) {
			return nil, nil, &control.RefusedError{Reason: fmt.Sprintf("pid %s is another process now", c.Ref())}
		}
		victim.Certain = o.all || o.certain
		victims = append(victims, victim)
		planned = append(slices.DeleteFunc(planned, func(p board.Process) bool { return p.Remote == c.Remote && board.Subtree(tree, p.PID) != nil }), tree...)
	}
	return victims, planned, nil
}

func (o *killOptions) confirm(env *Env, planned []board.Process) error {
	if !o.yes && env.Attended {
		options := env.display()
		options.Color = false // stderr may be another place than stdout
		if err := display.Trees(env.Stderr, planned, options); err != nil {
			return err
		}
	}
	return env.confirm(o.yes, "End %s?", text.Count(len(planned), "process"))
}

func (o *killOptions) report(env *Env, planned []board.Process, killed *control.Killed) error {
	freed, spared := killed.Freed(), []sparedReport{}
	for _, p := range killed.Spared {
		env.remark("spared %s (%s): %s", p.Ref(), p.Command, p.Why)
		spared = append(spared, sparedReport{p.PID, p.Command, p.Why, p.Remote})
	}
	for _, p := range killed.Survived {
		env.remark("%s (%s) is still running", p.Ref(), p.Command)
	}
	if o.json {
		return wire.Write(env.Stdout, killReport{
			Schema: wire.Schema, DryRun: o.dryRun, Planned: wire.FromProcesses(planned), Exited: wire.FromProcesses(killed.Exited),
			Survived: wire.FromProcesses(killed.Survived), Spared: spared, FreedBytes: freed.RSSBytes, FreedPorts: append([]int{}, freed.Ports...),
		}, env.Interactive)
	}
	if len(planned) == 0 {
		return nil
	}
	return env.say(lang.N(freed.Processes, "ended {0} process, which held {1}", "ended {0} processes, which held {1}", display.Held(freed)))
}
