package bus

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/fleet"
	"github.com/flocktop/flocktop/internal/sandbox"
)

func TestBoardsFollowHostsUntilTheyLeave(t *testing.T) {
	w := newWorld(t)
	w.pace.beat, w.pace.linger = 500*time.Millisecond, time.Hour
	w.listed(w.member("early")).showsAtOnce("")
	v, itself := w.viewer(w.member("laptop")), w.viewer(w.member("a"))
	hasty := w.viewer(w.member("hasty", func(m *Member) { m.pace.linger = 0 }))
	a := w.host(w.member("a"), working("pid-1"), idle("2"))
	w.host(w.member("b"), idle("2"))
	w.host(w.member("c", func(m *Member) { m.subjects = "another" }), idle("3"))
	v.shows("a/2 idle, a/pid-1 working, b/2 idle")

	a.has(waiting("1"), idle("2"))
	v.shows("a/1 waiting, a/2 idle, b/2 idle")
	hasty.shows("a/1 waiting, a/2 idle, b/2 idle")
	itself.shows("b/2 idle")
	w.listed(w.member("late")).showsAtOnce("a/1 waiting, a/2 idle, b/2 idle")
	w.listed(w.member("late"), "b").showsAtOnce("b/2 idle")
	w.listed(w.member("late"), "nobody").showsAtOnce("")

	a.stop()
	v.shows("a/1 waiting (stale), a/2 idle (stale), b/2 idle")
	w.until("has stopped", v.problems)
	hasty.shows("b/2 idle")
	if late := w.listed(w.member("late")); late.problems() != "[]" || strings.Contains(w.contents(), "a.row") {
		t.Errorf("a host that has left leaves the problems %s, and:\n%s", late.problems(), w.contents())
	}
	w.host(w.member("a"), waiting("1"))
	v.shows("a/1 waiting, b/2 idle")
	hasty.shows("a/1 waiting, b/2 idle")
}

func TestASilentHostIsStaleAndThenDropped(t *testing.T) {
	w := newWorld(t)
	w.pace.beat, w.pace.stale = 200*time.Millisecond, 2*time.Second
	const fast, slow = 3 * time.Hour, -2 * time.Hour
	cable, began, asks := w.cable(), time.Now(), waiting("1")
	asks.Since = began.Add(fast)
	a := w.host(w.member("a", through(cable), ahead(fast)), asks, idle("2"))
	v := w.viewer(w.member("laptop"))
	hasty := w.viewer(w.member("hasty", func(m *Member) { m.pace.drop = 3 * time.Second }))
	v.shows("a/1 waiting, a/2 idle")
	hasty.shows("a/1 waiting, a/2 idle")

	cable.Cut()
	a.has(asks, working("3"))
	v.shows("a/1 waiting (stale), a/2 idle (stale)")
	hasty.shows("")
	late := w.listed(w.member("late", ahead(slow)))
	late.showsAtOnce("a/1 waiting (stale), a/2 idle (stale)")
	if off := late.session("a/1").Since.Sub(began.Add(slow)); off.Abs() > time.Minute {
		t.Errorf("by the board's own clock, the wait began %v from when it did", off)
	}
	if silence := time.Now().Add(slow).Sub(late.Board().Host("a").HeardAt); silence < w.pace.stale || silence > time.Hour {
		t.Errorf("the host was last heard from %v ago", silence)
	}

	cable.Mend()
	for _, v := range []*viewer{v, hasty, late} {
		v.shows("a/1 waiting, a/3 working")
	}
}

