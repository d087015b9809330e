// Package agenttest is a made-up computer on which to test an agent's reader
// through the monitor, and a loader for recordings of real agents.
//
//	r := agenttest.Load(t, "testdata/permission")
//	s := r.Verify(agenttest.Want{Standing: "waiting/permission", Prompt: "Bash: make", Link: board.Exact})
//	agenttest.Equal(t, "tokens", agenttest.Counts(s.Usage), agenttest.Sum(r.Truth.Served...))
//
// It uses every agent in agent/all, so a test that imports it is in a _test package.
package agenttest

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent/all"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
	"github.com/flocktop/flocktop/internal/store"
	"github.com/flocktop/flocktop/internal/terminal"
)

// Machine is a scratch home, a process table, a terminal and a clock. Files are named from the home, with forward slashes.
type Machine struct {
	Home     string
	System   *proctest.System
	Terminal *Terminal
	Now      time.Time
	Homes    map[string][]string // further home folders, by agent

	t testing.TB
}

// New returns an empty machine.
func New(t testing.TB, now time.Time) *Machine {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	return &Machine{t: t, Home: home, System: &proctest.System{}, Terminal: &Terminal{}, Now: now}
}

// Path is where a file lies.
func (m *Machine) Path(name string) string { return filepath.Join(m.Home, filepath.FromSlash(name)) }

// Read returns what a file holds.
func (m *Machine) Read(name string) string {
	m.t.Helper()
	content, err := os.ReadFile(m.Path(name))
	check(m.t, err)
	return string(content)
}

// Write makes a file, dated now.
func (m *Machine) Write(name, content string) {
	m.t.Helper()
	check(m.t, os.MkdirAll(filepath.Dir(m.Path(name)), 0o700))
	check(m.t, os.WriteFile(m.Path(name), []byte(content), 0o600))
	m.Date(name, m.Now)
}

// Append adds to a file, and dates it now.
func (m *Machine) Append(name, content string) {
	m.t.Helper()
	file, err := os.OpenFile(m.Path(name), os.O_APPEND|os.O_WRONLY, 0)
	check(m.t, err)
	_, err = file.WriteString(content)
	check(m.t, errors.Join(err, file.Close()))
	m.Date(name, m.Now)
}

// Date sets when a file was last written.
func (m *Machine) Date(name string, at time.Time) {
	m.t.Helper()
	check(m.t, os.Chtimes(m.Path(name), at, at))
}

// Remove deletes a file or a folder.
func (m *Machine) Remove(name string) { m.t.Helper(); check(m.t, os.RemoveAll(m.Path(name))) }

// Pass moves the clock on.
func (m *Machine) Pass(d time.Duration) { m.Now = m.Now.Add(d) }

// Start adds a process that began a minute ago.
func (m *Machine) Start(pid, parent int, cwd string, args ...string) *proctest.Process {
	return m.System.Add(&proctest.Process{
		Stat: proc.Stat{
			ID: proc.ID{PID: pid, Start: uint64(pid)}, PPID: parent, Name: filepath.Base(args[0]),
			StartedAt: m.Now.Add(-time.Minute), RSS: 1000,
		},
		Args: args, Cwd: cwd, Env: map[string]string{},
	})
}

// Options is the machine as a monitor is told of it.
func (m *Machine) Options() monitor.Options {
	return monitor.Options{
		System: m.System, Agents: all.Agents(), Terminals: []terminal.Host{m.Terminal},
		Cache: store.NewCache(m.Path("cache"), "test"), Marks: store.MarksIn(m.Path("state")),
		Host: "test", UserHome: m.Home, Getenv: func(string) string { return "" }, Homes: m.Homes,
		Now: func() time.Time { return m.Now },
	}
}

// List is one run of `flocktop list --all`, with the cache that earlier ones left.
func (m *Machine) List() *board.Board {
	m.t.Helper()
	mon := monitor.New(m.Options())
	defer mon.Close()
	b, err := mon.Snapshot(m.t.Context(), monitor.Query{Ended: 24 * time.Hour, Haste: monitor.Hasty})
	check(m.t, err)
	return b
}

// Session lists the machine, and returns the session that has this name or id.
func (m *Machine) Session(name string) *board.Session {
	m.t.Helper()
	return Find(m.t, m.List(), name)
}

// Target looks at a live session as control does before it acts.
func (m *Machine) Target(id string) *monitor.Target {
	m.t.Helper()
	mon := monitor.New(m.Options())
	defer mon.Close()
	target, err := mon.Target(m.t.Context(), id)
	check(m.t, err)
	return target
}
