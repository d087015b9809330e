package board

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// ErrNoSession means that no session has the name asked for.
var ErrNoSession = errors.New("no such session")

// AmbiguousError means that several sessions have the name asked for.
type AmbiguousError struct {
	Name    string
	Matches []*Session
}

func (e *AmbiguousError) Error() string {
	var message strings.Builder
	fmt.Fprintf(&message, "%q matches %d sessions:", e.Name, len(e.Matches))
	for _, s := range e.Matches {
		fmt.Fprintf(&message, "\n  %s  %s  %s", s.ID, s.State, s.Title)
	}
	return message.String()
}

// OnlyWait returns the match that waits, if exactly one does. An answer can be meant for no other.
func (e *AmbiguousError) OnlyWait() (only *Session) {
	for _, s := range e.Matches {
		if s.State != Waiting {
			continue
		}
		if only != nil {
			return nil
		}
		only = s
	}
	return only
}

// Find returns the session that a user means by name: an id, a name, a pid, a
// project, or the start or end of an id. Live sessions come before ended ones.
// Only HOST/NAME ever means a session of another host.
func (b *Board) Find(whole string) (*Session, error) {
	remote, name, _ := strings.Cut(whole, "/")
	if name == "" || b.Host(remote) == nil {
		remote, name = "", whole
	}
	return b.findOn(remote, name, whole)
}

// findOn looks among one host's sessions; "" is this machine. An error quotes whole.
func (b *Board) findOn(remote, name, whole string) (*Session, error) {
	for _, ended := range []bool{false, true} {
		for _, means := range meanings() {
			var matches []*Session
			for i := range b.Sessions {
				if s := &b.Sessions[i]; name != "" && (s.State == Ended) == ended && s.remote() == remote && means(s, name) {
					matches = append(matches, s)
				}
			}
			if len(matches) == 1 {
				return matches[0], nil
			}
			if len(matches) > 1 {
				return nil, &AmbiguousError{Name: whole, Matches: matches}
			}
		}
	}
	return nil, fmt.Errorf("%w: %q", ErrNoSession, whole)
}

func meanings() []func(*Session, string) bool {
	return []func(*Session, string) bool{
		func(s *Session, name string) bool { return s.HostID() == name || s.ownID() == name },
		func(s *Session, name string) bool { return s.Name == name },
		func(s *Session, name string) bool {
			return s.PID != 0 && name == strconv.Itoa(s.PID) || s.StartedAs(s.qualified(name))
		},
		func(s *Session, name string) bool { return s.Project == name },
		(*Session).HasIDPart,
	}
}

// HasIDPart reports whether part is the start or the end of the session's id, or the start of its short id.
func (s *Session) HasIDPart(part string) bool {
	const distinctive = 4
	own := s.ownID()
	return strings.HasPrefix(s.HostID(), part) || strings.HasPrefix(own, part) || strings.HasSuffix(s.HostID(), part) ||
		len(part) >= distinctive && strings.HasPrefix(own[max(len(own)-shortIDLength, 0):], part)
}

const shortIDLength = 8

// ShortID is the end of a session's id, long enough to name only that session on this board.
// The start would not do: ids that begin with a timestamp share it.
func (b *Board) ShortID(s *Session) string {
	const shortEnough = 12
	own, length := []rune(s.ownID()), shortIDLength
	if len(own) <= shortEnough {
		length = len(own)
	}
	for ; length <= len(own); length++ {
		id := string(own[len(own)-length:])
		if found, err := b.findOn(s.remote(), id, id); err == nil && found.ID == s.ID && id[0] != '-' { // a dash would make it a flag
			return s.qualified(id)
		}
	}
	return s.ID
}

// ProcessID is the id of a session that has none of its own yet. It goes on
// naming that process's session afterwards.
func ProcessID(agent string, pid int) string { return agent + ":pid-" + strconv.Itoa(pid) }

// HasOwnID is false while the session is known only by its process.
func (s *Session) HasOwnID() bool { return !strings.HasPrefix(s.ownID(), "pid-") }

func (s *Session) ownID() string { return strings.TrimPrefix(s.HostID(), s.Agent+":") }
