package control

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

func TestFollow(t *testing.T) {
	is := func(id string, pid int, state board.State) board.Session {
		return board.Session{ID: id, Agent: "claude", PID: pid, State: state}
	}
	type scene struct {
		lasts    time.Duration
		sessions []board.Session
	}
	long := func(sessions ...board.Session) scene { return scene{time.Minute, sessions} }
	brief := func(sessions ...board.Session) scene { return scene{steadyFor / 2, sessions} }
	busy, idle := is("a", 7, board.Working), is("a", 7, board.Idle)
	other := is("b", 7, board.Idle)
	other.Agent = "codex"
	for name, tc := range map[string]struct {
		scenes  []scene
		want    board.Session
		reached bool
	}{
		"it comes to rest":          {[]scene{long(busy), long(idle)}, idle, true},
		"a flicker":                 {[]scene{brief(idle), long(busy)}, busy, false},
		"many boards of one state":  {[]scene{brief(idle), brief(idle), brief(idle), long(busy)}, idle, true},
		"cleared":                   {[]scene{long(busy), long(is("b", 7, board.Idle))}, is("b", 7, board.Idle), true},
		"missing for a moment":      {[]scene{brief(), long(is("b", 7, board.Idle))}, is("b", 7, board.Idle), true},
		"its process comes first":   {[]scene{long(is("a", 8, board.Idle), is("b", 7, board.Working))}, is("b", 7, board.Working), false},
		"detached":                  {[]scene{long(is("a", 0, board.Idle))}, is("a", 0, board.Idle), true},
		"ended":                     {[]scene{long(is("b", 8, board.Idle))}, is("a", 7, board.Ended), false},
		"another agent has its pid": {[]scene{long(other)}, is("a", 7, board.Ended), false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				boards := make(chan *board.Board, len(tc.scenes))
				played := make(chan struct{})
				go func() {
					defer close(played)
					defer close(boards)
					for _, s := range tc.scenes {
						boards <- &board.Board{Sessions: s.sessions}
						time.Sleep(s.lasts)
					}
				}()
				got, reached := follow(busy, []board.State{board.Idle}, boards)
				if got.ID != tc.want.ID || got.PID != tc.want.PID || got.State != tc.want.State || reached != tc.reached {
					t.Errorf("%s, pid %d, is %s, reached %t", got.ID, got.PID, got.State, reached)
				}
				<-played
			})
		})
	}
}
