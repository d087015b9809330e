package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/flocktop/flocktop/internal/cli"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
	"github.com/flocktop/flocktop/internal/wire"
)

const (
	idA = "aaaaaaaa-0000-4000-8000-00000000000a"
	idB = "bbbbbbbb-0000-4000-8000-00000000000b"
	idC = "cccccccc-0000-4000-8000-00000000000c"
	idD = "dddddddd-0000-4000-8000-00000000000d"

	marksFile = ".local/state/flocktop/marks.json"
	day       = 24 * time.Hour
)

// computer is a scratch home, a made-up process table and a clock.
type computer struct {
	*testing.T
	home   string
	system *proctest.System
	now    time.Time
	env    map[string]string

	interactive bool // its output is a terminal
}

func newComputer(t *testing.T) *computer {
	t.Helper()
	return &computer{T: t, home: t.TempDir(), system: &proctest.System{}, now: time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)}
}

func (c *computer) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *computer) pass(d time.Duration) { c.now = c.now.Add(d) }

func (c *computer) path(name string) string { return filepath.Join(c.home, filepath.FromSlash(name)) }

func (c *computer) write(name, content string) {
	c.Helper()
	c.must(os.MkdirAll(filepath.Dir(c.path(name)), 0o700))
	c.must(os.WriteFile(c.path(name), []byte(content), 0o600))
	c.must(os.Chtimes(c.path(name), c.now, c.now))
}

func (c *computer) read(name string) string {
	c.Helper()
	content, err := os.ReadFile(c.path(name))
	c.must(err)
	return string(content)
}

// launch starts a Claude Code that has written nothing yet.
func (c *computer) launch(pid int, project string) *proctest.Process {
	return c.system.Add(&proctest.Process{
		Stat: proc.Stat{ID: proc.ID{PID: pid, Start: uint64(c.now.Unix())}, PPID: 1, Name: "claude", StartedAt: c.now, TTY: fmt.Sprint("/dev/pts/", pid)},
		Args: []string{"claude"}, Cwd: "/work/" + project,
	})
}

// turn has a process finish a turn of a session, a second from now, or else ask to run a command.
func (c *computer) turn(p *proctest.Process, id, command string) {
	c.pass(time.Second)
	block, stop, status := `{"type":"text","text":"Fixed."}`, "end_turn", `"idle"`
	if command != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":"t1","name":"Bash","input":{"command":%q}}`, command)
		stop, status = "tool_use", `"waiting","waitingFor":"permission prompt"`
	}
	name, at := ".claude/projects/"+strings.ReplaceAll(p.Cwd, "/", "-")+"/"+id+".jsonl", c.now.Format(time.RFC3339)
	earlier, _ := os.ReadFile(c.path(name))
	c.write(name, string(earlier)+
		fmt.Sprintf(`{"type":"user","message":{"role":"user","content":"Fix login"},"timestamp":%q,"cwd":%q}`+"\n", at, p.Cwd)+
		fmt.Sprintf(`{"message":{"id":%q,"model":"claude-opus-5-6","content":[%s],"stop_reason":%q,`+
			`"usage":{"input_tokens":100,"output_tokens":10}},"type":"assistant","timestamp":%q}`+"\n", id+at, block, stop, at))
	c.write(fmt.Sprintf(".claude/sessions/%d.json", p.PID), fmt.Sprintf(
		`{"pid":%d,"procStart":"%d","sessionId":%q,"cwd":%q,"startedAt":%d,"status":%s,"statusUpdatedAt":%d}`,
		p.PID, p.Start, id, p.Cwd, p.StartedAt.UnixMilli(), status, c.now.UnixMilli()))
	c.pass(10 * time.Second)
}

func (c *computer) claude(pid int, project, id, command string) *proctest.Process {
	p := c.launch(pid, project)
	c.turn(p, id, command)
	return p
}

func (c *computer) exit(p *proctest.Process) {
	delete(c.system.Processes, p.PID)
	c.must(os.RemoveAll(c.path(fmt.Sprintf(".claude/sessions/%d.json", p.PID))))
}

// busyComputer has a wait (A), an idle session (B), and two that ended an hour (C) and three days (D) ago.
func busyComputer(t *testing.T) *computer {
	t.Helper()
	c := newComputer(t)
	c.exit(c.claude(400, "old", idD, ""))
	c.pass(3 * day)
	c.exit(c.claude(300, "web", idC, ""))
	c.pass(time.Hour)
	c.claude(100, "api", idA, "make 設定")
	c.claude(200, "api", idB, "")
	return c
}

// run checks a command's exit code, and returns what it printed.
func (c *computer) run(code int, args ...string) (stdout, stderr string) {
	c.Helper()
	c.pass(250 * time.Millisecond) // or it would wait, to measure CPU use
	var out, errs strings.Builder
	got := cli.Run(&cli.Env{
		Context: c.Context(), Stdin: strings.NewReader(""), Stdout: &out, Stderr: &errs, Interactive: c.interactive,
		Getenv: func(name string) string { return c.env[name] }, Now: func() time.Time { return c.now },
		Locale:   func() string { return c.env["the system's own"] },
		UserHome: func() (string, error) { return c.home, nil }, Hostname: func() (string, error) { return "test", nil },
		System: func() (proc.System, error) { return c.system, nil },
	}, args)
	if got != code {
		c.Fatalf("%q exits %d, want %d\n%s%s", args, got, code, &out, &errs)
	}
	return out.String(), errs.String()
}

func (c *computer) output(args ...string) string {
	c.Helper()
	stdout, _ := c.run(0, args...)
	return stdout
}

func (c *computer) contains(text string, parts ...string) {
	c.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			c.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func (c *computer) list(flags ...string) (b wire.Board) {
	c.Helper()
	c.must(json.Unmarshal([]byte(c.output(append([]string{"list", "--json"}, flags...)...)), &b))
	return b
}

// lists checks the sessions, in any order. Each is its id's last character, then "=name" and "(hidden)" if so.
func (c *computer) lists(want string, flags ...string) {
	c.Helper()
	var got []string
	for _, s := range c.list(flags...).Sessions {
		entry := s.ID[len(s.ID)-1:]
		if s.Name != nil {
			entry += "=" + *s.Name
		}
		if s.Hidden {
			entry += "(hidden)"
		}
		got = append(got, entry)
	}
	if slices.Sort(got); strings.Join(got, " ") != want {
		c.Fatalf("list %q has %q, want %q", flags, got, want)
	}
}
