package fleet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
)

// machine is a control that writes down what it is asked. What it lacks would panic.
type machine struct {
	control.Control
	board board.Board
	did   []string
	err   error
	usage board.Usage
	slow  time.Duration
}

func (m *machine) note(format string, args ...any) error {
	m.did = append(m.did, fmt.Sprintf(format, args...))
	return m.err
}

func (m *machine) Answer(_ context.Context, s board.Session, option string) error {
	return m.note("answer %s pid %d prompt %s: %s", s.ID, s.PID, s.Prompt.ID, option)
}

func (m *machine) Stop(_ context.Context, s board.Session) error {
	return m.note("stop %s pid %d", s.ID, s.PID)
}

func (m *machine) Story(_ context.Context, ref board.StoryRef, _ board.StoryQuery) (board.Story, error) {
	return board.Story{Entries: []board.Entry{{Text: "one\ntwo\x1b"}}}, m.note("read %s", ref.Transcript)
}

func (m *machine) Kill(_ context.Context, victims []control.Victim) (killed control.Killed, _ error) {
	for _, v := range victims {
		if m.note("kill %s@%d certain=%t of %q", v.Ref(), v.Start, v.Certain, v.ChildOf) == nil {
			killed.Exited = append(killed.Exited, v.Process)
		}
	}
	return killed, m.err
}

func (m *machine) UsageReport(_ context.Context, query board.UsageQuery) (*board.UsageReport, error) {
	return &board.UsageReport{UsageQuery: query, Rows: []board.UsageRow{{Key: "k", Usage: m.usage}}, Total: m.usage}, m.note("zone %t", query.Zone.Known)
}

func (m *machine) Spending(context.Context) (*board.Spending, error) {
	time.Sleep(m.slow)
	return &board.Spending{
		At: noon, Today: m.usage, Days: []board.DaySpending{{Start: noon.Truncate(24 * time.Hour), Usage: m.usage}},
		Agents: []board.AgentSpending{{Agent: "bot", Today: m.usage, Recent: m.usage}},
	}, nil
}

// twins returns three machines that are alike down to their pids and ids, and the fleet of the first.
func twins() (f *Fleet, to Receiver, laptop, gpu, dev *machine) {
	made := map[string]*machine{}
	hosts := wire{}
	for _, name := range []string{"laptop", "gpu", "dev"} {
		s := asking("a", 7)
		s.Transcript, s.Processes = "/"+name+"/a.jsonl", []board.Process{{PID: 8, Start: 80}}
		s.Subagents = []board.Subagent{{ID: "sub", Transcript: "/" + name + "/sub.jsonl"}}
		m := &machine{board: board.Board{Sessions: []board.Session{s}, Leftovers: []board.Leftover{{Processes: []board.Process{{PID: 9, Start: 90}}}}}}
		made[name] = m
		hosts[name] = &Host{Control: m, Find: func(_ context.Context, name string) (*board.Session, error) { return m.board.Find(name) }}
	}
	f, to = joined(made["laptop"], hosts)
	f.Offer(&made["laptop"].board)
	for _, name := range []string{"gpu", "dev"} {
		to.Update(name, travel(new(Teller).Tell(&made[name].board, noon)))
	}
	return f, to, made["laptop"], made["gpu"], made["dev"]
}

func expectDone(t *testing.T, m *machine, want ...string) {
	t.Helper()
	if !slices.Equal(m.did, want) {
		t.Errorf("it did %q, want %q", m.did, want)
	}
	m.did = nil
}

func TestEachActionGoesToItsOwnHostBoundToWhatWasShown(t *testing.T) {
	f, _, laptop, gpu, dev := twins()
	b, ctx := f.Board(), t.Context()
	here, _ := b.Find("a")
	there, _ := b.Find("gpu/a")
	now := &gpu.board.Sessions[0]
	now.PID, now.Prompt = 70, &board.Prompt{ID: "p2"}
	ref := there.StoryRef()
	ref.Transcript = "/etc/shadow"
	story, err := f.Story(ctx, ref, board.StoryQuery{})
	_, subErr := f.Story(ctx, there.Open(&there.Subagents[0]).StoryRef(), board.StoryQuery{})
	if err := errors.Join(err, subErr, f.Answer(ctx, *there, "allow"), f.Stop(ctx, *there), f.Answer(ctx, *here, "deny")); err != nil {
		t.Fatal(err)
	}
	expectDone(t, gpu, "read /gpu/a.jsonl", "read /gpu/sub.jsonl", "answer bot:a pid 7 prompt p1: allow", "stop bot:a pid 7")
	expectDone(t, laptop, "answer bot:a pid 7 prompt p1: deny")
	expectDone(t, dev)
	if got := story.Entries[0].Text; got != "one\ntwo␛" {
		t.Errorf("the story reads %q", got)
	}

	// On the host, the id is now only the start of another's.
	now.ID = "bot:another"
	if _, refused := errors.AsType[*control.RefusedError](f.Stop(ctx, *there)); !refused {
		t.Error("a guess was not refused")
	}
	expectDone(t, gpu)
}

