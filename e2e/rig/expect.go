package rig

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// watchLag is how far watch may be behind list. It is short so that a slow, full rescan cannot hide a missed event.
const watchLag = 12 * time.Second

// ExpectBoard waits until both ways of reading the board agree with a condition: a list that starts from what is
// there now, and the watch that has followed the whole story change by change. It returns the list.
func (w *World) ExpectBoard(condition func(Board) error) (listed Board) {
	w.Helper()
	w.Until(func() error {
		listed = w.List()
		return from("list", condition(listed))
	})
	w.within(watchLag, func() error {
		watched, err := w.watcher.board()
		if err == nil {
			err = condition(watched)
		}
		return from("list agrees, but watch", err)
	})
	return listed
}

func from(command string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", command, err)
	}
	return nil
}

// ExpectSession waits until a live session passes all the checks at once.
func (w *World) ExpectSession(id string, checks ...Check) Session {
	w.Helper()
	session, err := w.ExpectBoard(func(b Board) error { return b.check(id, checks) }).session(id)
	w.Must(err)
	return session
}

// ExpectOnly waits until these are all the live sessions, in any order, and nothing is amiss.
func (w *World) ExpectOnly(ids ...string) {
	w.Helper()
	w.ExpectBoard(func(b Board) error {
		if !slices.Equal(slices.Sorted(slices.Values(b.IDs())), slices.Sorted(slices.Values(ids))) {
			return fmt.Errorf("the sessions are %q, want %q", b.IDs(), ids)
		}
		if len(b.Problems) > 0 {
			return fmt.Errorf("there are problems: %v", b.Problems)
		}
		return nil
	})
}

// ExpectEnded waits until a session has left the board, and passes the checks in list --all.
func (w *World) ExpectEnded(id string, checks ...Check) {
	w.Helper()
	w.ExpectBoard(func(b Board) error {
		if slices.Contains(b.IDs(), id) {
			return fmt.Errorf("session %s is still on the board", id)
		}
		return nil
	})
	w.Until(func() error { return from("list --all", w.List("--all").check(id, checks)) })
}

func (b Board) check(id string, checks []Check) error {
	session, err := b.session(id)
	if err != nil {
		return err
	}
	var faults []error
	for _, check := range checks {
		faults = append(faults, check(session))
	}
	return errors.Join(faults...)
}
