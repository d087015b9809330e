package fleet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
)

var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

// wire is a Transport to hosts in this process. All that it carries is encoded and decoded.
type wire map[string]*Host

func (wire) Run(context.Context, Receiver) {}

func (w wire) Call(ctx context.Context, host string, r Request) (Reply, error) {
	return travel(w[host].Do(ctx, travel(r))), nil
}

func travel[T any](message T) T {
	data, err := Encode(message)
	if err == nil {
		message, err = Decode[T](data)
	}
	if err != nil {
		panic(err)
	}
	return message
}

// joined returns a fleet on "laptop" whose clock stands at noon, and its only transport's receiver.
func joined(local control.Control, hosts wire, own ...board.Session) (*Fleet, Receiver) {
	f := New(local, "laptop", func() time.Time { return noon }, hosts)
	f.Offer(&board.Board{Sessions: own})
	receiver{f, 0}.Settled()
	return f, receiver{f, 0}
}

func whole(sessions ...board.Session) Update {
	return travel(new(Teller).Tell(&board.Board{Sessions: sessions}, noon))
}

func asking(id string, pid int) board.Session {
	return board.Session{
		ID: "bot:" + id, Agent: "bot", Host: "laptop", PID: pid, Project: "api", State: board.Waiting, Since: noon.Add(-time.Minute),
		Prompt: &board.Prompt{ID: "p1", Text: "Bash: ls", Answerable: true},
	}
}

func rows(b *board.Board) (all []string) {
	for _, s := range b.Sessions {
		all = append(all, fmt.Sprintf("%s %s stale=%t", s.ID, s.State, s.Stale))
	}
	return all
}

func expectRows(t *testing.T, f *Fleet, want ...string) {
	t.Helper()
	if got := rows(f.Board()); !slices.Equal(got, want) {
		t.Errorf("the rows are %q, want %q", got, want)
	}
}

func TestOnlyChangesTravelAndTheBoardFollowsThem(t *testing.T) {
	f, to := joined(nil, nil)
	var teller Teller
	tell := func(sessions ...board.Session) Update {
		u := travel(teller.Tell(&board.Board{Sessions: sessions}, noon))
		to.Update("gpu", travel(u))
		return u
	}
	a, b := asking("a", 1), asking("b", 2)
	tell(a, b)
	if u := tell(a, b); !u.Empty() {
		t.Errorf("with no change it sent %+v", u)
	}
	b.State = board.Working
	if u := tell(a, b); len(u.Sessions) != 1 || u.Whole || u.Rest != nil {
		t.Errorf("for one change it sent %+v", u)
	}
	expectRows(t, f, "gpu/bot:a waiting stale=false", "gpu/bot:b working stale=false")
	tell(b)
	expectRows(t, f, "gpu/bot:b working stale=false")
	to.Update("gpu", whole(a))
	expectRows(t, f, "gpu/bot:a waiting stale=false")
}

func TestAHostPassesOnNothingOfAnotherAndNobodyPosesAsUs(t *testing.T) {
	f, to := joined(nil, nil, asking("own", 1))
	u := whole(asking("far", 2))
	u.Rest.Leftovers, u.Rest.Problems = []board.Leftover{{Processes: []board.Process{{PID: 9}}}}, []board.Problem{{Source: "tmux"}}
	for _, name := range []string{"gpu", "laptop", "LAPTOP", "local", "a/b", "-x", "", "a\x1b"} {
		to.Update(name, travel(u))
	}
	expectRows(t, f, "bot:own waiting stale=false", "gpu/bot:far waiting stale=false")
	passed := new(Teller).Tell(f.Board(), noon)
	if len(passed.Sessions) != 1 || passed.Sessions[0].ID != "bot:own" || len(passed.Rest.Leftovers) > 0 ||
		slices.ContainsFunc(passed.Rest.Problems, func(p board.Problem) bool { return p.Source != namesakeSource }) {
		t.Errorf("it passed on %+v and %+v", passed.Sessions, passed.Rest)
	}
}

func TestAHostThatIsAwayKeepsItsRowsAndTakesNoAction(t *testing.T) {
	own := asking("own", 1)
	own.State = board.Idle
	f, to := joined(nil, nil, own)
	to.Update("gpu", whole(asking("a", 1)))
	before := f.Board()
	to.Stale("gpu", errors.New("no route\x1b[2J"))
	expectRows(t, f, "bot:own idle stale=false", "gpu/bot:a waiting stale=true")
	b := f.Board()
	if want := (board.Problem{Host: "gpu", Source: "host", Message: "no route␛[2J"}); !slices.Equal(b.Problems, []board.Problem{want}) {
		t.Errorf("the problems are %+v", b.Problems)
	}
	if b.Sessions[1].Prompt.Answerable || !before.Sessions[0].Prompt.Answerable {
		t.Error("only the stale row's prompt must be closed")
	}
	if _, refused := errors.AsType[*control.RefusedError](f.Answer(t.Context(), before.Sessions[0], board.Allow)); !refused {
		t.Error("an answer was not refused")
	}
	to.Update("gpu", Heartbeat(noon))
	expectRows(t, f, "gpu/bot:a waiting stale=false", "bot:own idle stale=false")
	to.Gone("gpu")
	expectRows(t, f, "bot:own idle stale=false")
}

