package hook

import (
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/skim"
)

const (
	maxHops = 12
	// errand is how young a script is that may have been started only to deliver this event.
	errand = 2 * time.Second
)

// senders returns the ancestors that may be the tool, nearest first. The tool
// is the first of them that outlives the hook: the others only carried its event.
//
// The list stops short of the user's shell and terminal, which outlive the tool.
func (r *Receiver) senders(e *event, known []Process) []Process {
	if r.System == nil {
		return nil
	}
	if pid := skim.New(e.fields["pid"]).Count(); pid > 0 {
		if stat, err := r.System.Stat(int(pid)); err == nil && r.System.Mine(stat.PID) {
			return []Process{Process(stat.ID)}
		}
	}
	var (
		found []Process
		tty   string
	)
	for pid := r.Parent; pid > 1 && len(found) < maxHops; {
		stat, err := r.System.Stat(pid)
		if err != nil || tty != "" && stat.TTY != tty || stat.Name == "systemd" {
			break
		}
		if len(found) > 0 && stat.FixedParent && stat.Start > found[len(found)-1].Start { // the parent's pid was used again
			break
		}
		name := proc.Program(stat.Name)
		if len(found) > 0 && proc.IsShell(name) && r.prompts(pid) {
			break
		}
		found = append(found, Process(stat.ID))
		if slices.Contains(known, Process(stat.ID)) || e.at.Sub(stat.StartedAt) > errand || !carries(name) {
			break
		}
		pid, tty = stat.PPID, stat.TTY
	}
	return found
}

// prompts reports whether a shell has no script or command to run.
func (r *Receiver) prompts(pid int) bool {
	args, _ := r.System.Args(pid)
	return len(args) > 0 && !slices.ContainsFunc(args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
}

// carries reports whether a program is one that hooks are run through. A script with a #! line has its own name.
func carries(name string) bool {
	return proc.IsShell(name) || agent.IsInterpreter(name) || strings.HasPrefix(name, "python") || strings.Contains(name, ".") ||
		slices.Contains([]string{"env", "timeout", "xargs", "nice", "ruby", "perl", "uv"}, name)
}
