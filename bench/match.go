//go:build linux

package main

import (
	"context"
	"fmt"
	"path"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/all"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
	"github.com/flocktop/flocktop/internal/terminal"
)

const (
	matchedProcesses = 2000
	matchedPanes     = 60
)

// matching times, in this process, what a first pass does between reading the process table and the agents' files.
func (b *bench) matching() ([]result, error) {
	system, panes := crowd()
	hosts := terminal.All(func(string) string { return "" })
	hosts[len(hosts)-1] = listed{hosts[len(hosts)-1], panes}
	agents, markers := all.Agents(), []string{}
	for _, a := range agents {
		markers = append(markers, a.Markers()...)
	}
	for _, host := range hosts {
		markers = append(markers, host.Markers()...)
	}

	sieve := agent.NewSieve(agents)
	var times samples
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // or the set-up's garbage would be collected meanwhile
	for range b.trials {
		runtime.GC()
		table := proc.NewTable(system, markers)
		if err := table.Scan(time.Now(), true); err != nil {
			return nil, err
		}
		for _, p := range table.All() { // these stand for the I/O
			_, _, _, _ = p.Args(), p.Exe(), p.Mine(), p.HasEnviron()
			if entry, _ := agent.Entry(p.Args()); p.TTY != "" && path.IsAbs(entry) {
				p.RealPath(entry)
			}
		}
		began := time.Now()
		matched := match(sieve, hosts, table)
		if times = append(times, time.Since(began)); matched != matchedPanes {
			return nil, fmt.Errorf("matched %d sessions to their panes, not %d", matched, matchedPanes)
		}
	}
	return []result{{
		name:   "Matching 2,000 processes to 60 panes, without I/O",
		figure: fmt.Sprintf("median; worst %s; %d agents known", milliseconds(times.worst()), len(agents)),
		value:  ratio(times.median(), time.Millisecond),
		target: target{limit: 1, format: "%.2f ms"},
	}}, nil
}

// match returns how many sessions are in the pane that has their tty.
func match(sieve *agent.Sieve, hosts []terminal.Host, table *proc.Table) (matched int) {
	var sessions []*proc.Process
	for _, members := range sieve.Members(table.All()) {
		for _, member := range members {
			if member.Role == agent.Session {
				sessions = append(sessions, member.Process)
			}
		}
	}
	ctx, now, directory := context.Background(), time.Now(), terminal.NewDirectory(hosts, func() {})
	directory.Track(ctx, now, sessions, 0)
	for _, p := range sessions {
		if pane, ok := directory.Pane(ctx, now, p, time.Minute); ok && pane.TTY == p.TTY {
			matched++
		}
	}
	return matched
}

// listed is tmux, with its listing made beforehand.
type listed struct {
	terminal.Host
	panes []terminal.Pane
}

func (l listed) Panes(context.Context, string) ([]terminal.Pane, error) { return l.panes, nil }

// crowd is a machine with an agent in every pane. A third of its other processes are interpreters, whose scripts must be looked at.
func crowd() (*proctest.System, []terminal.Pane) {
	const modules = "/usr/local/lib/node_modules/"
	system := &proctest.System{}
	start := func(parent int, tty, line string) int {
		args, pid := strings.Fields(line), len(system.Processes)+1
		system.Add(&proctest.Process{
			Stat: proc.Stat{ID: proc.ID{PID: pid, Start: uint64(pid)}, PPID: parent, Name: path.Base(args[0]), TTY: tty},
			Args: args, Exe: path.Join("/usr/bin", args[0]), Env: map[string]string{"TMUX": "/tmp/tmux-1000/default,2,0"},
		})
		return pid
	}
	launches := [][]string{
		{"claude --resume"}, {"node " + modules + "@openai/codex/bin/codex.js", "codex"}, {"claude"}, {"python3 /opt/venv/bin/aider"},
		{"node " + modules + "@google/gemini-cli/bundle/gemini.js", "node --max-old-space-size=8192 " + modules + "@google/gemini-cli/bundle/gemini.js"},
		{"opencode"},
	}
	server := start(start(0, "", "systemd"), "", "tmux")
	var panes []terminal.Pane
	for i := range matchedPanes {
		tty := "/dev/pts/" + strconv.Itoa(i)
		panes = append(panes, terminal.Pane{Terminal: board.Terminal{Kind: "tmux", Pane: "%" + strconv.Itoa(i), TTY: tty}})
		parent := start(server, tty, "zsh")
		for _, line := range launches[i%len(launches)] {
			parent = start(parent, tty, line)
		}
		start(parent, "", "node "+modules+"@playwright/mcp/cli.js --headless")
	}
	others := []string{
		"node /home/user/web/node_modules/.bin/vite", "chrome --type=renderer", "kworker", "python3 -m ipykernel_launcher -f kernel.json",
		"gopls serve", "code --type=utility", "node " + modules + "typescript/lib/tsserver.js --stdio", "pipewire", "containerd-shim -namespace moby",
	}
	for i := 0; len(system.Processes) < matchedProcesses; i++ {
		start(1, "", others[i%len(others)])
	}
	return system, panes
}
