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

// Find returns the session that a user means by name: an id, a name, a pid, a
// project, or the start or end of an id. Live sessions come before ended ones.
// Only HOST/NAME ever means a session of another host.
func (b *Board) Find(whole string) (*Session, error) {
	remote, name, _ := strings.Cut(whole, "/")
	if name == "" || b.Host(remote) == nil {
		remote, name = "", whole
	}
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

// HasIDPart reports whether part is the start or the end of the session's id.
func (s *Session) HasIDPart(part string) bool {
	return strings.HasPrefix(s.HostID(), part) || strings.HasPrefix(s.ownID(), part) || strings.HasSuffix(s.HostID(), part)
}

// ProcessID is the id of a session that has none of its own yet. It goes on
// naming that process's session afterwards.
func ProcessID(agent string, pid int) string { return agent + ":pid-" + strconv.Itoa(pid) }

// HasOwnID is false while the session is known only by its process.
func (s *Session) HasOwnID() bool { return !strings.HasPrefix(s.ownID(), "pid-") }

func (s *Session) ownID() string { return strings.TrimPrefix(s.HostID(), s.Agent+":") }
