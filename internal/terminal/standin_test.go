package terminal

import (
	"bufio"
	"errors"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

const (
	makerPID, shellPID, agentPID = 10, 11, 12
	agentTTY                     = "/dev/ttys004"
)

// scene is a made-up process table with an agent in one terminal, and a PATH that has only stand-ins.
type scene struct {
	*testing.T
	dir    string
	system *proctest.System
	hosts  []Host
}

func newScene(t *testing.T, goos, maker string, env map[string]string) *scene {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-ins are shell scripts")
	}
	dir, err := os.MkdirTemp("", "t") //nolint:usetesting // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	t.Setenv("PATH", dir)
	s := &scene{T: t, dir: dir, system: new(proctest.System)}
	s.hosts = hostsOn(goos, func(string) string { return dir }, s.system.Stat)
	s.add(makerPID, 1, maker, "", nil)
	s.add(shellPID, makerPID, "zsh", agentTTY, env)
	s.add(agentPID, shellPID, "claude", agentTTY, env)
	return s
}

func (s *scene) add(pid, parent int, name, tty string, env map[string]string) {
	s.system.Add(&proctest.Process{Env: env, Stat: proc.Stat{
		ID: proc.ID{PID: pid}, PPID: parent, Name: name, TTY: tty, StartedAt: time.Now().Add(time.Minute),
	}})
}

// standIn puts a program on PATH. It logs its arguments and input, and then runs the arms of a case on those.
func (s *scene) standIn(program, arms string) {
	script := "#!/bin/sh\nPATH=/usr/bin:/bin\nall=\"$* $(cat)\"\nprintf '%s\\n' \"" + program + " $all\" >>" + s.dir + "/log\ncase $all in\n" + arms + "\nesac\n"
	if err := os.WriteFile(filepath.Join(s.dir, program), []byte(script), 0o700); err != nil { //nolint:gosec // it is run
		s.Fatal(err)
	}
}

// serve answers each line on a socket. Without an answer, it hangs.
func (s *scene) serve(answer func(request string) string) (socket string) {
	socket = filepath.Join(s.dir, "sock")
	listener, err := new(net.ListenConfig).Listen(s.Context(), "unix", socket)
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = listener.Close() })
	go func() {
		for answer != nil {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			request, _ := bufio.NewReader(conn).ReadString('\n')
			if log, err := os.OpenFile(s.dir+"/log", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
				_, _ = log.WriteString(request)
				_ = log.Close()
			}
			_, _ = conn.Write([]byte(answer(request) + "\n"))
			_ = conn.Close()
		}
	}()
	return socket
}

func (s *scene) table() *proc.Table {
	markers := DesktopMarkers()
	for _, host := range s.hosts {
		markers = append(markers, host.Markers()...)
	}
	table := proc.NewTable(s.system, markers)
	if err := table.Scan(time.Now(), true); err != nil {
		s.Fatal(err)
	}
	return table
}

func (s *scene) pane(pid int) Pane {
	pane, _ := NewDirectory(s.hosts, func() {}).Pane(s.Context(), time.Now(), s.table().Get(pid), 0)
	return pane
}

func (s *scene) log() string {
	data, _ := os.ReadFile(s.dir + "/log")
	return string(data)
}

func (s *scene) wasAsked(calls ...string) {
	s.Helper()
	for _, call := range calls {
		if !strings.Contains(s.log(), call) {
			s.Errorf("no %q among the calls:\n%s", call, s.log())
		}
	}
}

func (s *scene) jump() (Trip, error) {
	table := s.table()
	return Jump{Hosts: s.hosts, Procs: table, Order: Ways(), Hint: "api"}.To(s.Context(), table.Get(agentPID))
}

func (s *scene) jumps(steps, doubt string) {
	s.Helper()
	trip, err := s.jump()
	doubts := strings.Join(trip.Doubts, "; ")
	if err != nil || strings.Join(trip.Steps, ", ") != steps || !strings.Contains(doubts, doubt) || doubt == "" && doubts != "" {
		s.Errorf("the trip is %+v (%v), want steps %q and doubt %q", trip, err, steps, doubt)
	}
}

func (s *scene) watched(want bool) {
	s.Helper()
	if table := s.table(); Watched(s.Context(), s.hosts, table, table.Get(agentPID), time.Now()) != want {
		s.Errorf("watched is not %t", want)
	}
}

// converses reads the screen, presses Enter and pastes "hi".
func (s *scene) converses() {
	s.Helper()
	console, err := Open(s.Context(), s.hosts, s.pane(agentPID).Terminal)
	if err != nil {
		s.Fatal(err)
	}
	screen, err := console.Read(s.Context())
	if err = errors.Join(err, console.Press(s.Context(), Enter), console.Paste(s.Context(), "hi")); err != nil || !strings.Contains(screen, "❯") {
		s.Errorf("the screen is %q: %v", screen, err)
	}
}

func (s *scene) isNotTypable(kind string) {
	s.Helper()
	pane := s.pane(agentPID)
	if _, err := Open(s.Context(), s.hosts, pane.Terminal); err == nil || pane.Typable || pane.Kind != kind {
		s.Errorf("the pane is %+v, want one of %s that cannot be typed into", pane, kind)
	}
}
