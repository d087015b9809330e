package agenttest

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

// Recording is a machine as a real agent left it at one moment, and what was true then.
type Recording struct {
	*Machine
	Truth         Truth
	Title, Screen string // of the agent's pane
}

// Truth is what the run that was recorded knew.
type Truth struct {
	Agent      string  `json:"agent"`
	Version    string  `json:"version"`
	CapturedAt float64 `json:"captured_at"`
	State      string  `json:"state"`
	Reason     string  `json:"reason"`
	SessionID  string  `json:"session_id"` // the session in front, if it has an id yet
	Cwd        string  `json:"cwd"`
	PID        int     `json:"pid"` // the process that does the work; 0 if it has ended
	Launchers  []int   `json:"launcher_pids"`
	Leftovers  []int   `json:"leftover_pids"`
	// Served is every request of the run so far, across its sessions and subagents.
	Served []Request `json:"served"`
}

// Request is what the model's server counted for one response.
type Request struct {
	Keyword   string `json:"keyword"`
	Prompt    int64  `json:"prompt"` // includes Cached
	Cached    int64  `json:"cached"`
	Output    int64  `json:"output"` // excludes Reasoning
	Reasoning int64  `json:"reasoning"`
}

// Sum is the Counts that some requests should come to.
func Sum(requests ...Request) (u board.Usage) {
	for _, r := range requests {
		u.Input += r.Prompt - r.Cached
		u.CacheRead += r.Cached
		u.Output += r.Output + r.Reasoning
	}
	return u
}

type recordedProcess struct {
	PID, PPID, PGID, SID, TPGID int
	TTY                         int   `json:"tty_nr"`
	RSS                         int64 `json:"rss_kb"`
	State, Comm, Exe, Cwd       string
	Argv, Open                  []string
	Env                         map[string]string
}

// Load builds the machine of a recording: a folder with home/, procs.json, screen.txt and truth.json.
//
// Paths of hidden folders in /home/user lead to the scratch home. Other paths, such as the
// project's, stay as they were, since stores are named after them. A recording has no times for
// its files and processes: files are dated now, and processes began five minutes ago.
func Load(t testing.TB, folder string) *Recording {
	t.Helper()
	r := &Recording{Truth: readJSON[Truth](t, filepath.Join(folder, "truth.json"))}
	r.Machine = New(t, time.UnixMilli(int64(r.Truth.CapturedAt*1000)).UTC())

	home := os.DirFS(filepath.Join(folder, "home"))
	check(t, fs.WalkDir(home, ".", func(name string, entry fs.DirEntry, err error) error {
		if name == "." && errors.Is(err, fs.ErrNotExist) { // git keeps no empty folder
			return nil
		}
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(home, name)
		r.Write(name, r.moved(string(content)))
		return err
	}))

	screen, err := os.ReadFile(filepath.Join(folder, "screen.txt"))
	check(t, err)
	r.Title, r.Screen, _ = strings.Cut(string(screen), "\n")
	r.Title = strings.TrimSpace(strings.TrimPrefix(r.Title, "title:"))

	r.Start(1, 0, "/", "/sbin/init").StartedAt = r.Now.Add(-time.Hour) // which adopts the leftovers
	for _, p := range readJSON[[]recordedProcess](t, filepath.Join(folder, "procs.json")) {
		r.add(&p)
	}
	if agent := r.Agent(); agent != nil {
		r.Terminal.Show(agent, r.Title, r.Screen)
	}
	return r
}

// Agent returns the process that does the work, or nil if it has ended.
func (r *Recording) Agent() *proctest.Process { return r.System.Processes[r.Truth.PID] }

func (r *Recording) moved(s string) string {
	return strings.ReplaceAll(s, "/home/user/.", filepath.ToSlash(r.Home)+"/.")
}

func (r *Recording) add(p *recordedProcess) {
	process := r.System.Add(&proctest.Process{
		Stat: proc.Stat{
			ID: proc.ID{PID: p.PID, Start: uint64(p.PID)}, PPID: p.PPID, Group: p.PGID, Session: p.SID, Name: p.Comm,
			Stopped: p.State == "T", Defunct: p.State == "Z", StartedAt: r.Now.Add(-5 * time.Minute), RSS: p.RSS << 10,
		},
		Exe: r.moved(p.Exe), Cwd: p.Cwd, Env: map[string]string{},
	})
	if p.TTY != 0 {
		process.TTY, process.Behind = "/dev/pts/"+strconv.Itoa(p.TTY), p.TPGID != p.PGID
	}
	for _, arg := range p.Argv {
		process.Args = append(process.Args, r.moved(arg))
	}
	for _, path := range p.Open {
		process.Files = append(process.Files, filepath.FromSlash(r.moved(path)))
	}
	for name, value := range p.Env {
		process.Env[name] = r.moved(value)
	}
}

func readJSON[T any](t testing.TB, path string) (value T) {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	check(t, json.Unmarshal(data, &value))
	return value
}

// Want is what a recording's session should show, beyond what its Truth says.
type Want struct {
	Standing string // "waiting/permission"
	Prompt   string
	Link     board.Link
}

// Verify holds the board to the truth and to want, with a cold cache and a warm one. It returns
// the recording's session: that of its process, or else the ended one with its id.
func (r *Recording) Verify(want Want) *board.Session {
	t, truth, b := r.t, &r.Truth, r.List()
	t.Helper()
	at := slices.IndexFunc(b.Sessions, func(s board.Session) bool {
		return s.PID == truth.PID && (truth.PID != 0 || strings.HasSuffix(s.ID, truth.SessionID))
	})
	if at < 0 {
		t.Fatalf("no session with pid %d or id %q among %q; problems: %v", truth.PID, truth.SessionID, Standings(b), b.Problems)
	}
	s := &b.Sessions[at]
	if want.Link != board.Unlinked && !strings.HasSuffix(s.ID, truth.SessionID) {
		t.Errorf("the session is %s, want %s", s.ID, truth.SessionID)
	}
	Equal(t, "agent", s.Agent, truth.Agent)
	Equal(t, "state", string(s.State), truth.State)
	Equal(t, "standing, prompt and link", Want{Standing(s), Prompt(s), s.Link}, want)
	Equal(t, "folder", filepath.ToSlash(s.Cwd), truth.Cwd)
	Equal(t, "has a terminal", s.Terminal != nil, truth.PID != 0)
	Equal(t, "live sessions", len(b.Sessions)-b.Counts().Ended, min(truth.PID, 1))
	Equal(t, "problems", b.Problems, nil)
	if truth.PID != 0 && !slices.ContainsFunc(b.Places, func(p board.Place) bool { return p.Source == truth.Agent }) {
		t.Errorf("doctor would name no folder of %s among %v", truth.Agent, b.Places)
	}
	for _, note := range b.Notes {
		if !strings.Contains(note.Message, "is stale") {
			t.Errorf("a real agent's files gave the note %q", note.Message)
		}
	}
	Equal(t, "the sessions from a warm cache", r.List().Sessions, b.Sessions)
	return s
}
