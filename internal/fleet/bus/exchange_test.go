package bus

import (
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/fleet"
)

func isRefusal(err error) bool {
	_, refused := errors.AsType[*control.RefusedError](err)
	return refused
}

func TestARequestIsCarriedOutOnceByItsOwnHost(t *testing.T) {
	w := newWorld(t)
	a, b := w.host(w.member("a", ahead(-5*time.Hour)), waiting("1")), w.host(w.member("b"), waiting("1"))
	v, l := w.viewer(w.member("laptop", ahead(time.Hour))), w.link(w.member("echo"))
	asks, err := l.SubscribeSync("flocktop.ask.a.>")
	w.must(errors.Join(err, l.Flush()))
	v.shows("a/1 waiting, b/1 waiting")
	w.must(v.Answer(t.Context(), v.session("a/1"), "allow"))

	_, err = asks.NextMsg(deadline) // the one for a ticket
	w.must(err)
	sent, err := asks.NextMsg(deadline)
	w.must(err)
	repeat := func(to *host) {
		t.Helper()
		replies, err := l.SubscribeSync(to.subjects.reply(to.name, "again"))
		w.must(errors.Join(err, l.PublishMsg(&nats.Msg{Subject: to.subjects.ask(to.name, to.run, "again"), Header: sent.Header, Data: sent.Data})))
		_, _, err = to.hear(t.Context(), l, replies)
		wantError(t, err, "too late")
	}
	repeat(a)
	repeat(b)
	a.stop()
	restarted := w.host(w.member("a"), idle("1"))
	v.shows("a/1 idle, b/1 waiting")
	repeat(restarted)
	if got := a.requests() + b.requests() + restarted.requests(); got != "[answer 1 p1 allow][][]" {
		t.Errorf("they carried out %s", got)
	}
}

func TestARequestExpiresByItsHostsClock(t *testing.T) {
	w := newWorld(t)
	w.pace.beat = time.Hour
	var slept atomic.Int64
	a := w.host(w.member("a", func(m *Member) {
		m.now = func() time.Time { return time.Now().Round(0).Add(time.Duration(slept.Add(int64(2 * deadline)))) }
	}), waiting("1"))
	v := w.viewer(w.member("laptop"))
	v.shows("a/1 waiting")
	err := v.Answer(t.Context(), v.session("a/1"), "allow")
	if wantError(t, err, "too late"); !isRefusal(err) || a.requests() != "[]" {
		t.Errorf("got %v, and the host carried out %s", err, a.requests())
	}
}

func TestABoardSaysWhetherARequestMayHaveBeenCarriedOut(t *testing.T) {
	w := newWorld(t)
	cable := w.cable()
	a := w.host(w.member("a", through(cable)), waiting("1"))
	v := w.viewer(w.member("laptop", func(m *Member) { m.pace.patience = 2 * time.Second }))
	v.shows("a/1 waiting")
	asks := v.session("a/1")

	release := cable.Hang()
	defer release()
	if err := v.Answer(t.Context(), asks, "held up"); !isRefusal(err) {
		t.Errorf("through a link that hangs: %v", err)
	}
	release()

	a.onRequest(func(fleet.Request) fleet.Reply {
		cable.Cut()
		return fleet.Reply{Protocol: fleet.Protocol}
	})
	err := v.Answer(t.Context(), asks, "unconfirmed")
	if wantError(t, err, "not known whether"); isRefusal(err) {
		t.Errorf("a lost reply reads as a refusal: %v", err)
	}
	if err := v.Answer(t.Context(), asks, "cut off"); !isRefusal(err) {
		t.Errorf("through a link that is cut: %v", err)
	}

	cable.Mend()
	a.has(idle("1"))
	v.shows("a/1 idle")
	if got := a.requests(); got != "[answer 1 p1 unconfirmed]" {
		t.Errorf("the host carried out %s", got)
	}
}

func TestALongReplyArrivesWholeFromAHostThatIsLeaving(t *testing.T) {
	w := newWorld(t)
	a, v := w.host(w.member("a"), waiting("1")), w.viewer(w.member("laptop"))
	v.shows("a/1 waiting")
	long := strings.Repeat("0123456789", 150_000)
	a.onRequest(func(fleet.Request) fleet.Reply {
		go a.stop()
		return fleet.Reply{Protocol: fleet.Protocol, Story: board.Story{Entries: []board.Entry{{Text: long}}}}
	})
	story, err := v.Story(t.Context(), new(v.session("a/1")).StoryRef(), board.StoryQuery{})
	if err != nil || len(story.Entries) != 1 || story.Entries[0].Text != long {
		t.Errorf("got %d entries, %v", len(story.Entries), err)
	}
}
