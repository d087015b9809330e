package journal

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// story is a journal, a clock and a board. It begins ten minutes before a month ends.
type story struct {
	*testing.T
	folder     Folder
	start, now time.Time
	board      board.Board
	keeper     *Keeper
	due        time.Time
}

func newStory(t *testing.T) *story {
	start := time.Date(2026, 11, 30, 23, 50, 0, 0, time.UTC)
	s := &story{T: t, folder: In(t.TempDir()), start: start, now: start}
	s.takeOver(false)
	return s
}

func (s *story) takeOver(relieving bool) {
	s.keeper = s.folder.Keep(relieving)
	s.due = s.keeper.Note(s.now, &s.board)
}

func (s *story) waits(project string) board.Session {
	return board.Session{ID: "claude:" + project, PID: int(project[0]), Project: project, State: board.Waiting, Since: s.now}
}

func (s *story) show(sessions ...board.Session) {
	s.board.Sessions = sessions
	s.due = s.keeper.Note(s.now, &s.board)
}

// run lets time pass, and wakes the keeper whenever it asked for that.
func (s *story) run(d time.Duration) {
	end := s.now.Add(d)
	for !s.due.After(end) {
		s.now = s.due
		s.due = s.keeper.Note(s.now, &s.board)
	}
	s.now = end
}

func (s *story) skip(d time.Duration) { s.now = s.now.Add(d) }

// expect takes "observed; project count open mean longest total; ...".
func (s *story) expect(since, keptAt time.Time, want string) {
	s.Helper()
	stats, err := s.folder.Stats(s.Context(), since, s.now, keptAt)
	got := stats.Observed.String()
	for _, p := range stats.Projects {
		got += fmt.Sprintf("; %s %d %d %v %v %v", p.Project, p.Count, p.Open, p.Mean(), p.Longest, p.Total)
	}
	for _, p := range stats.Problems {
		got += "; " + p.Message[strings.LastIndex(p.Message, "skipped"):]
	}
	if got != want || err != nil {
		s.Errorf("got %q (%v), want %q", got, err, want)
	}
}

var nobody time.Time

func TestWaitsAreSummedByProjectAndCutToThePeriod(t *testing.T) {
	s := newStory(t)
	web := s.waits("web")
	s.show(s.waits("api"), web)
	s.run(10 * time.Second)
	s.show(s.waits("api"), web) // its next prompt, with no work seen between
	s.run(30 * time.Second)
	s.show(web) // a crash of the agent
	s.run(20 * time.Minute)
	s.expect(s.start, s.now, "20m40s; web 1 1 20m40s 20m40s 20m40s; api 2 0 20s 30s 40s")
	s.show()
	s.expect(s.start.Add(30*time.Second), s.now, "20m10s; web 1 0 20m10s 20m10s 20m10s; api 1 0 10s 10s 10s")
	s.expect(s.start.Add(15*time.Minute), s.now, "5m40s; web 1 0 5m40s 5m40s 5m40s")
}

func TestUnobservedTimeStretchesNoWait(t *testing.T) {
	for name, wake := range map[string]func(*story){
		"sleep": func(s *story) { s.show(s.board.Sessions...) },
		"crash": func(s *story) { s.takeOver(false) },
		"both":  func(s *story) { s.takeOver(true) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory(t)
			s.show(s.waits("api"))
			s.run(150 * time.Second)
			s.skip(8 * time.Hour)
			s.expect(s.start, nobody, "2m0s; api 1 0 2m0s 2m0s 2m0s")
			s.expect(s.start, s.now, "2m0s; api 1 0 2m0s 2m0s 2m0s")
			wake(s)
			s.run(5 * time.Second)
			s.show()
			s.expect(s.start, nobody, "2m5s; api 1 0 2m5s 2m5s 2m5s")
		})
	}
}

func TestAHandoverLeavesAGapOnlyIfThereWasOne(t *testing.T) {
	s := newStory(t)
	s.show(s.waits("api"))
	s.run(40 * time.Second)
	s.takeOver(true) // the first is killed
	s.run(10 * time.Second)
	s.keeper.Leave(s.now)
	s.skip(20 * time.Second)
	s.takeOver(false)
	s.run(5 * time.Second)
	s.expect(s.start, s.now, "55s; api 1 1 55s 55s 55s")
}

func TestAWaitIsOneThroughARenameAndAFailedRead(t *testing.T) {
	s := newStory(t)
	w := s.waits("api")
	s.show(w)
	s.run(time.Second)
	s.show()
	s.run(time.Second)
	s.show(w)
	s.run(time.Second)
	w.ID, w.Since, w.Prompt = "claude:its-own", w.Since.Add(100*time.Millisecond), &board.Prompt{ID: "1"}
	s.show(w)
	s.run(time.Second)
	s.expect(s.start, s.now, "4s; api 1 1 3s 3s 3s")
}

func TestAKillWithinAWriteLosesAndDoublesNothingElse(t *testing.T) {
	s := newStory(t)
	s.show(s.waits("api"))
	before, _ := s.folder.current().Read()
	s.run(10 * time.Second)
	before.Until = s.now.Add(-time.Second)
	s.show()
	// The wait's end was appended, then half a line, and current.json was not replaced.
	path := filepath.Join(string(s.folder), monthOf(s.now))
	lines, _ := os.ReadFile(path)
	if err := os.WriteFile(path, append(lines, "{\"format\":2}\n{\"format\":1,\"fr"...), 0o600); err != nil || s.folder.current().Write(before) != nil {
		t.Fatal("cannot damage the journal:", err)
	}
	s.skip(time.Hour)
	s.takeOver(false)
	s.show(s.waits("web"))
	s.run(time.Second)
	s.show()
	s.expect(s.start, nobody, "10s; api 1 0 10s 10s 10s; web 1 0 1s 1s 1s; skipped 1 damaged line; skipped 1 line from a later flocktop: upgrade this one")
}

func TestQuietHoursAddNoLine(t *testing.T) {
	s := newStory(t)
	s.run(3 * time.Hour)
	if entries, _ := os.ReadDir(string(s.folder)); len(entries) != 1 {
		t.Errorf("it holds %v, want only current.json", entries)
	}
	s.expect(s.start, nobody, "3h0m0s")
}
