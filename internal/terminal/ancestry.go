package terminal

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/flocktop/flocktop/internal/proc"
)

// lineage returns the first process on p's tty, and its parent: the terminal
// that made that tty. The maker is nil if it is not in the table.
func lineage(p *proc.Process) (first, maker *proc.Process) {
	first = p
	for above := range p.Ancestors() {
		if above.TTY != p.TTY {
			return first, above
		}
		first = above
	}
	return first, nil
}

// isNamed allows for the likes of "tmux: server" and Nix's ".kitty-wrapped".
func isNamed(p *proc.Process, names ...string) bool {
	if p == nil {
		return false
	}
	name := strings.TrimPrefix(p.Name, ".")
	return slices.ContainsFunc(names, func(prefix string) bool {
		return len(name) >= len(prefix) && strings.EqualFold(name[:len(prefix)], prefix)
	})
}

func madeBy(p *proc.Process, names ...string) bool {
	_, maker := lineage(p)
	return isNamed(maker, names...)
}

// given returns a variable as the terminal set it, before any shell could change it.
func given(p *proc.Process, marker string) string {
	first, _ := lineage(p)
	return cmp.Or(first.Marker(marker), p.Marker(marker))
}

// serverIn returns the address in a variable, for a process whose tty that program made.
func serverIn(p *proc.Process, program string, markers ...string) []string {
	if !madeBy(p, program) {
		return nil
	}
	for _, marker := range markers {
		if address := given(p, marker); address != "" {
			return []string{address}
		}
	}
	return nil
}

// clientsByName finds the clients of a multiplexer that does not list them:
// the one that started the server or names its session, else any if there is no other server.
func clientsByName(procs *proc.Table, server *proc.Process, session string) []*proc.Process {
	var named, others []*proc.Process
	servers := 0
	for _, p := range procs.All() {
		switch {
		case server == nil || p.Name != server.Name || p.Defunct || !p.Mine():
		case p.TTY == "" || p == server:
			servers++
		case p == server.Parent() || slices.Contains(p.Args(), session):
			named = append(named, p)
		default:
			others = append(others, p)
		}
	}
	if len(named) == 0 && servers == 1 {
		return others
	}
	return named
}

// statFunc reads one process now. Any goroutine may call it, unlike a proc.Table.
type statFunc func(pid int) (proc.Stat, error)

// nativeStat opens the process table on first use.
func nativeStat() statFunc {
	var lock sync.Mutex
	open := sync.OnceValues(proc.Chosen().Open)
	return func(pid int) (proc.Stat, error) {
		system, err := open()
		if err != nil {
			return proc.Stat{}, err
		}
		lock.Lock()
		defer lock.Unlock()
		return system.Stat(pid)
	}
}

// ttyOf names the tty of a pane's first process, for hosts that tell only its pid.
func (stat statFunc) ttyOf(pid int) string {
	found, _ := stat(pid)
	return found.TTY
}

// sightings stands in for the listing of a host that tells neither ttys nor
// pids. It has the panes in which a process was seen, while their first process lives.
type sightings struct {
	stat  statFunc
	lock  sync.Mutex
	panes map[proc.ID]Pane
}

// note records p's pane, and returns its server as Host.Servers does.
func (s *sightings) note(p *proc.Process, pane Pane) []string {
	first, _ := lineage(p)
	pane.TTY = p.TTY
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.panes == nil {
		s.panes = map[proc.ID]Pane{}
	}
	s.panes[first.ID] = pane
	return []string{pane.Address}
}

func (s *sightings) on(address string) []Pane {
	s.lock.Lock()
	defer s.lock.Unlock()
	maps.DeleteFunc(s.panes, func(id proc.ID, pane Pane) bool {
		now, err := s.stat(id.PID)
		return errors.Is(err, proc.ErrGone) || err == nil && (now.ID != id || now.TTY != pane.TTY)
	})
	return slices.DeleteFunc(slices.Collect(maps.Values(s.panes)), func(pane Pane) bool { return pane.Address != address })
}