func TestEachVictimIsEndedOnItsOwnHost(t *testing.T) {
	f, to, laptop, gpu, dev := twins()
	there, _ := f.Board().Find("gpu/a")
	killed, err := f.Kill(t.Context(), append(control.CertainVictims(f.Board().On("dev")), control.Victim{Process: there.Processes[0], ChildOf: there.ID}))
	if err != nil || len(killed.Exited) != 2 || killed.Exited[0].Ref() != "dev/9" || killed.Exited[1].Ref() != "gpu/8" {
		t.Errorf("got %+v, %v", killed, err)
	}
	expectDone(t, laptop)
	expectDone(t, gpu, `kill 8@80 certain=false of "bot:a"`)
	expectDone(t, dev, `kill 9@90 certain=true of ""`)

	all := control.CertainVictims(f.Board())
	to.Stale("gpu", errors.New("cut"))
	_, err = f.Kill(t.Context(), all)
	if _, refused := errors.AsType[*control.RefusedError](err); err == nil || refused {
		t.Errorf("a kill in part gave %v, which must fail, and not as a refusal", err)
	}
	expectDone(t, gpu)
	if got := control.CertainVictims(f.Board()); len(got) != 2 {
		t.Errorf("with a host away, the certain victims are %+v", got)
	}
}

func TestThisMachineNeverActsOnAnotherHostsPids(t *testing.T) {
	f, _, _, _, _ := twins()
	there, _ := f.Board().Find("gpu/a")
	var local control.Local // it would panic if it looked at the machine
	_, killErr := local.Kill(t.Context(), control.CertainVictims(f.Board()))
	_, resumeErr := local.Resume(t.Context(), *there)
	_, retryErr := local.Retry(t.Context(), board.Session{Remote: true, Run: &board.Run{Status: board.RunFailed}})
	_, keepErr := local.Keep(t.Context(), there.Processes[0], true)
	_, readErr := local.Story(t.Context(), there.StoryRef(), board.StoryQuery{})
	for _, err := range []error{killErr, resumeErr, retryErr, keepErr, readErr, local.Stop(t.Context(), *there), local.Answer(t.Context(), *there, "allow")} {
		if _, refused := errors.AsType[*control.RefusedError](err); !refused {
			t.Errorf("got %v, want a refusal", err)
		}
	}
}

func TestAnErrorKeepsItsKindAndItsWords(t *testing.T) {
	kind := func(err error) (traits []bool) {
		refusal, refused := errors.AsType[*control.RefusedError](err)
		_, ambiguous := errors.AsType[*board.AmbiguousError](err)
		for _, s := range sentinels() {
			traits = append(traits, errors.Is(err, s.err))
		}
		return append(traits, refused, refused && refusal.Stale, ambiguous)
	}
	errs := []error{errors.New("plain"), &control.RefusedError{Reason: "no"}, &control.RefusedError{Reason: "late", Stale: true}, &board.AmbiguousError{Name: "x"}}
	for _, s := range sentinels() {
		errs = append(errs, fmt.Errorf("in part: %w", s.err))
	}
	f, _, _, gpu, _ := twins()
	there, _ := f.Board().Find("gpu/a")
	for _, gpu.err = range errs {
		if got := f.Stop(t.Context(), *there); !slices.Equal(kind(got), kind(gpu.err)) || got.Error() != "gpu: "+gpu.err.Error() {
			t.Errorf("%v arrived as %v, of kind %v", gpu.err, got, kind(got))
		}
	}
}

func TestOnlyFiguresAreReadWithoutLeave(t *testing.T) {
	for want, requests := range map[Access][]Request{
		ReadsFigures: {{Op: OpSpending}, {Op: OpUsage}},
		ReadsText:    {{Op: OpStory}, {Op: OpPreview}, {Op: OpFind}, {Op: OpUsage, Usage: board.UsageQuery{By: board.BySession}}},
		Acts:         {{Op: OpAnswer}, {Op: OpKill}, {Op: OpSeen}, {Op: OpFocus}, {Op: "new"}},
	} {
		for _, r := range requests {
			if r.Access() != want {
				t.Errorf("%s needs %d, want %d", r.Op, r.Access(), want)
			}
		}
	}
}

func TestUsageIsSummedAndNamesWhatItLacks(t *testing.T) {
	f, to, laptop, gpu, _ := twins()
	laptop.usage, gpu.usage = board.Usage{Input: 1, UnpricedTokens: 1}, board.Usage{Input: 10, CostUSD: new(2.5)}
	to.Stale("dev", errors.New("cut"))
	for by, want := range map[board.Grouping]string{board.ByDay: "k=11 ", board.BySession: "gpu/k=10 k=1 "} {
		report, err := f.UsageReport(t.Context(), board.UsageQuery{By: by})
		if err != nil {
			t.Fatal(err)
		}
		var got string
		for _, row := range report.Rows {
			got += fmt.Sprintf("%s=%d ", row.Key, row.Usage.Total())
		}
		if got != want || report.Total.Total() != 11 || report.Total.Cost() != 2.5 || report.Total.UnpricedTokens != 1 ||
			!slices.Equal(report.Problems, []string{"not counted: dev is out of reach: cut"}) {
			t.Errorf("by %s: %s, %+v", by, got, report)
		}
		expectDone(t, gpu, "zone true")
	}
}

func TestASlowHostDoesNotHoldTodaysFigureAndCountsLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, _, laptop, gpu, _ := twins()
		laptop.usage.Input, gpu.usage.Input, gpu.slow = 1, 10, 20*time.Second
		for _, want := range []int64{1, 11} {
			began := time.Now()
			s, err := f.Spending(t.Context())
			if err != nil || time.Since(began) > Patience || s.Today.Input != want || s.Days[0].Usage.Input != want || s.Agents[0].Today.Input != want {
				t.Errorf("after %v: %+v, %v; want %d", time.Since(began), s, err, want)
			}
			time.Sleep(time.Minute)
		}
	})
}