func TestNothingIsLostWithTheServer(t *testing.T) {
	w := newWorld(t)
	w.pace.beat = 500 * time.Millisecond
	cable := w.cable()
	a, v := w.host(w.member("a"), working("1"), idle("2")), w.viewer(w.member("laptop"))
	w.host(w.member("b", through(cable)), waiting("3"))
	v.shows("a/1 working, a/2 idle, b/3 waiting")

	w.server.Kill()
	v.shows("a/1 working (stale), a/2 idle (stale), b/3 waiting (stale)")
	w.until("connection refused", v.problems)
	w.until("connection refused", a.report)
	a.has(waiting("1"), idle("2"))
	w.must(w.server.Resume())
	v.shows("a/1 waiting, a/2 idle, b/3 waiting")

	cable.Cut()
	w.server.Kill()
	w.must(w.server.LoseStore())
	a.has(waiting("1"))
	w.must(w.server.Resume())
	v.shows("a/1 waiting, b/3 waiting (stale)")
	w.until("since the server lost", v.problems)
	cable.Mend()
	v.shows("a/1 waiting, b/3 waiting")

	// Neither of these breaks a connection.
	admin := w.link(w.member("admin")).streams
	for _, erase := range []func() error{func() error { return admin.PurgeStream("KV_flocktop") }, func() error { return admin.DeleteKeyValue("flocktop") }} {
		w.must(erase())
		w.viewer(w.member("late")).shows("a/1 waiting, b/3 waiting")
	}
	a.has(idle("1"))
	v.shows("a/1 idle, b/3 waiting")
	w.until("[]", v.problems)
	w.until("[<nil>]", a.report)
}

func TestOneOfTwoWatchersPublishes(t *testing.T) {
	w := newWorld(t)
	state, v := t.TempDir(), w.viewer(w.member("laptop"))
	first := w.hostIn(state, w.member("a"), idle("first"))
	v.shows("a/first idle")
	second := w.hostIn(state, w.member("a"), idle("second"))
	first.has(working("first"))
	v.shows("a/first working")
	if holder, held := WhoPublishes(state); !held || holder != (Holder{PID: os.Getpid(), Allows: fleet.Acts}) || strings.Contains(w.contents(), "second") {
		t.Errorf("the holder is %v, %v, and the bucket has:\n%s", holder, held, w.contents())
	}
	first.stop()
	v.shows("a/second idle")
	second.stop()
	if _, held := WhoPublishes(state); held {
		t.Error("the post is still held")
	}
}

func TestAWatcherThatIsSuspendedIsRelievedAndThenStandsBy(t *testing.T) {
	w := newWorld(t)
	state, v := t.TempDir(), w.viewer(w.member("laptop"))
	first := w.hostIn(state, w.member("a"), idle("first"))
	v.shows("a/first idle")
	w.until("true", func() string {
		holder, _ := WhoPublishes(state)
		return fmt.Sprint(holder.Problem == "")
	})
	// This process cannot suspend itself, so another stands for it.
	sleeper := sandbox.Exec(t.Context(), "sh", "-c", "kill -STOP $$")
	w.must(sleeper.Start())
	t.Cleanup(func() { _ = sleeper.Wait() }) // it reports the kill
	w.must(holderIn(state).Write(Holder{PID: sleeper.Process.Pid}))

	second := w.hostIn(state, w.member("a"), idle("second"))
	v.shows("a/second idle")
	first.has(working("first"))
	second.has(working("second"))
	v.shows("a/second working")
	second.stop()
	v.shows("a/first working")
	if got := first.report() + second.report(); got != "[<nil>][<nil>]" {
		t.Errorf("they reported %s", got)
	}
}

func TestOfTwoMachinesWithOneNameTheLaterHasIt(t *testing.T) {
	w := newWorld(t)
	v := w.viewer(w.member("laptop"))
	w.pace.beat, w.pace.stale = 100*time.Millisecond, 2*time.Second
	earlier := w.host(w.member("twin"), waiting("1"), idle("earlier"))
	v.shows("twin/1 waiting, twin/earlier idle")
	later := w.host(w.member("twin"), waiting("1"), idle("later"))
	w.until("set fleet.name", earlier.report)
	v.shows("twin/1 waiting, twin/later idle")
	w.must(v.Answer(t.Context(), v.session("twin/1"), "allow"))
	if got := earlier.requests() + later.requests(); got != "[][answer 1 p1 allow]" {
		t.Errorf("they were asked %s", got)
	}
	later.stop()
	v.shows("twin/1 waiting, twin/earlier idle")
}

