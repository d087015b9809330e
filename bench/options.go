//go:build linux

package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/sandbox"
)

const usage = `Usage:
  go run ./bench [flags]                measure flocktop
  go run ./bench [flags] -- COMMAND...  run a command in the workload instead, with flocktop on its PATH

Flags:
`

type options struct {
	measures []measure
	duration time.Duration
	soak     time.Duration
	trials   int
	hosts    int
	seed     uint64
	binary   string
	writing  bool
	large    bool
	command  []string
}

func parseOptions(args []string) (options, error) {
	opts := options{measures: allMeasures()}
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.Usage = func() {
		fmt.Fprint(flags.Output(), usage)
		flags.PrintDefaults()
	}
	flags.Func("only", "take only these `measures`, of "+measureNames(), func(list string) (err error) {
		if slices.Contains(strings.Split(list, ","), "growth") && !sandbox.Inside() {
			list += "," + scaled
		}
		opts.measures, err = chooseMeasures(list)
		return err
	})
	flags.DurationVar(&opts.duration, "duration", time.Minute, "how long the live board runs beside htop; a multiple of 30s has its share of every periodic cost")
	flags.DurationVar(&opts.soak, "soak", 0, "instead, have sessions start and die for this long, and see that nothing grows")
	flags.IntVar(&opts.trials, "trials", 21, "how often each of the other measures is repeated")
	flags.IntVar(&opts.hosts, "hosts", 200, "how many hosts the fleet has")
	flags.Uint64Var(&opts.seed, "seed", 1, "decides the workload's text, sizes and tokens")
	flags.StringVar(&opts.binary, "binary", "", "measure this `file` instead of building flocktop")
	flags.BoolVar(&opts.large, "large", false, "use the large workload, as growth, keys and pages always do")
	flags.BoolVar(&opts.writing, "writing", false, "keep four agents writing while COMMAND runs")
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return opts, err
	} else if err != nil {
		return opts, errUsage
	}
	if opts.soak > 0 {
		opts.soak, opts.measures = max(opts.soak, shortestSoak), []measure{{"soak", "", (*bench).soakRun}}
	}
	if flags.NArg() > 0 {
		opts.command, opts.measures = flags.Args(), nil
	}
	if opts.trials < 1 || opts.hosts < 1 || opts.duration < shortestDuration {
		fmt.Fprintf(flags.Output(), "-trials and -hosts must be at least 1, and -duration at least %v\n", shortestDuration)
		return opts, errUsage
	}
	return opts, nil
}

func chooseMeasures(list string) ([]measure, error) {
	all := allMeasures()
	var chosen []measure
	names := strings.Split(list, ",")
	for _, name := range names {
		if !slices.ContainsFunc(all, func(m measure) bool { return m.name == name }) {
			return nil, fmt.Errorf("%q is not one of %s", name, measureNames())
		}
	}
	for _, m := range all {
		if slices.Contains(names, m.name) {
			chosen = append(chosen, m)
		}
	}
	return chosen, nil
}

// runs returns the arguments of each sandbox that is needed, as one holds one workload.
func (o options) runs(args []string) (runs [][]string) {
	if o.large || o.soak > 0 || o.command != nil {
		return [][]string{args}
	}
	var usual, large []measure
	for _, m := range o.measures {
		if slices.ContainsFunc(largeMeasures(), func(l measure) bool { return l.name == m.name }) {
			large = append(large, m)
		} else {
			usual = append(usual, m)
		}
	}
	if usual != nil {
		runs = append(runs, slices.Concat(args, []string{"-only", namesOf(usual)}))
	}
	if large != nil {
		runs = append(runs, slices.Concat(args, []string{"-large", "-only", namesOf(large)}))
	}
	return runs
}

func measureNames() string { return namesOf(allMeasures()) }

func namesOf(measures []measure) string {
	var names []string
	for _, m := range measures {
		names = append(names, m.name)
	}
	return strings.Join(names, ",")
}

// programs lists what must be installed.
func (o options) programs() []string {
	programs := []string{"tmux", "bash"}
	for _, m := range o.measures {
		if m.peer != "" && !slices.Contains(programs, m.peer) {
			programs = append(programs, m.peer)
		}
	}
	return programs
}
