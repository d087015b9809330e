//go:build unix

package runs

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

const sessionID = "d8e49101-e7e4-43ba-a645-1c5c80c5b336"

// script is an agent that is a line of shell.
type script struct {
	line  string
	heard func()
}

func (s script) Invoke(agent.Job) (agent.Invocation, error) {
	return agent.Invocation{Args: []string{"-c", s.line}}, nil
}

func (s script) Hear(line []byte) agent.Heard {
	s.heard()
	return agent.HearMessages(line)
}

func create(t *testing.T, state, prompt string) Dir {
	t.Helper()
	d, err := Create(state, &board.Launch{Agent: "sh", Folder: state, Prompt: prompt})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func keep(ctx context.Context, t *testing.T, d Dir, s script) Record {
	t.Helper()
	k := Keeper{Dir: d, Agent: s, Now: time.Now, Command: func(args []string, _ string) *exec.Cmd {
		return exec.CommandContext(t.Context(), "sh", args...)
	}}
	if err := k.Keep(ctx); err != nil {
		t.Fatal(err)
	}
	r, err := d.Record().Read()
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestHowARunEnds(t *testing.T) {
	const began = `echo '{"session_id":"` + sessionID + `"}'; `
	for _, c := range []struct {
		line         string
		status       board.RunStatus
		session, why string
	}{
		{"echo not JSON; " + began + "echo a warning >&2", board.RunCompleted, sessionID, ""},
		{`echo '{"session_id":"../x"}'`, board.RunCompleted, "", ""},
		{"head -c 5000000 /dev/zero; echo; " + began, board.RunCompleted, sessionID, ""},
		{began + `printf '{"type":"result","is_error":true,"result":"no credit"}'`, board.RunFailed, sessionID, "no credit"},
		{`printf 'A warning\nError: no key\n    at main.js:1\n}\nGoodbye\n' >&2; exit 1`, board.RunFailed, "", "Error: no key"},
		{"exit 3", board.RunFailed, "", "sh ended: exit status 3"},
		{"echo a warning >&2; kill -9 $$", board.RunFailed, "", "sh ended: signal: killed"},
	} {
		r := keep(t.Context(), t, create(t, t.TempDir(), "Hi"), script{c.line, func() {}})
		if r.Status != c.status || r.Session != c.session || r.Error != c.why {
			t.Errorf("%s: got %+v, want %s, %q and %q", c.line, r, c.status, c.session, c.why)
		}
	}
}

func TestThePromptArrivesWholeAndIsKeptPrivately(t *testing.T) {
	prompt := "-p $(id) \x00\xff\r\n" + strings.Repeat("設", 100_000)
	d := create(t, t.TempDir(), prompt)
	keep(t.Context(), t, d, script{"cat", func() {}})
	stream, _ := os.ReadFile(d.Stream())
	if again, err := d.Launch(); string(stream) != prompt || again.Prompt != prompt {
		t.Errorf("of %d bytes, %d arrived and %d are kept: %v", len(prompt), len(stream), len(again.Prompt), err)
	}
	for _, path := range []string{string(d), d.Stream(), d.prompt(), string(d.Record())} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not private: %v", path, err)
		}
	}
}

func TestAnAgentThatIgnoresAStopIsKilled(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	if r := keep(ctx, t, create(t, t.TempDir(), "Hi"), script{"trap '' TERM; echo ready; sleep 600", stop}); r.Status != board.RunStopped || r.ExitCode != nil {
		t.Errorf("got %+v", r)
	}
}

func TestOnlyRunsThatAreOverAreGarbage(t *testing.T) {
	state, now := t.TempDir(), time.Now()
	alive := func(id proc.ID) bool { return id.PID == 1 }
	wanted := map[string]bool{}
	add := func(r Record, garbage bool) Dir {
		d := create(t, state, "Hi")
		if err := d.Record().Write(r); err != nil {
			t.Fatal(err)
		}
		wanted[string(d)] = garbage
		return d
	}
	add(Record{Status: board.RunCompleted, EndedAt: now}, true)
	add(Record{Status: board.RunFailed, EndedAt: now.Add(2 * time.Hour)}, false)
	add(Record{Status: board.RunRunning, KeeperPID: 1}, false)
	lost := add(Record{Status: board.RunRunning, KeeperPID: 2}, true)
	if r, _ := lost.Settled(alive); r.Status != board.RunFailed {
		t.Errorf("a run without its keeper is %s", r.Status)
	}
	if err := os.WriteFile(string(add(Record{}, false).Record()), []byte(`{"format": 2}`), 0o600); err != nil {
		t.Fatal(err)
	}
	found, err := Garbage(state, now.Add(time.Hour), alive)
	if err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a newer format gave %v", err)
	}
	for _, garbage := range found {
		if err := garbage.Discard(); err != nil {
			t.Fatal(err)
		}
	}
	for path, garbage := range wanted {
		if _, err := os.Stat(path); (err != nil) != garbage {
			t.Errorf("%s: garbage is %v, and then: %v", path, garbage, err)
		}
	}
}
