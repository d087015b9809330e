package agent

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/flocktop/flocktop/internal/board"
)

// Launch is what an agent's command line tells of its session.
type Launch struct {
	// Resumes are the flags and subcommands that the id of a session follows.
	Resumes []string
	// IsID tells an id from a title or a prompt in that place. Without it, any plain word is one.
	IsID func(word string) bool
	// Forks are the flags that make that id a parent's.
	Forks []string
	// Resume is the command that an id is added to, to bring its session back.
	Resume []string
	// ApprovalsOff are the flags, or flag=value pairs, that let it run anything unasked.
	ApprovalsOff []string
}

// Shaped returns an IsID for the words that match a pattern whole.
func Shaped(pattern string) func(string) bool {
	shape := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^(?:" + pattern + ")$") })
	return func(word string) bool { return shape().MatchString(word) }
}

var isPlainWord = Shaped(`\w[\w.-]{0,127}`)

// SessionID returns the session that a process was told to resume, or "". It may have gone on to another since.
func (l *Launch) SessionID(args []string) string {
	id, _ := Flag(args, l.Resumes...)
	if _, forked := Flag(args, l.Forks...); forked || id == "" || !isPlainWord(id) || l.IsID != nil && !l.IsID(id) {
		return ""
	}
	return id
}

// ResumeArgs returns the command that brings a session back, or nil.
func (l *Launch) ResumeArgs(id string) []string {
	if len(l.Resume) == 0 || !isPlainWord(id) {
		return nil
	}
	return append(slices.Clone(l.Resume), id)
}

// FillMode notes a flag that turns approvals off. Without one the mode is left as it is, as settings can do the same.
func (l *Launch) FillMode(setup *board.Setup, args []string) {
	for _, off := range l.ApprovalsOff {
		flag, want, valued := strings.Cut(off, "=")
		value, found := Flag(args, flag)
		switch {
		case found && valued && value == want:
			setup.Mode, setup.ApprovalsOff = board.Known(want), true
		case found && !valued && !slices.Contains(args, flag+"=false"):
			// The first is the long form, which says more than -y.
			name, _, _ := strings.Cut(l.ApprovalsOff[0], "=")
			if strings.HasPrefix(flag, "--") {
				name = flag
			}
			setup.Mode, setup.ApprovalsOff = board.Known(strings.TrimLeft(name, "-")), true
		}
	}
}