func TestOnlyAHostsNameLeadsToItsSessions(t *testing.T) {
	f, to := joined(nil, nil, asking("own", 1))
	far := asking("far", 2)
	far.Name, far.Project = "login", "web"
	to.Update("gpu", whole(far, asking("own", 1)))
	for name, want := range map[string]string{
		"1": "bot:own", "api": "bot:own", "own": "bot:own", "bot:pid-1": "bot:own",
		"2": "", "far": "", "web": "", "login": "", "bot:far": "", "bot:pid-2": "", "gpu": "", "gpu/": "", "g": "", "u/bot:far": "", "other/far": "",
		"gpu/2": "gpu/bot:far", "gpu/web": "gpu/bot:far", "gpu/login": "gpu/bot:far", "gpu/bot:far": "gpu/bot:far", "gpu/ar": "gpu/bot:far",
		"gpu/bot:pid-1": "gpu/bot:own",
	} {
		var got string
		if s, err := f.Board().Find(name); err == nil {
			got = s.ID
		}
		if got != want {
			t.Errorf("%q is %q, want %q", name, got, want)
		}
	}
}

func TestTimesAreCorrectedAndDoNotJitter(t *testing.T) {
	now := noon
	f := New(nil, "laptop", func() time.Time { return now }, wire{})
	f.Offer(new(board.Board))
	to, s := receiver{f, 0}, asking("a", 1)
	s.Since = s.Since.Add(time.Hour)
	u := whole(s)
	u.Sent = noon.Add(time.Hour)
	to.Update("gpu", u)
	first := f.Board()
	for _, step := range []struct {
		what         string
		after, seems time.Duration
		waited       time.Duration // at noon
	}{
		{"an hour ahead", 0, time.Hour, time.Minute},
		{"a slow message", time.Second, time.Hour - 1500*time.Millisecond, time.Minute},
		{"a backlog", 40 * time.Second, time.Hour - 40*time.Second, time.Minute},
		{"the backlog's end", 0, time.Hour, time.Minute},
		{"a clock set back", time.Minute, 0, time.Minute},
		{"and still so", time.Minute, 0, time.Minute - time.Hour},
		{"a clock set forward", 0, 2 * time.Hour, time.Minute + time.Hour},
	} {
		now = now.Add(step.after)
		to.Update("gpu", Heartbeat(now.Add(step.seems)))
		if got := f.Board().Sessions[0]; noon.Sub(got.Since) != step.waited || !got.StartedAt.IsZero() || got.ID != "gpu/bot:a" {
			t.Errorf("after %s: %s has waited %v, want %v", step.what, got.ID, noon.Sub(got.Since), step.waited)
		}
	}
	if noon.Sub(first.Sessions[0].Since) != time.Minute {
		t.Error("a board changed after it was published")
	}
}

func TestAnotherProtocolSaysWhichSideToUpdate(t *testing.T) {
	for protocol, want := range map[int]string{Protocol + 1: "update this one", Protocol - 1: "update it"} {
		f, to := joined(nil, nil)
		u := whole(asking("a", 1))
		u.Protocol = protocol
		to.Update("gpu", u)
		if b := f.Board(); len(b.Sessions) > 0 || len(b.Problems) != 1 || !strings.HasSuffix(b.Problems[0].Message, want) {
			t.Errorf("protocol %d gave %q and %+v", protocol, rows(b), b.Problems)
		}
	}
}

// silent expects two hosts, of which one reports.
type silent struct{ wire }

func (silent) Run(_ context.Context, to Receiver) {
	to.Expect("dead")
	to.Update("gpu", whole(asking("a", 1)))
	to.Settled()
}

