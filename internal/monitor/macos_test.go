package monitor_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

// newMac has launchd, and a live session in pid 10.
func newMac(t *testing.T) *machine {
	m := newMachine(t, noon)
	m.system.Space = proc.Domain{Namespace: "darwin"}
	m.run(1, 0, "/sbin/launchd").Foreign = true
	m.registerAs(m.claude(10, idA), `"`+noon.Add(-time.Minute).UTC().Format(time.ANSIC)+`"`, `"darwin"`)
	return m
}

func (m *machine) registerAs(p *proctest.Process, start, domain string) {
	m.write(sessionFileOf(p.PID), fmt.Sprintf(`{"pid":%d,"procStart":%s,"pidDomain":%s,"sessionId":%q,"cwd":%q,"status":"idle"}`,
		p.PID, start, domain, idA, p.Cwd))
}

// onMac is run, with the environments of the system's own programs hidden.
func (m *machine) onMac(pid, parent int, command string) *proctest.Process {
	p := m.run(pid, parent, command)
	p.Exe = p.Args[0]
	p.Hidden = strings.HasPrefix(p.Exe, "/bin/") || strings.HasPrefix(p.Exe, "/usr/bin/")
	return p
}

func TestWhoseEachProcessIsOnAMac(t *testing.T) {
	const (
		live   = "CLAUDE_PID=10 "
		chrome = "/Applications/Chrome.app/Contents/MacOS/Google"
	)
	for name, tc := range map[string]struct {
		arrange func(m *machine)
		want    string
	}{
		"a server below two shells": {func(m *machine) {
			m.onMac(100, 1, dead+"/bin/zsh -c x")
			m.onMac(101, 100, dead+"/bin/sh x")
			m.onMac(102, 101, dead+"/opt/node")
			m.onMac(103, 100, dead+"/usr/bin/tail")
		}, "100 101 102 103 session-ended"},
		"a live session's, below a shell": {func(m *machine) { m.onMac(100, 1, live+"/bin/sh x"); m.onMac(101, 100, live+"/opt/node") }, "100 101 of 10"},
		"a shell that serves both": {func(m *machine) {
			m.onMac(100, 1, "/bin/sh x")
			m.onMac(101, 100, dead+"/opt/node")
			m.onMac(102, 100, live+"/opt/node")
		}, "100 101 perhaps session-ended"},
		"the user's own script":      {func(m *machine) { m.onMac(100, 1, "/bin/sh x"); m.onMac(101, 100, "/opt/node") }, ""},
		"a system program by itself": {func(m *machine) { m.onMac(100, 1, dead+"/bin/sleep 600") }, ""},
		"one in a leftover's group": {func(m *machine) {
			m.onMac(100, 1, dead+"/opt/node")
			m.onMac(101, 1, dead+"/bin/sleep 600").Group = 100
		}, "100 session-ended; 101 perhaps session-ended"},
		"one that was seen below its session": {func(m *machine) {
			m.claude(50, idB)
			m.onMac(100, 50, dead+"/bin/sleep 600")
			equal(m.t, "while it lives", m.whose(), "100 of 50")
			m.system.End(50)
		}, "100 session-ended"},
		"a tool's shell, by its snapshot": {func(m *machine) {
			p := m.onMac(100, 1, dead+"/bin/zsh -c")
			p.Args = append(p.Args, "source "+m.path(".claude/shell-snapshots/snapshot-zsh-1-a.sh")+" && eval x")
		}, "100 session-ended"},
		"a hidden program that is not the system's": {func(m *machine) {
			m.onMac(100, 1, "/opt/unknown").Hidden = true
			m.onMac(101, 100, dead+"/opt/node")
		}, ""},

		"an app that a session opened": {func(m *machine) {
			m.onMac(100, 1, dead+chrome).Cell.Job = true
			m.onMac(101, 100, dead+"/opt/helper")
		}, ""},
		"a service's script": {func(m *machine) {
			m.onMac(100, 1, dead+"/bin/sh x").Cell.Job = true
			m.onMac(101, 100, dead+"/opt/node")
		}, ""},
		"an app that was run directly": {func(m *machine) { m.onMac(100, 1, dead+chrome) }, "100 perhaps session-ended"},
		"one without a window":         {func(m *machine) { m.onMac(100, 1, dead+chrome+" --headless") }, "100 session-ended"},
		"Xcode's Python": {func(m *machine) {
			m.onMac(100, 1, dead+"/Applications/Xcode.app/Contents/Developer/Python.app/Contents/MacOS/Python -m http.server")
		}, "100 session-ended"},
		"pm2, by its title": {func(m *machine) {
			m.onMac(100, 1, dead+"/opt/node").Args = []string{"PM2 v6.0.5: God Daemon (/Users/a/.pm2)"}
			m.onMac(101, 100, dead+"/opt/node api.js")
		}, ""},
		"supervisord, by its script": {func(m *machine) { m.onMac(100, 1, dead+"/opt/Python /opt/bin/supervisord") }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMac(t)
			tc.arrange(m)
			equal(t, "processes", m.whose(), tc.want)
			equal(t, "with the cache", m.whose(), tc.want)
		})
	}
}

