//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"time"

	"github.com/flocktop/flocktop/bench/workload"
	"github.com/flocktop/flocktop/internal/sandbox"
)

// bench is what every measure works with.
type bench struct {
	options
	load *workload.Workload
}

// measure is one experiment, which gives one or more rows of the table.
type measure struct {
	name string
	peer string // the program that flocktop is compared with, if any
	take func(*bench) ([]result, error)
}

func allMeasures() []measure { return append(usualMeasures(), largeMeasures()...) }

// largeMeasures are always taken on the large workload.
func largeMeasures() []measure {
	return []measure{{"growth", "", (*bench).growth}, {"keys", "", (*bench).keys}, {"pages", "", (*bench).pages}}
}

func usualMeasures() []measure {
	return []measure{
		{"list", "ps", (*bench).warmList},
		{"cold", "ps", (*bench).coldList},
		{"oneline", "ps", (*bench).oneline},
		{"board", "htop", (*bench).liveBoard},
		{"idle", "htop", (*bench).idleWatch},
		{"match", "", (*bench).matching},
		{"show", "", (*bench).showLargest},
		{"hook", "", (*bench).hookCost},
		{"statusline", "", (*bench).statusLineCost},
		{"usage", ccusage, (*bench).usageCost},
		{"usage-memory", "", (*bench).usageMemory},
		{"file", "", (*bench).fileLatency},
		{"title", "", (*bench).titleLatency},
		{"socket", "", (*bench).socketLatency},
		{"fleet", natsServer, (*bench).fleet},
	}
}

// settling lets the workload's processes age. flocktop reads a new process again and again, as it may still exec.
const settling = 6 * time.Second

func runInside(opts options) error {
	progress("building the workload")
	shape := workload.Usual()
	if opts.large {
		shape = workload.Large()
	}
	load, err := workload.Build(shape, opts.seed)
	if err != nil {
		return err
	}
	debug.FreeOSMemory() // now, rather than in the background of a measure
	progress("%v", load)
	b := &bench{options: opts, load: load}
	if opts.command != nil {
		return b.runCommand()
	}
	if err := b.checkList(); err != nil {
		return err
	}
	time.Sleep(settling)
	progress("list --json agrees with the workload")
	return b.measureAll()
}

// measureAll prints whatever could be measured, even if something could not.
func (b *bench) measureAll() error {
	var results []result
	var failures []error
	for _, m := range b.measures {
		progress("measuring: %s", m.name)
		rows, err := m.take(b)
		if err == nil {
			err = b.checkList()
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", m.name, err))
			continue
		}
		results = append(results, rows...)
	}
	if !b.large {
		failures = append(failures, saveCosts(results))
	}
	return errors.Join(append(failures, report(os.Stdout, results))...)
}

func (b *bench) runCommand() error {
	cmd := program(b.command...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if !b.writing {
		return passOnExitCode(cmd.Run())
	}
	stopWriting := b.load.StartWriting()
	err := cmd.Run()
	if err := stopWriting(); err != nil {
		return err
	}
	return passOnExitCode(err)
}

func program(argv ...string) *exec.Cmd {
	return sandbox.Exec(context.Background(), argv[0], argv[1:]...)
}

func progress(format string, values ...any) { fmt.Fprintf(os.Stderr, format+"\n", values...) }
