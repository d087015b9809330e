package monitor_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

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
	terminal *fakeTerminal
	now      time.Time
	homes    map[string][]string
}

func newMachine(t *testing.T, now time.Time) *machine {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	return &machine{t: t, home: home, system: &proctest.System{}, terminal: &fakeTerminal{}, now: now}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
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
	b, err := mon.Snapshot(m.t.Context(), monitor.Query{Ended: 24 * time.Hour, Hasty: true})
	check(m.t, err)
	return b
}

func (m *machine) session(name string) *board.Session { m.t.Helper(); return find(m.t, m.list(), name) }

func find(t *testing.T, b *board.Board, name string) *board.Session {
	t.Helper()
	s, err := b.Find(name)
	if err != nil {
		t.Fatalf("%v, among %q; problems: %v", err, standings(b), b.Problems)
	}
	return s
}

// standing is a session's state in a word or two: "waiting/permission".
func standing(s *board.Session) string {
	return strings.TrimSuffix(string(s.State)+"/"+string(s.Reason), "/")
}

func standings(b *board.Board) map[string]string {
	states := map[string]string{}
	for i := range b.Sessions {
		states[b.Sessions[i].ID] = standing(&b.Sessions[i])
	}
	return states
}

func promptOf(s *board.Session) string {
	if s.Prompt == nil {
		return ""
	}
	return s.Prompt.Text
}

func mentions(t *testing.T, problems []board.Problem, words string) {
	t.Helper()
	if !slices.ContainsFunc(problems, func(p board.Problem) bool { return strings.Contains(p.Message, words) }) {
		t.Errorf("nothing mentions %q in %v", words, problems)
	}
}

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

// fakeTerminal has a pane for each process that was given one.
type fakeTerminal struct {
	lock    sync.Mutex
	panes   []terminal.Pane
	screens map[string]string
	broken  error
}

func (f *fakeTerminal) show(p *proctest.Process, title, screen string) {
	f.lock.Lock()
	defer f.lock.Unlock()
	id := "%" + strconv.Itoa(p.PID)
	if p.TTY == "" {
		p.TTY = "/dev/pts/" + id[1:]
	}
	f.panes = slices.DeleteFunc(slices.Clone(f.panes), func(pane terminal.Pane) bool { return pane.Pane == id })
	f.panes = append(f.panes, terminal.Pane{Terminal: board.Terminal{Kind: "fake", Address: "a", Pane: id, TTY: p.TTY}, Title: title})
	if f.screens == nil {
		f.screens = map[string]string{}
	}
	f.screens[id] = screen
}

func (*fakeTerminal) Kind() string                   { return "fake" }
func (*fakeTerminal) Markers() []string              { return nil }
func (*fakeTerminal) Servers(*proc.Process) []string { return []string{"a"} }

func (f *fakeTerminal) Panes(context.Context, string) ([]terminal.Pane, error) {
	f.lock.Lock()
	defer f.lock.Unlock()
	return slices.Clone(f.panes), f.broken
}

func (f *fakeTerminal) Read(_ context.Context, pane board.Terminal) (string, error) {
	f.lock.Lock()
	defer f.lock.Unlock()
	return f.screens[pane.Pane], f.broken
}

func (*fakeTerminal) Focus(context.Context, board.Terminal) (terminal.Focused, error) {
	return terminal.Focused{}, errors.ErrUnsupported
}