func TestASilentHostIsNamedAfterItsTimeAndNotWaitedForIfNotWanted(t *testing.T) {
	for _, c := range []struct {
		only          []string
		took          time.Duration
		rows, problem string
	}{
		{nil, Patience, "bot:own gpu/bot:a", "dead: no answer within 3s"},
		{[]string{"gpu"}, 0, "gpu/bot:a", ""},
		{[]string{"laptop", "typo"}, 0, "bot:own", "typo: no such host"},
	} {
		synctest.Test(t, func(t *testing.T) {
			f, began := New(nil, "laptop", time.Now, silent{}), time.Now()
			f.Only(c.only)
			defer f.Connect(t.Context())()
			f.Offer(&board.Board{Sessions: []board.Session{asking("own", 1)}})
			f.Settle(t.Context(), f.After(Patience))
			b := f.Board()
			var ids, problems []string
			for _, s := range b.Sessions {
				ids = append(ids, s.ID)
			}
			for _, p := range b.Problems {
				problems = append(problems, b.Origin(p)+": "+p.Message)
			}
			if slices.Sort(ids); time.Since(began) != c.took || strings.Join(ids, " ") != c.rows || strings.Join(problems, "") != c.problem {
				t.Errorf("%q: after %v it has %q and %q", c.only, time.Since(began), ids, problems)
			}
		})
	}
}

func TestABurstMakesOneBoardAndAHeartbeatNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, to := joined(nil, nil)
		boards := make(chan int, 1000)
		go f.Watch(t.Context(), func(b *board.Board) { boards <- len(b.Sessions) })
		synctest.Wait()
		for i := range 200 {
			to.Update(fmt.Sprint("host", i), whole(asking("a", 1)))
		}
		time.Sleep(time.Second)
		to.Update("host1", Heartbeat(noon))
		time.Sleep(time.Second)
		if len(boards) != 2 || <-boards != 0 || <-boards != 200 {
			t.Error("want the first board, and one with all 200")
		}
	})
}

func TestAWaitOutlastsACutLinkAndFollowsNoOtherHostsPid(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, to := joined(nil, nil)
		idle := asking("b", 1)
		idle.State = board.Idle
		to.Update("gpu", whole(asking("a", 1)))
		to.Update("dev", whole(idle))
		s, _ := f.Board().Find("gpu/a")
		done := make(chan string, 1)
		go func() {
			s, err := f.Wait(t.Context(), *s, []board.State{board.Idle, board.Ended})
			done <- fmt.Sprint(s.ID, " ", s.State, " ", err)
		}()
		for _, change := range []func(){func() { to.Stale("gpu", errors.New("cut")) }, func() { to.Gone("gpu") }} {
			change()
			if time.Sleep(time.Minute); len(done) > 0 {
				t.Fatalf("it ended early: %s", <-done)
			}
		}
		to.Update("gpu", whole(idle))
		if got := <-done; got != "gpu/bot:b idle <nil>" {
			t.Error(got)
		}
	})
}

func TestAHostWithOurShortNameIsLeftOutAndNamed(t *testing.T) {
	f, to := joined(nil, nil)
	f.self = "ubuntu.lan"
	to.Update("Ubuntu", whole(asking("a", 1)))
	expectRows(t, f)
	if problems := f.Board().Problems; len(problems) != 1 || !strings.HasPrefix(problems[0].Message, "Ubuntu is left out") {
		t.Errorf("the problems are %v", problems)
	}
	if to.Gone("Ubuntu"); len(f.Board().Problems) > 0 {
		t.Errorf("once it has gone, the problems are %v", f.Board().Problems)
	}
}

func TestAHostWithTooManySessionsKeepsThoseThatMatter(t *testing.T) {
	f, to := joined(nil, nil)
	var (
		teller Teller
		ended  []board.Session
	)
	for i := range maxSessions + 5 {
		ended = append(ended, board.Session{ID: fmt.Sprint("bot:", i), State: board.Ended})
	}
	for _, sessions := range [][]board.Session{ended, slices.Insert(slices.Clone(ended), 0, asking("new", 1))} {
		to.Update("gpu", travel(teller.Tell(&board.Board{Sessions: sessions}, noon)))
	}
	if b := f.Board(); len(b.Sessions) != maxSessions || b.Sessions[0].ID != "gpu/bot:new" || len(b.Problems) != 1 {
		t.Errorf("it has %d rows, of which the first is %s, and the problems %v", len(b.Sessions), b.Sessions[0].ID, b.Problems)
	}
}

func TestAHostWithoutAnIdentityIsTakenForTheTwinThatClaimsIt(t *testing.T) {
	f := New(nil, "laptop", func() time.Time { return noon }, wire{}, wire{})
	f.Offer(new(board.Board))
	claim := func(alias string) Update {
		return (&Teller{Alias: alias}).Tell(&board.Board{Sessions: []board.Session{asking("a", 1)}}, noon)
	}
	receiver{f, 1}.Update("old", claim("gpu")) // a later transport's claim counts for nothing
	receiver{f, 0}.Update("gpu", claim("old"))
	expectRows(t, f, "gpu/bot:a waiting stale=false")
	receiver{f, 0}.Gone("gpu")
	expectRows(t, f, "old/bot:a waiting stale=false")
}
