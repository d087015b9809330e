package notify

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flocktop/flocktop/internal/board"
)

func at(seconds float64) time.Time {
	return time.Unix(1e9, 0).Add(time.Duration(seconds * float64(time.Second)).Round(time.Millisecond))
}

func is(name string, state board.State, reason board.Reason, since float64) board.Session {
	return board.Session{ID: name, Agent: "claude", Project: name, State: state, Reason: reason, Since: at(since)}
}

func asks(name, prompt string, since float64) board.Session {
	s := is(name, board.Waiting, board.Permission, since)
	if prompt != "" {
		s.Prompt = &board.Prompt{ID: fmt.Sprint(name, prompt, since), Text: prompt}
	}
	return s
}

// scene is the world from one second on.
type scene struct {
	at                     float64
	sessions               []board.Session
	quiet, watched, unread bool
	hosts                  []board.Host
	leftovers              []board.Leftover
}

func from(second float64, sessions ...board.Session) scene {
	return scene{at: second, sessions: sessions}
}
func (s scene) quietly() scene     { s.quiet = true; return s }
func (s scene) inView() scene      { s.watched = true; return s }
func (s scene) withFailure() scene { s.unread = true; return s }

// play applies the rules at each scene and whenever they ask, until they ask no more.
func play(t *testing.T, r rules, scenes []scene) (told []string) {
	var m memory
	for i, s := range scenes {
		b := &board.Board{Sessions: s.sessions, Hosts: s.hosts, Leftovers: s.leftovers}
		if s.unread {
			b.Problems = []board.Problem{{Source: "claude"}}
		}
		for now := at(s.at); !now.IsZero() && (i+1 == len(scenes) || now.Before(at(scenes[i+1].at))); {
			alerts, next := r.apply(&m, moment{now, b, s.quiet, func(*board.Session) bool { return s.watched }})
			for _, a := range alerts {
				line := fmt.Sprint(now.Sub(at(0)).Seconds(), " ", a.Kind)
				for _, subject := range a.Subjects {
					line = join(" ", line, join(":", subject.ID, subject.Detail))
				}
				told = append(told, line)
			}
			if now = next; now.After(at(1e5)) {
				t.Fatal("the rules never come to rest")
			}
		}
	}
	return told
}

