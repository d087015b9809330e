package monitor_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent/agenttest"
	"github.com/flocktop/flocktop/internal/agent/all"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
	"github.com/flocktop/flocktop/internal/store"
	"github.com/flocktop/flocktop/internal/terminal"
)

// machine is a made-up computer: a scratch home, a process table and a terminal.
type machine struct {
	t        *testing.T
	home     string
	system   *proctest.System
	terminal *agenttest.Terminal
	now      time.Time
	homes    map[string][]string
}

func newMachine(t *testing.T, now time.Time) *machine {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	return &machine{t: t, home: home, system: &proctest.System{}, terminal: &agenttest.Terminal{}, now: now}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	agenttest.Equal(t, what, got, want)
}

func (m *machine) path(name string) string { return filepath.Join(m.home, filepath.FromSlash(name)) }

// write makes a file, dated now.
func (m *machine) write(name, content string) {
	m.t.Helper()
	check(m.t, os.MkdirAll(filepath.Dir(m.path(name)), 0o700))
	check(m.t, os.WriteFile(m.path(name), []byte(content), 0o600))
	m.date(name, m.now)
}

func (m *machine) append(name, content string) {
	m.t.Helper()
	file, err := os.OpenFile(m.path(name), os.O_APPEND|os.O_WRONLY, 0)
	check(m.t, err)
	_, err = file.WriteString(content)
	check(m.t, errors.Join(err, file.Close()))
	m.date(name, m.now)
}

func (m *machine) date(name string, at time.Time) {
	m.t.Helper()
	check(m.t, os.Chtimes(m.path(name), at, at))
}

func (m *machine) remove(name string) { m.t.Helper(); check(m.t, os.RemoveAll(m.path(name))) }

func (m *machine) pass(d time.Duration) { m.now = m.now.Add(d) }

// start adds a process that began a minute ago.
func (m *machine) start(pid, parent int, cwd string, args ...string) *proctest.Process {
	return m.system.Add(&proctest.Process{
		Stat: proc.Stat{
			ID: proc.ID{PID: pid, Start: uint64(pid)}, PPID: parent, Name: filepath.Base(args[0]),
			StartedAt: m.now.Add(-time.Minute), RSS: 1000,
		},
		Args: args, Cwd: cwd, Env: map[string]string{},
	})
}

func (m *machine) open() *monitor.Monitor {
	return monitor.New(monitor.Options{
		System: m.system, Agents: all.Agents(), Terminals: []terminal.Host{m.terminal},
		Cache: store.NewCache(m.path("cache"), "test"), Marks: store.MarksIn(m.path("state")),
		Host: "test", UserHome: m.home, Getenv: func(string) string { return "" }, Homes: m.homes,
		Now: func() time.Time { return m.now },
	})
}

// list is one run of `flocktop list --all`, with the cache that earlier ones left.
func (m *machine) list() *board.Board {
	m.t.Helper()
	mon := m.open()
	defer mon.Close()
	b, err := mon.Snapshot(m.t.Context(), monitor.Query{Ended: 24 * time.Hour, Haste: monitor.Hasty})
	check(m.t, err)
	return b
}

func (m *machine) session(name string) *board.Session { m.t.Helper(); return find(m.t, m.list(), name) }

var (
	find      = agenttest.Find
	standing  = agenttest.Standing
	standings = agenttest.Standings
	promptOf  = agenttest.Prompt
	mentions  = agenttest.Mentions
	counts    = agenttest.Counts
)

// recordedFiles calls add with each file of a recording's home.
func recordedFiles(t *testing.T, recording string, add func(name, content string)) {
	t.Helper()
	home := os.DirFS(filepath.Join(recording, "home"))
	check(t, fs.WalkDir(home, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(home, name)
		add(name, string(content))
		return err
	}))
}
