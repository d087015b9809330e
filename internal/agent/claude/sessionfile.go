package claude

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// sessionFile is <home>/sessions/<pid>.json. Times are Unix milliseconds.
type sessionFile struct {
	ProcStart anyText `json:"procStart"`
	PIDDomain anyText `json:"pidDomain"`
	// ProcStartFt is the FILETIME that newer versions write on Windows.
	ProcStartFt anyText `json:"procStartFt"`

	SessionID    string     `json:"sessionId"`
	SessionSince int64      `json:"sessionSince"`
	StartedAt    int64      `json:"startedAt"`
	Cwd          string     `json:"cwd"`
	Version      string     `json:"version"`
	Kind         string     `json:"kind"`
	JobID        string     `json:"jobId"`
	Name         agent.Line `json:"name"`
	NameSource   string     `json:"nameSource"`

	Status          string `json:"status"`
	WaitingFor      string `json:"waitingFor"`
	StatusUpdatedAt int64  `json:"statusUpdatedAt"`
}

func (f *sessionFile) background() bool { return f.Kind == "bg" }

// atRest reports whether no turn and no subagent is under way.
func (f *sessionFile) atRest() bool { return f.Status == "idle" || f.Status == "shell" }

// title returns a name that the user gave. The others are in the transcript, or made up from the folder.
func (f *sessionFile) title() string {
	if f.NameSource == "user" || f.NameSource == "peer" {
		return string(f.Name)
	}
	return ""
}

func millis(ms int64) time.Time {
	if ms <= 0 {
		return time.Time{}
	}
	return time.UnixMilli(ms).UTC()
}

// registered returns the processes that have a session file in a home, and
// notes the files that a crash has left.
func (c *Claude) registered(pass *agent.Pass, home string) []*run {
	folder := filepath.Join(home, "sessions")
	var runs []*run
	for _, name := range pass.List(folder) {
		// Beside these lie key files, which are secret and never opened.
		digits, isJSON := strings.CutSuffix(name, ".json")
		pid, err := strconv.Atoi(digits)
		if !isJSON || err != nil {
			continue
		}
		path := filepath.Join(folder, name)
		doc := c.memory.Sessions.Read(pass, path)
		process := pass.Procs.Get(pid)
		if doc.Damage != "" && process != nil {
			pass.Problem("%s", doc.Damage)
		}
		file := doc.Value
		if file == nil || !filepath.IsLocal(file.SessionID) || strings.ContainsAny(file.SessionID, `/\`) {
			continue
		}
		if file.foreign(pass.Procs.Domain()) {
			pass.Note("%s belongs to another machine or container, so whether it lives is not known", path)
			c.claimed[file.SessionID] = true
			continue
		}
		r := &run{process: process, home: home, id: file.SessionID, file: file, fileAt: doc.At, doubt: doc.Damage}
		if r.identify(pass, path) {
			c.claimed[r.id] = true
			runs = append(runs, r)
		} else {
			pass.Note("%s is stale: the process that wrote it is gone", path)
			c.stale[r.id] = file
		}
	}
	return runs
}

// identify checks that the process with the file's pid is the one that wrote it.
func (r *run) identify(pass *agent.Pass, path string) bool {
	p := r.process
	if p == nil || p.Defunct {
		return false
	}
	if m := r.file.compareStart(p, pass.Procs.Domain()); m != unconfirmed {
		r.linked(board.Exact, "session file", fmt.Sprintf("%s has this process's pid and start time", path))
		return m == confirmed
	}
	// Without a start time that we can read, a pid that was used again shows by its age.
	r.linked(board.Inferred, "session file", fmt.Sprintf("%s has this process's pid, but no start time to confirm it", path))
	const drift = time.Minute
	return isMember(pass, p) && !r.fileAt.Before(p.StartedAt.Add(-drift))
}

func isMember(pass *agent.Pass, p *proc.Process) bool {
	for _, member := range pass.Members {
		if member.Process == p {
			return member.Role != agent.Helper
		}
	}
	return false
}
