//go:build linux

package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/hook"
	"github.com/flocktop/flocktop/internal/notify"
	"github.com/flocktop/flocktop/internal/sandbox"
)

// In milliseconds: the target, and what a program like bench/baseline takes on a 2.6 GHz Xeon.
const hookLimit, referenceBaseline = 5, 1.35

// hookCost gives `hook` the two events of a tool call, as Claude Code sends them.
func (b *bench) hookCost() ([]result, error) {
	state := filepath.Join(sandbox.Home, "hook-state") // apart, or its session would be on the workload's board
	// With the lock held, as while a board or a watcher runs, no hook starts a watcher.
	sender := notify.New(notify.Options{StateDir: filepath.Join(state, "flocktop"), Getenv: func(string) string { return "" }, Now: time.Now, Command: "bench"})
	if !sender.Claim() {
		return nil, errors.New("cannot take the alerts' lock")
	}
	defer runtime.KeepAlive(sender) // the lock goes with its file

	const payload = `{"session_id":"1e829dc7-41fa-4678-9619-53bafb253828","cwd":"/home/user/api","hook_event_name":%q,` +
		`"tool_name":"Bash","tool_input":{"command":"go test ./..."},"tool_use_id":"toolu_%d","tool_response":{"stdout":%q}}`
	var costs, starts, baselines samples
	for trial := range b.trials {
		_, start, err := b.runOnce("flocktop", "--version")
		if err != nil {
			return nil, err
		}
		starts = append(starts, start)
		for _, event := range [][2]string{{"PreToolUse", ""}, {"PostToolUse", strings.Repeat("ok  \tapi/internal/login\t0.31s\n", 1000)}} {
			_, baseline, err := b.runOnce("baseline")
			if err != nil {
				return nil, err
			}
			baselines = append(baselines, baseline)
			cmd := program("flocktop", "hook", "--provider", "claude")
			cmd.Env = append(cmd.Environ(), "XDG_STATE_HOME="+state)
			cmd.Stdin = strings.NewReader(fmt.Sprintf(payload, event[0], trial, event[1]))
			if output, err := cmd.CombinedOutput(); err != nil || len(output) > 0 {
				return nil, fmt.Errorf("hook printed %q: %w", output, err)
			}
			costs = append(costs, cpuSpent(cmd.ProcessState))
		}
	}
	if err := checkRecorded(hook.FolderIn(filepath.Join(state, "flocktop")), len(costs)); err != nil {
		return nil, err
	}
	return []result{{
		name:   "`hook`, CPU",
		figure: "median; worst " + milliseconds(costs.worst()) + "; `--version` " + milliseconds(starts.median()),
		value:  ratio(costs.median(), time.Millisecond),
		target: target{limit: hookLimit, format: "%.1f ms"},
	}, {
		name:   "The same, against a Go program that does nothing",
		figure: "that takes " + milliseconds(baselines.median()),
		value:  costs.against(baselines),
		target: target{limit: hookLimit / referenceBaseline, format: "%.1f×"},
	}}, nil
}

// checkRecorded guards against a hook that is quick because it gave up: it is silent either way.
func checkRecorded(folder hook.Folder, events int) error {
	paths, _ := filepath.Glob(filepath.Join(folder.Live(), "*"))
	for _, path := range paths {
		if record, _ := hook.Read(path); record != nil && record.Events == events {
			return nil
		}
	}
	return fmt.Errorf("hook did not record all %d events: %s", events, folder.LastRefusal().Why)
}
