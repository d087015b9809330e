//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/flocktop/flocktop/internal/sandbox"
)

// tmuxAftermath lets the tmux server finish with a client that has left.
const tmuxAftermath = 10 * time.Millisecond

func (b *bench) warmList() ([]result, error) {
	return b.listAgainstPS("`list --json`, CPU", 1, func() error { return nil })
}

func (b *bench) coldList() ([]result, error) {
	return b.listAgainstPS("`list --json` with no cache, CPU", 5, func() error {
		return os.RemoveAll(filepath.Join(sandbox.Home, ".cache", "flocktop"))
	})
}

// listAgainstPS runs the two in turn, so that a change in the machine's speed meets both.
func (b *bench) listAgainstPS(name string, limit float64, prepare func() error) ([]result, error) {
	var ours, theirs samples
	for range b.trials {
		if err := prepare(); err != nil {
			return nil, err
		}
		list, err := b.checkedList()
		if err != nil {
			return nil, err
		}
		ps, err := b.runPS()
		if err != nil {
			return nil, err
		}
		ours, theirs = append(ours, list), append(theirs, ps)
	}
	return []result{{
		name:   name,
		figure: fmt.Sprintf("%s; ps %s", milliseconds(ours.median()), milliseconds(theirs.median())),
		value:  ours.against(theirs),
		cost:   ours.median(),
		target: target{limit: limit, format: "%.2f×"},
	}}, nil
}

func (b *bench) runPS() (time.Duration, error) {
	_, cpu, err := b.runOnce("ps", "-eo", "pid,ppid,tty,rss,args")
	return cpu, err
}

func (b *bench) checkList() error {
	_, err := b.checkedList()
	return err
}

// checkedList returns the CPU time of one `list --json`, provided that its answer is right.
func (b *bench) checkedList() (time.Duration, error) {
	output, cpu, err := b.runOnce("flocktop", "list", "--json")
	if err != nil {
		return 0, err
	}
	return cpu, b.load.Truth().Check(output)
}

// runOnce returns a command's output and CPU time. The tmux server is otherwise idle, so its time is the command's too.
func (b *bench) runOnce(argv ...string) ([]byte, time.Duration, error) {
	before, err := cpuClock(b.load.TmuxPID)
	if err != nil {
		return nil, 0, err
	}
	var remarks bytes.Buffer
	cmd := program(argv...)
	cmd.Stderr = &remarks
	output, err := cmd.Output()
	if err != nil {
		return nil, 0, fmt.Errorf("%v: %w\n%s", argv, err, &remarks)
	}
	time.Sleep(tmuxAftermath)
	after, err := cpuClock(b.load.TmuxPID)
	return output, cpuSpent(cmd.ProcessState) + after - before, err
}
