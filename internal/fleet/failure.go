package fleet

import (
	"errors"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
)

// Failure is an error as it travels. To errors.Is and errors.As it is what it was on the host, so exit codes survive.
type Failure struct { //nolint:errname // it is a message first
	Kind    FailureKind // empty, or unknown, for a plain failure
	Message string
}

// FailureKind names one of control's errors. The set may grow.
type FailureKind string

const (
	refused     FailureKind = "refused"
	stalePrompt FailureKind = "stale"
	ambiguous   FailureKind = "ambiguous"
)

type sentinel struct {
	kind FailureKind
	err  error
}

func sentinels() []sentinel {
	return []sentinel{
		{"wait-hidden", control.ErrWaitHidden}, {"timed-out", control.ErrTimedOut}, {"no-story", control.ErrNoStory},
		{"bad-message", control.ErrBadMessage}, {"no-option", board.ErrNoSuchOption},
		{"no-session", board.ErrNoSession}, {"no-subagent", board.ErrNoSubagent},
	}
}

func failureOf(err error) *Failure {
	if err == nil {
		return nil
	}
	f := &Failure{Message: err.Error()}
	for _, s := range sentinels() {
		if errors.Is(err, s.err) {
			f.Kind = s.kind
			return f
		}
	}
	refusal, isRefusal := errors.AsType[*control.RefusedError](err)
	switch _, several := errors.AsType[*board.AmbiguousError](err); {
	case isRefusal && refusal.Stale:
		f.Kind = stalePrompt
	case isRefusal:
		f.Kind = refused
	case several:
		f.Kind = ambiguous
	}
	return f
}

func (f *Failure) Error() string { return f.Message }

func (f *Failure) Unwrap() error {
	switch f.Kind {
	case refused, stalePrompt:
		return &control.RefusedError{Reason: strings.TrimPrefix(f.Message, new(control.RefusedError).Error()), Stale: f.Kind == stalePrompt}
	case ambiguous:
		return &board.AmbiguousError{}
	}
	for _, s := range sentinels() {
		if s.kind == f.Kind {
			return s.err
		}
	}
	return nil
}