func TestEveryFormOfASessionFilesProcess(t *testing.T) {
	mac, linux := proc.Domain{Namespace: "darwin"}, proc.Domain{Machine: "m", Namespace: "pid:[1]"}
	date := func(shift time.Duration) string {
		return `"` + noon.Add(shift-time.Minute).UTC().Format(time.ANSIC) + `"`
	}
	const stale, elsewhere = "is stale", "another machine"
	for _, tc := range []struct {
		ours          proc.Domain
		start, domain string
		link          board.Link
		note          string
	}{
		{mac, date(0), `"darwin"`, board.Exact, ""},
		{mac, date(0), `null`, board.Exact, ""},
		{linux, date(-time.Second), `null`, board.Exact, ""},
		{linux, `10`, `"linux:m:pid:[1]"`, board.Exact, ""},
		{proc.Domain{}, `"10"`, `"win32:pc"`, board.Exact, ""},
		{mac, date(9 * time.Hour), `"darwin"`, board.Inferred, ""},
		{mac, `"1788635387871"`, `"darwin"`, board.Inferred, ""},
		{mac, `{"sec":1}`, `"darwin"`, board.Inferred, ""},
		{mac, date(0), `{"os":"macos"}`, board.Inferred, ""},
		{linux, `"11"`, `"gvisor:1"`, board.Inferred, ""},
		{linux, `"11"`, `"linux:m:pid:[1]"`, "", stale},
		{mac, `"10"`, `"linux::pid:[1]"`, "", elsewhere},
		{linux, date(0), `"darwin"`, "", elsewhere},
		{linux, `"10"`, `"win32:pc"`, "", elsewhere},
	} {
		t.Run(tc.ours.Namespace+" "+tc.start+" "+tc.domain, func(t *testing.T) {
			m := newMachine(t, noon)
			m.system.Space = tc.ours
			m.registerAs(m.claude(10, idA), tc.start, tc.domain)
			b := m.list()
			if equal(t, "problems", len(b.Problems), 0); tc.note != "" {
				mentions(t, b.Notes, tc.note)
				return
			}
			s := find(t, b, idA)
			equal(t, "link, pid", fmt.Sprint(s.Link, " ", s.PID), fmt.Sprint(tc.link, " 10"))
		})
	}
}

// exiting is a system that tells of exits.
type exiting struct {
	*proctest.System
	asked chan []int
	exits chan struct{}
}

func (e exiting) Exits(pids []int) <-chan struct{} {
	select {
	case e.asked <- pids:
	default:
	}
	return e.exits
}

// The channel has no buffer, so this hangs until the test binary's timeout if no one listens.
func TestAWatcherListensForItsAgentsExits(t *testing.T) {
	m := newMac(t)
	system := exiting{m.system, make(chan []int, 1), make(chan struct{})}
	mon := m.open()
	defer mon.Close()
	mon.System = system
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- mon.Watch(ctx, func(*board.Board) {}) }()
	equal(t, "pids", <-system.asked, []int{10})
	system.exits <- struct{}{}
	stop()
	check(t, <-done)
}
