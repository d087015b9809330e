package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/store"
	"github.com/flocktop/flocktop/internal/text"
	"github.com/flocktop/flocktop/internal/wire"
)

// sweep is what a collector goes by.
type sweep struct {
	dirs   store.Dirs
	live   *board.Board // the sessions that are alive
	recent *board.Board // those, and the ones that ended after before
	system func() (proc.System, error)
	now    time.Time
	before time.Time // what was last used before this is old
}

// collector lists what one part of flocktop no longer needs. It removes nothing.
type collector func(sweep) ([]store.Garbage, error)

func collectors() []collector {
	return []collector{
		// One line for each part that keeps files.
		oldMarks,
		func(s sweep) ([]store.Garbage, error) { return s.dirs.Unfinished(s.now) },
		hookGarbage,
		oldRuns,
	}
}

func oldMarks(s sweep) ([]store.Garbage, error) {
	found, err := store.MarksIn(s.dirs.State).Garbage(s.before, s.recent.Sessions)
	if len(found) > 0 && len(s.recent.Problems) > 0 { // a session that could not be read may well be alive
		problem := s.recent.Problems[0]
		return nil, fmt.Errorf("names and marks were kept, as the board is not complete: %s: %s", problem.Source, problem.Message)
	}
	return found, err
}

type gcOptions struct {
	dryRun, json bool
	olderThan    string
}

// gcReport is what `gc --json` prints.
type gcReport struct {
	Schema int      `json:"schema"`
	DryRun bool     `json:"dry_run"`
	Items  []gcItem `json:"items"`
}

type gcItem struct {
	Path    string  `json:"path"`
	Reason  string  `json:"reason"`
	Removed bool    `json:"removed"`
	Error   *string `json:"error"`
}

func gcCommand(env *Env) *cobra.Command {
	var o gcOptions
	command := &cobra.Command{
		Use:   "gc",
		Short: "Remove what flocktop keeps and no longer needs",
		Long: `Remove what flocktop keeps and no longer needs, and say why for each.

It touches only flocktop's own state and cache, never an agent's files.`,
		Args: noArguments,
		RunE: func(*cobra.Command, []string) error { return o.run(env) },
	}
	command.Flags().BoolVar(&o.dryRun, "dry-run", false, "only say what would be removed")
	command.Flags().StringVar(&o.olderThan, "older-than", "7d", "keep what was used within this `AGE`: 36h, 7d, 2w")
	command.Flags().BoolVar(&o.json, "json", false, "print JSON")
	return command
}

func (o *gcOptions) run(env *Env) error {
	now := env.Now()
	age, err := parseSince(o.olderThan, now)
	if err != nil || o.olderThan == "" {
		return usagef("--older-than %q is not an age such as 36h, 7d or 2w, or a past date", o.olderThan)
	}
	m, s, err := env.open()
	if err != nil {
		return err
	}
	recent, err := m.Snapshot(env.Context, monitor.Query{Haste: monitor.Hasty, Ended: age})
	m.Close() // it may write the cache, which must not happen after the sweep
	if err != nil {
		return err
	}

	live := recent.Live()
	report := gcReport{Schema: wire.Schema, DryRun: o.dryRun, Items: []gcItem{}}
	var failures []error
	for _, collect := range collectors() {
		found, err := collect(sweep{dirs: s.dirs, live: live, recent: recent, system: env.System, now: now, before: now.Add(-age)})
		failures = append(failures, err)
		for _, garbage := range found {
			item, err := o.discard(garbage)
			report.Items, failures = append(report.Items, item), append(failures, err)
		}
	}
	return errors.Join(append(failures, o.print(env, report))...)
}

func (o *gcOptions) discard(garbage store.Garbage) (gcItem, error) {
	const limit = 1000
	item := gcItem{Path: text.Name(garbage.Path), Reason: text.Line(garbage.Reason, limit)}
	if o.dryRun {
		return item, nil
	}
	err := garbage.Discard()
	if item.Removed = err == nil; err != nil {
		item.Error = new(text.Line(err.Error(), limit))
	}
	return item, err
}

func (o *gcOptions) print(env *Env, report gcReport) error {
	if o.json {
		return wire.Write(env.Stdout, report, env.Interactive)
	}
	if len(report.Items) == 0 {
		env.remark("nothing to remove")
	}
	for _, item := range report.Items {
		verb := "removed"
		switch {
		case o.dryRun:
			verb = "would remove"
		case !item.Removed:
			verb = "could not remove"
		}
		if _, err := fmt.Fprintf(env.Stdout, "%s %s (%s)\n", verb, item.Reason, item.Path); err != nil {
			return err
		}
	}
	return nil
}
