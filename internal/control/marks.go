package control

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/store"
	"github.com/flocktop/flocktop/internal/text"
)

// longestName is in characters. Even of the widest, so many fit a line of the board's.
const longestName = 48

// MarkSeen records that the user has looked at a session.
func (l *Local) MarkSeen(s board.Session) error {
	if !s.Unseen {
		return nil
	}
	return l.Marks.See(s.ID, l.Now())
}

// TidyName returns a name as it is kept: one line of printable text.
func TidyName(name string) (string, error) {
	name = strings.Join(strings.Fields(strings.ToValidUTF8(name, "\ufffd")), " ")
	if length := utf8.RuneCountInString(name); length > longestName {
		return "", fmt.Errorf("a name has at most %d characters, and this has %d", longestName, length)
	}
	return text.Line(name, longestName*utf8.UTFMax), nil
}

// Name gives a session a name of the user's. A blank one removes it.
func (l *Local) Name(ctx context.Context, s board.Session, name string) error {
	name, err := TidyName(name)
	if err != nil {
		return err
	}
	bearer, err := l.bearer(ctx, &s)
	if err != nil {
		return err
	}
	if bearer.Session == "" && bearer.Process.PID == 0 {
		return fmt.Errorf("%s has no id yet that a name could be kept with", s.ID)
	}
	bearer.Name, bearer.At = name, l.Now().UTC()
	return l.Marks.SetName(bearer)
}

func (l *Local) bearer(ctx context.Context, s *board.Session) (bearer store.Name, err error) {
	if s.State == board.Ended {
		return monitor.Bearer(s, nil), nil
	}
	err = l.withTarget(ctx, s.ID, func(target *monitor.Target) error {
		bearer = monitor.Bearer(&target.Session, target.Process)
		return nil
	})
	return bearer, err
}

// Hide takes a session off the board until it does something new, or puts it back.
func (l *Local) Hide(s board.Session, hidden bool) error {
	if !hidden {
		return l.Marks.Unhide(s.ID)
	}
	if !s.Hideable() {
		return ErrWaitHidden
	}
	return l.Marks.Hide(s.ID, l.Now())
}

// ErrWaitHidden is why a session that waits is not hidden.
var ErrWaitHidden error = waitHiddenError{}

// waitHiddenError is a refusal, in words that do not speak of sending.
type waitHiddenError struct{}

func (waitHiddenError) Error() string { return "it waits for you, and a wait is never hidden" }

func (e waitHiddenError) Unwrap() error { return &RefusedError{Reason: e.Error()} }
