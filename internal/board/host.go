package board

import (
	"errors"
	"slices"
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

// CheckHostName says why a name cannot stand before the slash of HOST/SESSION.
func CheckHostName(name string) error {
	const longest = 64
	odd := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("-_.@", r)
	}
	if name == "" || len(name) > longest || name[0] == '-' || name[0] == '.' || strings.ContainsFunc(name, odd) {
		return errors.New("a host's name is up to 64 letters, digits and - _ . @, and begins with neither - nor a dot")
	}
	return nil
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

func (s *Session) unqualified(id string) string { return strings.TrimPrefix(id, s.qualified("")) }
