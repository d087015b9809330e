package agent

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/terminal"
)

// How old a look at a terminal may be. A terminal raises no events, so a look
// that matters is repeated at this pace for as long as a reader asks for it.
const (
	// Closely is for a wait that may begin at any moment; it shows within a second.
	Closely = 880 * time.Millisecond
	// Loosely is for a screen that only the user will change.
	Loosely = 2 * time.Second
)

// Terminals shows a reader the panes that its processes run in.
type Terminals interface {
	// Pane returns the process's pane as it was last listed.
	Pane(p *proc.Process) (terminal.Pane, bool)
	// FreshPane is Pane, but at most maxAge old.
	FreshPane(p *proc.Process, maxAge time.Duration) (terminal.Pane, bool)
	// Screen returns the text in the process's pane, at most maxAge old.
	Screen(p *proc.Process, maxAge time.Duration) (string, bool)
}

// Pass is what a reader is given to look at the machine once, and where it
// leaves what went wrong.
type Pass struct {
	Terminals

	Agent   string
	Now     time.Time
	Members []Member // the agent's processes that this user owns
	Procs   *proc.Table
	Files   *files.Tracker
	// Polled is set when the processes were read again for this pass. Other
	// passes follow a file or socket event, and should be cheap.
	Polled bool
	// StatesOnly means that no prompt will be shown, so no screen need be read for its text.
	StatesOnly bool
	// Wake asks for another pass. Any goroutine may call it, at any later time.
	Wake func()
	// Held returns the calls of a session, by its own id, whose hooks wait for an answer.
	Held func(session string) []HeldCall

	// Hooked returns the id of the session that a process last ran a hook for, or named in a managed run, or "".
	Hooked func(p *proc.Process) string

	UserHome   string
	Getenv     func(string) string
	Configured []string // the agent's home folders in config.toml

	Report
}

// Report is what a reader has to say besides its sessions.
type Report struct {
	Problems []board.Problem
	Notes    []board.Problem
	Places   []board.Place
	// Again is when the reader wants another pass even if nothing happens.
	Again time.Time
}

// Problem says that something could not be read.
func (p *Pass) Problem(format string, args ...any) {
	p.Problems = append(p.Problems, board.Problem{Source: p.Agent, Message: fmt.Sprintf(format, args...)})
}

// Note tells doctor of an oddity that was read past.
func (p *Pass) Note(format string, args ...any) {
	p.Notes = append(p.Notes, board.Problem{Source: p.Agent, Message: fmt.Sprintf(format, args...)})
}

// Looked records a place that was searched.
func (p *Pass) Looked(path string, found bool, detail string) {
	p.Places = append(p.Places, board.Place{Source: p.Agent, Path: path, Found: found, Detail: detail})
}

// AgainAt asks for another pass at that time, at the latest.
func (r *Report) AgainAt(at time.Time) {
	if !at.IsZero() && (r.Again.IsZero() || at.Before(r.Again)) {
		r.Again = at
	}
}

// Reached reports whether a time has come. If not, it asks for a pass then.
func (p *Pass) Reached(due time.Time) bool {
	if p.Now.Before(due) {
		p.AgainAt(due)
		return false
	}
	return true
}

// List lists a folder, and reports a failure as a problem.
func (p *Pass) List(folder string) []string {
	names, err := p.Files.List(folder)
	if err != nil {
		p.Problem("%v", err)
	}
	return names
}

// Homes finds an agent's home folders. Each process may have its own.
type Homes struct {
	Variable string // the environment variable that moves it
	Default  string // its path in the user's home
	Below    string // what is added to the variable, if that names a folder above it

	OnWindows string // in place of Default, if it differs there
}

// Usual returns the home that is used unless the variable is set.
func (h Homes) Usual(userHome string) string {
	if h.OnWindows != "" && runtime.GOOS == "windows" {
		return filepath.Join(userHome, h.OnWindows)
	}
	return filepath.Join(userHome, h.Default)
}

// Of returns the home that a process uses.
func (h Homes) Of(pass *Pass, p *proc.Process) string {
	folder := p.Marker(h.Variable)
	switch {
	case folder == "":
		folder = h.Usual(cmp.Or(p.Marker("HOME"), pass.UserHome))
	case !filepath.IsAbs(folder):
		folder = filepath.Join(p.Cwd(), folder, h.Below)
	default:
		folder = filepath.Join(folder, h.Below)
	}
	return pass.Files.Resolve(folder)
}

// All returns every home that exists: the usual one, ours, the configured ones,
// those of running processes, and those in *remembered, which it brings up to date.
func (h Homes) All(pass *Pass, remembered *[]string) []string {
	standing := append([]string{h.Usual(pass.UserHome)}, pass.Configured...)
	if ours := pass.Getenv(h.Variable); ours != "" {
		ours, _ = filepath.Abs(filepath.Join(ours, h.Below))
		standing = append(standing, ours)
	}
	var homes []string
	for _, folder := range standing {
		if _, err := pass.Files.Stat(folder); files.Missing(err) {
			pass.Looked(folder, false, board.NoSuchFolder)
		} else if folder = pass.Files.Resolve(folder); !slices.Contains(homes, folder) {
			homes = append(homes, folder)
		}
	}
	found, from := slices.Clone(*remembered), len(homes)
	for _, member := range pass.Members {
		found = append(found, h.Of(pass, member.Process))
	}
	for _, folder := range found {
		if !slices.Contains(homes, folder) && pass.Files.Exists(folder) {
			homes = append(homes, folder)
		}
	}
	*remembered = slices.Clone(homes[from:])
	return homes
}
