package bus

import (
	"context"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/fleet"
)

// fill gives every text in a value the name of its own field.
func fill(v reflect.Value, name string, depth int) {
	switch v.Kind() {
	case reflect.String:
		v.SetString("(" + name + ")")
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), name, depth)
	case reflect.Slice:
		if depth > 0 {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			fill(v.Index(0), name, depth-1)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if value.CanSet() {
				fill(value, strings.TrimPrefix(v.Type().Name()+"."+field.Name, "Session."), depth)
			}
		}
	}
}

func TestWithoutTheOptInsNoTextLeavesAndNothingIsDone(t *testing.T) {
	w := newWorld(t)
	var full board.Board
	fill(reflect.ValueOf(&full).Elem(), "", 3)
	full.Sessions[0].Setup.Mode.Value = "(Mode)" // so that no other fact can pass for it
	closed := w.host(w.member("closed", func(m *Member) { m.settings.ShareText, m.settings.AcceptActions = false, false }))
	closed.Offer(&full)
	v := w.viewer(w.member("laptop"))
	v.shows("closed/(ID) unknown")

	published := regexp.MustCompile(`\([\w.]+\)`).FindAllString(w.contents(), -1)
	slices.Sort(published)
	const want = "(Agent) (Branch) (Concern.Kind) (Concern.Level) (Ending.Outcome) (ID) (Leftover.Agent) (Leftover.Reason) (Leftover.Session) " +
		"(Limit.Agent) (Limit.Scope) (Link) (Mode) (Model) (Name) (Parent) " +
		"(Problem.Source) (Project) (Reason) (Run.ID) (Run.Status) (Setup.App) (State) (Subagent.ID) (Subagent.Model) (Subagent.Outcome) (Subagent.State) " +
		"(Terminal.Kind) (Terminal.Pane) (Terminal.TTY) (Version)"
	if got := strings.Join(slices.Compact(published), " "); got != want {
		t.Errorf("published:\n%s\nwant:\n%s", got, want)
	}

	readOnly := w.host(w.member("read-only", func(m *Member) { m.settings.AcceptActions = false }), waiting("1"))
	v.shows("closed/(ID) unknown, read-only/1 waiting")
	if p := v.session("read-only/1").Prompt; p.Text != "Bash: make" || p.Answerable {
		t.Errorf("a host that only shares text has the prompt %+v", p)
	}
	w.host(w.member("open"), waiting("1"))
	v.shows("closed/(ID) unknown, open/1 waiting, read-only/1 waiting")
	if !v.session("read-only/1").ReadOnly || !v.Board().Leftovers[0].ReadOnly || v.session("open/1").ReadOnly {
		t.Errorf("exactly the rows of the hosts that accept no actions must be marked: %+v", v.Board())
	}
	wantError(t, v.Answer(t.Context(), v.session("read-only/1"), "allow"), "nothing was sent: it accepts no actions")

	// A board's own check is only a courtesy.
	asker := w.member("asker").Subscriber()
	defer asker.hangUp()
	for _, h := range []*host{closed, readOnly} {
		for _, request := range []fleet.Request{
			{Op: fleet.OpSpending}, {Op: fleet.OpStory}, {Op: fleet.OpFind}, {Op: fleet.OpPreview}, {Op: fleet.OpUsage, Usage: board.UsageQuery{By: board.BySession}},
			{Op: fleet.OpAnswer}, {Op: fleet.OpKill}, {Op: "new"},
		} {
			_, err := asker.call(t.Context(), h.name, h.run, request)
			w.must(err)
		}
	}
	if got := closed.requests() + readOnly.requests(); got != "[spending][spending, story, find, preview, usage]" {
		t.Errorf("the hosts carried out %s", got)
	}
}

func TestAHostThatSharesNoTextPutsNoneInItsReplies(t *testing.T) {
	var full fleet.Reply
	fill(reflect.ValueOf(&full).Elem(), "", 2)
	closed := new(Member).Publisher(Host{Do: func(context.Context, fleet.Request) fleet.Reply { return full }})
	sent := regexp.MustCompile(`\([\w.]+\)`).FindAllString(string(closed.serve(t.Context(), []byte(`{"Op":"usage"}`))), -1)
	slices.Sort(sent)
	const want = "(AgentSpending.Agent) (Failure.Kind) (UsageQuery.Agents) (UsageQuery.By) (UsageReport.Unpriced) (UsageRow.Key) (Zone.Name)"
	if got := strings.Join(sent, " "); got != want {
		t.Errorf("sent:\n%s\nwant:\n%s", got, want)
	}
}
