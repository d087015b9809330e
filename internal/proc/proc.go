// Package proc reads the process table, and each process's details only when
// someone asks. One file for each operating system implements System.
package proc

import (
	"bytes"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// ErrGone means that the process has exited.
var ErrGone = errors.New("the process has exited")

// ErrHidden means that the system keeps a process's environment to itself, as macOS does for its own programs.
var ErrHidden = errors.New("the system hides this environment")

// ID names a process for good: a pid alone is used again.
type ID struct {
	PID   int
	Start uint64 // in the system's own unit, which no change of the clock moves
}

// Stat is what the process table says about a process.
type Stat struct {
	ID
	Name    string // may be cut short
	TTY     string
	PPID    int
	Group   int // its process group
	Session int // the pid that leads its session, in the sense of setsid(2)
	Stopped bool
	Defunct bool
	Forked  bool // it has run no program since it was forked
	// Behind means that another job has its terminal, and gets what is typed there.
	Behind bool
	// FixedParent means that PPID is who started it, even once that has exited: nothing adopts orphans.
	FixedParent bool
	StartedAt   time.Time
	CPU         time.Duration // used since its start
	RSS         int64         // bytes, roughly
}

// System is the operating system's side of a Table.
type System interface {
	// PIDs appends every pid to dst.
	PIDs(dst []int) ([]int, error)
	// Stat returns ErrGone for a pid that no process has.
	Stat(pid int) (Stat, error)
	// Resident returns the RSS of a process, more exactly than its Stat may.
	Resident(stat Stat) int64
	// Mine reports whether this user owns the process.
	Mine(pid int) bool
	Args(pid int) ([]string, error)
	// Environ returns NAME=value pairs, each ended by a zero byte. They hold
	// secrets, and are only valid until the next call.
	Environ(pid int) ([]byte, error)
	Cwd(pid int) (string, error)
	Exe(pid int) (string, error)
	// Files returns the paths of the files that it holds open.
	Files(pid int) ([]string, error)
	// Ports returns the TCP ports that each process listens on. A process that
	// cannot be read is left out.
	Ports(ids []ID) (map[ID][]int, error)
	// Cell returns what a process is confined to.
	Cell(pid int) (Cell, error)
	Load() (Load, error)
	// Signal fails with ErrGone, and sends nothing, unless the pid is still this very process.
	Signal(id ID, signal Signal) error
	// Domain names the space in which these pids have their meaning.
	Domain() Domain
}

// ExitNotifier is a System that can tell of an exit before the next poll.
type ExitNotifier interface {
	// Exits returns a channel that gets a value when a process exits whose pid this or an earlier call named.
	Exits(pids []int) <-chan struct{}
}

// Cell is what a process is confined to. A part that the system does not have is empty.
type Cell struct {
	Group     string // the path of its control group
	Namespace string // of its pids
	Job       bool   // launchd started it, as a service or as an app
}

// Load is a sample of the whole machine.
type Load struct {
	Busy, Total             time.Duration // processor time since boot
	Cores                   int
	MemoryUsed, MemoryTotal int64
}

// Signal is a request to a process.
type Signal string

// The signals.
const (
	Terminate Signal = "TERM"
	Continue  Signal = "CONT"
	Kill      Signal = "KILL"
)

// Domain is a space of pids. A part that is not known is empty.
type Domain struct {
	Machine   string
	Namespace string
}

// Process is one process in a Table.
type Process struct {
	parent *Process // beside the pids, which linking reads
	Stat
	table     *Table
	seenAt    time.Time // when it first appeared in the table
	scan      int       // the last scan that listed it
	followed  bool
	children  []*Process
	details   details
	lastFiles []string // outlives details, for when a read fails
}

// details are read on first use. A failed read is not kept.
type details struct {
	args     []string
	markers  map[string]string
	hidden   bool
	cwd      string
	exe      string
	script   [2]string // as named, and its real path
	files    []string
	mine     *bool
	cell     *Cell
	resident *int64
}

// Follow has the process's figures read again at every scan from now on.
func (p *Process) Follow() { p.followed = true }

// Mine reports whether this user owns the process.
func (p *Process) Mine() bool {
	if p.details.mine == nil {
		p.details.mine = new(p.table.system.Mine(p.PID))
	}
	return *p.details.mine
}

// Resident returns how many bytes of memory it holds.
func (p *Process) Resident() int64 {
	if p.details.resident == nil {
		p.details.resident = new(p.table.system.Resident(p.Stat))
	}
	return *p.details.resident
}

// Args returns its command line, or nil if that cannot be read.
func (p *Process) Args() []string {
	if p.details.args == nil {
		p.details.args, _ = p.table.system.Args(p.PID)
	}
	return p.details.args
}

// Cwd returns its folder, or "" if that cannot be read.
func (p *Process) Cwd() string {
	if p.details.cwd == "" {
		p.details.cwd, _ = p.table.system.Cwd(p.PID)
	}
	return p.details.cwd
}

// Exe returns the path of its executable, or "" if that cannot be read.
func (p *Process) Exe() string {
	if p.details.exe == "" {
		p.details.exe, _ = p.table.system.Exe(p.PID)
	}
	return p.details.exe
}

// Files returns the paths of the files that it holds open. If they cannot be
// read now, it returns those that were last known, with the error.
func (p *Process) Files() ([]string, error) {
	if p.details.files != nil {
		return p.details.files, nil
	}
	files, err := p.table.system.Files(p.PID)
	if err == nil {
		p.details.files = append([]string{}, files...)
		p.lastFiles = p.details.files
	}
	return p.lastFiles, err
}

// RealPath follows the links to the script that it runs. It returns "" if that cannot be done.
func (p *Process) RealPath(script string) string {
	if p.details.script[0] != script {
		file := script
		if !filepath.IsAbs(file) {
			file = filepath.Join(p.Cwd(), file)
		}
		file, _ = filepath.EvalSymlinks(file)
		p.details.script = [2]string{script, file}
	}
	return p.details.script[1]
}

// Marker returns one of the variables named in NewTable, or "" if it is not
// set or cannot be read. No other part of the environment is ever kept.
func (p *Process) Marker(name string) string {
	p.HasEnviron()
	return p.details.markers[name]
}

// HasEnviron reports whether its environment can be read.
func (p *Process) HasEnviron() bool {
	if p.details.markers != nil || p.details.hidden {
		return !p.details.hidden
	}
	environ, err := p.table.system.Environ(p.PID)
	if err != nil {
		p.details.hidden = errors.Is(err, ErrHidden)
		return false
	}
	p.details.markers = map[string]string{}
	for pair := range bytes.SplitSeq(environ, []byte{0}) {
		if key, value, _ := bytes.Cut(pair, []byte("=")); p.table.markers[string(key)] {
			p.details.markers[string(key)] = string(value)
		}
	}
	clear(environ)
	return true
}

// Hidden reports whether it can be read but for its environment, which the system hides.
func (p *Process) Hidden() bool { return !p.HasEnviron() && p.details.hidden }

// Cell returns what it is confined to, and false if that cannot be read.
func (p *Process) Cell() (Cell, bool) {
	if p.details.cell == nil {
		cell, err := p.table.system.Cell(p.PID)
		if err != nil {
			return Cell{}, false
		}
		p.details.cell = &cell
	}
	return *p.details.cell, true
}

// Parent returns its parent, or nil.
func (p *Process) Parent() *Process {
	p.table.link()
	return p.parent
}

// Parentless reports whether its parent has exited, on a system where nothing takes that one's place.
func (p *Process) Parentless() bool { return p.FixedParent && p.Parent() == nil }

// IsCopy reports whether it is only a fork of its parent, as each command is for a moment before it runs.
func (p *Process) IsCopy() bool {
	changing := len(p.Args()) == 0 // an exec wipes the arguments first, then the mark of a fork, and the name last
	if !p.Forked && !changing {
		return false
	}
	parent := p.Parent()
	if parent == nil || len(parent.Args()) == 0 {
		return false
	}
	return changing && (p.Forked || p.Name == parent.Name) || slices.Equal(p.Args(), parent.Args())
}

// Children returns its children in the order of their pids.
func (p *Process) Children() []*Process {
	p.table.link()
	return p.children
}

// Program returns the lower-case name of a program's file, without ".exe".
func Program(file string) string {
	plain := len(file) // most names are a few small letters and digits, after a folder at most
	for plain > 0 && (file[plain-1] >= 'a' && file[plain-1] <= 'z' || file[plain-1] >= '0' && file[plain-1] <= '9') {
		plain--
	}
	if plain < len(file) && (plain == 0 || file[plain-1] == '/') {
		return file[plain:]
	}
	file = path.Base(file)
	return strings.TrimSuffix(strings.ToLower(file[strings.LastIndexByte(file, '\\')+1:]), ".exe")
}

// IsShell reports whether a program is a shell of any kind. A login shell's name begins with a dash.
func IsShell(program string) bool {
	switch strings.TrimPrefix(program, "-") {
	case "sh", "bash", "zsh", "dash", "ash", "ksh", "mksh", "csh", "tcsh", "fish", "nu", "xonsh", "elvish", "pwsh", "powershell", "cmd":
		return true
	}
	return false
}