func TestWhatIsNotAHostsOwnWordIsIgnored(t *testing.T) {
	w := newWorld(t)
	v := w.viewer(w.member("laptop"))
	huge := waiting("1")
	huge.Prompt.Text = strings.Repeat("\"", board.MaxPrompt)
	huge.Processes = make([]board.Process, 600)
	for i := range huge.Processes {
		huge.Processes[i].Command = strings.Repeat("x", 1000)
	}
	w.host(w.member("a"), huge)
	v.shows("a/1 waiting")
	if s := v.session("a/1"); s.Prompt.Text != huge.Prompt.Text || s.Processes != nil {
		t.Errorf("a row that was too large has a prompt of %d bytes and %d processes", len(s.Prompt.Text), len(s.Processes))
	}

	l := w.link(w.member("other"))
	for _, put := range [][2]string{
		{"junk.head", "\xff{"}, {"junk.head", `{"stream":"KV_flocktop","seq":1}`}, {"junk.head", `{"Protocol":1,"Run":"a.>"}`},
		{"junk", "{}"}, {"junk.row.a.b", "{}"}, {"j=k.head", `{"Protocol":1,"Run":"r"}`},
		{"newer.head", `{"Protocol":99}`},
		{"liar.row.1", `{"Session":{"ID":"1","Host":"a","State":"gone","Title":"\u001b[2J"}}`},
		{"liar.row.2", `{"Session":{"ID":"unlisted"}}`}, {"liar.row.3", strings.Repeat("[", 1000)}, {"liar.row.4", `{}`},
		{"liar.head", fmt.Sprintf(`{"Protocol":%d,"Run":"r","Rows":["5","4","3","1"]}`, fleet.Protocol)},
	} {
		_, err := l.put(&nats.Msg{Subject: "$KV.flocktop." + put[0], Data: []byte(put[1])})
		w.must(err)
	}
	for _, v := range []*viewer{v, w.listed(w.member("late"))} {
		v.shows("a/1 waiting, liar/1 unknown")
		if b, s := v.Board(), v.session("liar/1"); len(b.Hosts) != 3 || s.Host != "liar" || strings.Contains(s.Title, "\x1b") {
			t.Errorf("the hosts are %v, and the liar's row is %+v", b.Hosts, s)
		}
		w.until("too new", v.problems)
	}
}

// bySSH is an earlier transport, which a test speaks for.
type bySSH struct {
	fleet.Transport
	to chan fleet.Receiver
}

func (t bySSH) Run(_ context.Context, to fleet.Receiver) { t.to <- to }

func TestAHostThatSSHReachesTooIsShownOnce(t *testing.T) {
	w, ssh := newWorld(t), bySSH{to: make(chan fleet.Receiver, 1)}
	same, other, third := w.host(w.member("same"), idle("1")), w.host(w.member("other"), idle("2")), w.host(w.member("third"), idle("3"))
	v := &viewer{fleet.New(nil, "this-machine", time.Now, ssh, w.member("laptop").Subscriber()), w}
	v.Offer(new(board.Board))
	t.Cleanup(v.Connect(t.Context()))
	v.shows("other/2 idle, same/1 idle, third/3 idle")

	to := <-ssh.to
	to.Update("same", new(fleet.Teller).Tell(&board.Board{Sessions: []board.Session{idle("1")}}, time.Now()))
	to.Update("gpu", (&fleet.Teller{Alias: "other", Identity: Identity(other.host.StateDir)}).Tell(&board.Board{Sessions: []board.Session{idle("2")}}, time.Now()))
	// These have the name, and are not the machine.
	to.Update("namesake", (&fleet.Teller{Alias: "third", Identity: Identity(t.TempDir())}).Tell(new(board.Board), time.Now()))
	to.Update("liar", (&fleet.Teller{Alias: "third"}).Tell(new(board.Board), time.Now()))
	same.has(working("1"))
	other.has(working("2"))
	w.listed(w.member("late")).shows("other/2 working, same/1 working, third/3 idle")
	third.has(working("3"))
	v.shows("gpu/2 idle, same/1 idle, third/3 working")
}
