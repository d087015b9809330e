//go:build linux

// Package lookalike starts trees of processes that look like real programs in /proc, and only sleep.
//
// Go cannot fork, so each process begins as a copy of this program, which sets itself up (Become) and then
// replaces itself with a sleeper. Just before that it signs a roll, from which the Launcher learns its pid.
package lookalike

import (
	"os"
	"path/filepath"
	"strings"
)

// ParentPID stands in a Process's Env for the pid of its parent.
const ParentPID = "<parent>"

// Process describes a look-alike.
type Process struct {
	Argv     []string  `json:"argv,omitempty"`
	Label    string    `json:"label,omitempty"` // the name under which its pid is returned
	Cwd      string    `json:"cwd,omitempty"`   // by default, where it is started
	Env      []string  `json:"env,omitempty"`
	Port     int       `json:"port,omitempty"`     // where it listens on loopback
	Holds    []string  `json:"holds,omitempty"`    // files that it keeps open and locked
	Detached bool      `json:"detached,omitempty"` // it has its own session, and no terminal
	Children []Process `json:"children,omitempty"`
}

// Command describes a process by its command line, which is split at spaces.
func Command(line string, children ...Process) Process {
	return Process{Argv: strings.Fields(line), Children: children}
}

// Count is the number of processes in its tree.
func (p Process) Count() int {
	count := 1
	for _, child := range p.Children {
		count += child.Count()
	}
	return count
}

// Program is the file that it runs, whose name becomes its comm.
func (p Process) Program() string {
	if strings.HasPrefix(p.Argv[0], os.Getenv("HOME")+"/") {
		return p.Argv[0]
	}
	name, _, _ := strings.Cut(filepath.Base(p.Argv[0]), " ")
	return filepath.Join(workDir(), "bin", name)
}

func workDir() string { return filepath.Join(os.TempDir(), "lookalikes") }

func rollPath() string { return filepath.Join(workDir(), "roll.jsonl") }

// signature is one line of the roll.
type signature struct {
	PID   int    `json:"pid"`
	Label string `json:"label"`
	Error string `json:"error"`
}
