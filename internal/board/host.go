package board

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Host is another machine whose sessions are on the board.
type Host struct {
	Name    string
	Reach   Reach
	Problem string    // why it is Unreachable
	HeardAt time.Time // when it was last heard from, if it is Unreachable
	Version string    // of its flocktop
	// Ahead is how far its clock is ahead of ours. The board's times have been corrected for it.
	Ahead time.Duration
	// NoLogin means that there is no way to log in to it, which a jump and a resume need.
	NoLogin bool
}

// Reach says whether a host's rows are current. The set may grow.
type Reach string

// The values of Reach.
const (
	Connecting  Reach = "connecting" // it has not reported yet
	Connected   Reach = "connected"
	Unreachable Reach = "unreachable"
)

// HostSource is the Source of the Problem that a host is out of reach.
const HostSource = "host"

// Host returns the other machine of this name, or nil.
func (b *Board) Host(name string) *Host {
	if at, found := slices.BinarySearchFunc(b.Hosts, name, func(h Host, name string) int { return strings.Compare(h.Name, name) }); found {
		return &b.Hosts[at]
	}
	return nil
}

// Origin names where a problem lies: "tmux", "gpu-box" or "gpu-box/tmux".
func (b *Board) Origin(p Problem) string {
	switch {
	case p.Source == HostSource:
		return p.Host
	case b.Host(p.Host) != nil:
		return OnHost(p.Host, p.Source)
	}
	return p.Source
}

// ThisHost names this machine wherever a host can be named.
const ThisHost = "local"

// On returns the board with only one host's sessions and leftovers. For "" that is this machine.
func (b *Board) On(remote string) *Board {
	one := b.Filter(func(s *Session) bool { return s.remote() == remote })
	one.Leftovers = slices.DeleteFunc(slices.Clone(b.Leftovers), func(l Leftover) bool { return l.Root().Remote != remote })
	return one
}

func (s *Session) remote() string {
	if s.Remote {
		return s.Host
	}
	return ""
}

// Ref is how a process is named on the command line: "3100", or "gpu-box/3100".
func (p *Process) Ref() string {
	if p.Remote != "" {
		return OnHost(p.Remote, strconv.Itoa(p.PID))
	}
	return strconv.Itoa(p.PID)
}

// CheckHostName says why a name cannot stand before the slash of HOST/SESSION.
func CheckHostName(name string) error {
	if name == "" || len(name) > longestHostName || name[0] == '-' || name[0] == '.' || strings.ContainsFunc(name, oddInHostName) {
		return errors.New("a host's name is up to 64 letters, digits and - _ . @, and begins with neither - nor a dot")
	}
	if name == ThisHost {
		return errors.New("that name stands for this machine")
	}
	return nil
}

const longestHostName = 64

func oddInHostName(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("-_.@", r)
}

// AsHostName makes a host's name of any text.
func AsHostName(text string) string {
	name := strings.TrimLeft(strings.Join(strings.FieldsFunc(text, oddInHostName), "-"), "-.")
	return name[:min(len(name), longestHostName)]
}

// OnHost is how an id or a pid of another host is written here.
func OnHost(host, id string) string { return host + "/" + id }

// HostID is the session's id as its own host knows it.
func (s *Session) HostID() string { return s.unqualified(s.ID) }

func (s *Session) qualified(id string) string {
	if s.Remote {
		return OnHost(s.Host, id)
	}
	return id
}

func (s *Session) unqualified(id string) string {
	if s.Remote && len(id) > len(s.Host) && id[len(s.Host)] == '/' && strings.HasPrefix(id, s.Host) {
		return id[len(s.Host)+1:]
	}
	return id
}