func TestRules(t *testing.T) {
	x, busy := asks("a", "x", 0), is("a", board.Working, "", 0)
	done := func(since float64) board.Session { return is("a", board.Idle, board.Done, since) }
	crashed := is("a", board.Ended, board.Crashed, 5)
	unnamed, named := asks("pid", "x", 0), asks("a", "x", 0)
	unnamed.PID, named.PID = 7, 7
	for name, tc := range map[string]struct {
		scenes []scene
		want   string
	}{
		"unanswered":             {[]scene{from(0, x)}, "0.3 waiting a:x, 30.3 reminder a:x, 120.3 reminder a:x"},
		"answered":               {[]scene{from(0, x), from(9, busy)}, "0.3 waiting a:x, 10 withdrawn"},
		"over at once":           {[]scene{from(0, x), from(0.2, busy)}, ""},
		"words follow":           {[]scene{from(0, asks("a", "", 0)), from(0.8, x), from(9)}, "0.8 waiting a:x, 10 withdrawn"},
		"words are late":         {[]scene{from(0, asks("a", "", 0)), from(3, x), from(9)}, "1.2 waiting a, 10 withdrawn"},
		"the same command again": {[]scene{from(0, x), from(5, asks("a", "x", 5)), from(9)}, "0.3 waiting a:x, 5 withdrawn, 5.3 waiting a:x, 10 withdrawn"},
		"next of a batch":        {[]scene{from(0, x), from(5, asks("a", "y", 0)), from(9)}, "0.3 waiting a:x, 5 withdrawn, 5.3 waiting a:y, 10 withdrawn"},
		"flicker":                {[]scene{from(0, x), from(2, busy), from(2.5, x), from(9)}, "0.3 waiting a:x, 10 withdrawn"},
		"gets its id":            {[]scene{from(0, unnamed), from(2, named), from(9)}, "0.3 waiting pid:x, 10 withdrawn"},
		"failed reads": {
			[]scene{from(0, x), from(2).withFailure(), from(8, is("a", board.Unknown, "", 8)), from(15, x), from(19)},
			"0.3 waiting a:x, 20 withdrawn",
		},
		"in view":    {[]scene{from(0, x).inView(), from(99)}, ""},
		"looks away": {[]scene{from(0, x).inView(), from(2, x), from(9)}, "5.3 waiting a:x, 10 withdrawn"},
		"burst": {
			[]scene{from(0, x), from(0.2, x, asks("b", "y", 0)), from(0.4, x, asks("b", "y", 0), asks("c", "z", 0)), from(5, x), from(9)},
			"0.7 summary a:x b:y c:z, 10 withdrawn",
		},
		"quiet": {
			[]scene{from(0, x, asks("b", "y", 0)).quietly(), from(50, x).quietly(), from(60, x), from(69)},
			"60 summary a:x, 70 withdrawn",
		},
		"quiet, and all answered":    {[]scene{from(0, x).quietly(), from(5).quietly(), from(60)}, ""},
		"short turn":                 {[]scene{from(0, busy), from(59, done(59))}, ""},
		"chained turns":              {[]scene{from(0, busy), from(70, done(70)), from(71, is("a", board.Working, "", 71)), from(80, done(80))}, "83 finished a"},
		"background task":            {[]scene{from(0, busy), from(70, is("a", board.Idle, board.Background, 70)), from(90, done(90))}, "93 finished a"},
		"dev server":                 {[]scene{from(0, busy), from(70, is("a", board.Idle, board.Background, 70)), from(900, done(900))}, "100 finished a"},
		"interrupted":                {[]scene{from(0, busy), from(70, is("a", board.Idle, board.Interrupted, 70))}, ""},
		"finish in view":             {[]scene{from(0, busy), from(70, done(70)).inView()}, ""},
		"finish in quiet":            {[]scene{from(0, busy), from(70, done(70)).quietly(), from(99, done(70))}, ""},
		"crash":                      {[]scene{from(0, busy), from(5, crashed)}, "6 crashed a"},
		"exit in a turn":             {[]scene{from(0, busy), from(5, is("a", board.Ended, board.Exited, 5))}, ""},
		"crash at rest":              {[]scene{from(0, busy), from(3, done(3)), from(9, crashed)}, ""},
		"crash in quiet":             {[]scene{from(0, busy), from(5, crashed).quietly(), from(9, crashed)}, ""},
		"gone for an instant":        {[]scene{from(0, busy), from(5, crashed), from(5.5, busy)}, ""},
		"crash behind a failed read": {[]scene{from(0, busy), from(5).withFailure(), from(9, crashed)}, "10 crashed a"},
		"finish just after an answer": {
			[]scene{from(0, busy), from(70, asks("a", "x", 70)), from(75, busy), from(77, done(77))}, "70.3 waiting a:x, 76 withdrawn",
		},
	} {
		t.Run(name, func(t *testing.T) {
			told := play(t, rules{reminders: []time.Duration{30 * time.Second, 2 * time.Minute}, longTurn: time.Minute}, tc.scenes)
			if diff := cmp.Diff(tc.want, strings.Join(told, ", ")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestEveryWaitOfAStreamIsHeardSoon(t *testing.T) {
	var (
		scenes   []scene
		sessions []board.Session
	)
	for i := range 40 {
		second := float64(i) / 4
		sessions = append(sessions, asks(fmt.Sprint("s", i), "x", second))
		scenes = append(scenes, from(second, slices.Clone(sessions)...))
	}
	told := play(t, rules{}, scenes)
	for i, s := range sessions {
		var heard float64
		first := slices.IndexFunc(told, func(line string) bool { return strings.Contains(line, " "+s.ID+":") })
		if _, err := fmt.Sscan(told[first], &heard); err != nil || heard-scenes[i].at > 1.6 {
			t.Errorf("%s began at %v: %s", s.ID, scenes[i].at, told[first])
		}
	}
	if len(told) > 10 {
		t.Errorf("%d alerts in ten seconds", len(told))
	}
}

func TestTwoAgentsInOneProjectAreToldApart(t *testing.T) {
	first, second, alone := asks("docs", "x", 0), is("docs", board.Idle, "", 0), asks("api", "y", 0)
	second.ID, second.Agent = "other", "gemini"
	var (
		m      memory
		titles []string
	)
	for _, now := range []float64{0, 2} {
		b := &board.Board{Sessions: []board.Session{first, second, alone}}
		alerts, _ := rules{}.apply(&m, moment{now: at(now), board: b, watched: func(*board.Session) bool { return false }})
		for _, a := range alerts {
			titles = append(titles, a.Title)
		}
	}
	if diff := cmp.Diff([]string{"docs (claude) needs permission", "api needs permission"}, titles); diff != "" {
		t.Error(diff)
	}
}
