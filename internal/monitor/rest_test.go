package monitor

import (
	"os"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/leftover"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

// still is a monitor that has polled an unchanging machine for a while.
type still struct {
	*pass
	system *proctest.System
	plan   schedule
	world  leftover.World
}

func (s *still) start(pid, parent int) {
	s.system.Add(&proctest.Process{Stat: proc.Stat{ID: proc.ID{PID: pid, Start: 1}, PPID: parent, Name: "sleep"}})
}

func (s *still) poll(t *testing.T) {
	t.Helper()
	if err := s.procs.Scan(s.now, true); err != nil {
		t.Fatal(err)
	}
}

func newStill(t *testing.T) *still {
	t.Helper()
	s := &still{system: &proctest.System{}}
	s.pass = &pass{Monitor: New(Options{System: s.system, Now: func() time.Time { return s.now }}), now: time.Now(), depth: poll}
	s.SetQuery(Query{Unwatched: true})
	s.start(1, 0)
	s.start(2, 1)
	s.poll(t)
	s.owners.take(&leftover.World{Now: s.now})
	s.now = s.now.Add(time.Minute)
	s.owners.Attribution, s.owners.at, s.plan.read = new(leftover.Attribution), s.now, s.now
	s.now = s.now.Add(pollEvery)
	return s
}

func TestWorkIsPutOffOnlyWhileNothingStirs(t *testing.T) {
	for name, test := range map[string]struct {
		change        func(*still)
		rests, stands bool
	}{
		"nothing":               {func(*still) {}, true, true},
		"a long time":           {func(s *still) { s.now = s.now.Add(restFor) }, false, false},
		"a new process":         {func(s *still) { s.start(3, 1) }, false, false},
		"a child of our own":    {func(s *still) { s.start(os.Getpid()+1, os.Getpid()) }, false, true},
		"an exit":               {func(s *still) { delete(s.system.Processes, 2) }, false, false},
		"an exec":               {func(s *still) { s.system.Processes[2].Name = "make" }, true, false},
		"a write":               {func(s *still) { s.plan.change = files.Progress }, false, true},
		"a reader's deadline":   {func(s *still) { s.plan.again = s.now }, false, true},
		"files are not watched": {func(s *still) { s.trouble["files"] = "no watches" }, false, true},
		"someone looks":         {func(s *still) { s.SetQuery(Query{}) }, false, true},
		"another session":       {func(s *still) { s.world.Sessions = []*leftover.Session{{ID: "new"}} }, true, false},
	} {
		s := newStill(t)
		test.change(s)
		rests := s.rests(&s.plan, s.now)
		s.poll(t)
		s.world.Now = s.now
		s.owners.take(&s.world)
		if stands := s.stands(); rests != test.rests || stands != test.stands {
			t.Errorf("after %s the poll is put off: %v; the attribution stands: %v", name, rests, stands)
		}
	}
}
