package board

import "strings"

// Launcher is an agent that flocktop can start.
type Launcher struct {
	Agent     string
	Installed bool // its program is on PATH
	Headless  bool // it can make a managed run
}

// Launch asks for a new session: in a tmux session of its own, or as a managed run.
type Launch struct {
	Agent  string
	Folder string   // absolute, or starting with ~
	Args   []string // for the agent; not with Headless
	// Attach goes to the new session, as a jump would. Not with Headless.
	Attach bool

	Headless    bool
	Prompt      string
	Model       string // the agent's usual one if empty
	AllowWrites bool
}

// Run is what flocktop knows of a session that it runs headless.
type Run struct {
	ID          string // "run-3f9a12c4"
	Status      RunStatus
	AllowWrites bool
	ExitCode    *int   // the agent's, once it has exited by itself
	Error       string // why it failed
}

// RunStatus says how far a run has come. The set may grow.
type RunStatus string

// The statuses.
const (
	RunRunning   RunStatus = "running"
	RunCompleted RunStatus = "completed"
	RunFailed    RunStatus = "failed"
	RunStopped   RunStatus = "stopped"
)

// Retryable reports whether the run failed or was stopped. It is false for a nil run.
func (r *Run) Retryable() bool { return r != nil && (r.Status == RunFailed || r.Status == RunStopped) }

// StartedAs reports whether id is one that the session had when it was started, and that still names it.
func (s *Session) StartedAs(id string) bool {
	if s.Remote && !strings.HasPrefix(id, s.qualified("")) {
		return false
	}
	id = s.unqualified(id)
	return s.Run != nil && (id == s.Run.ID || id == s.Agent+":"+s.Run.ID) ||
		s.PID != 0 && id == ProcessID(s.Agent, s.PID) || s.LauncherPID != 0 && id == ProcessID(s.Agent, s.LauncherPID)
}
