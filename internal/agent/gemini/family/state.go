package family

import (
	"cmp"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/terminal"
)

const (
	// drawLag is how long a terminal can trail the transcript.
	drawLag = 700 * time.Millisecond
	// pasteTime is how soon after a paste an Enter is taken for a part of it, with room to spare.
	pasteTime = 150 * time.Millisecond
)

// Manner is how one of the two agents behaves in a terminal.
type Manner struct {
	// Title returns the state that a pane's title tells, or "".
	Title func(title string) board.State
	// Queue submits a prompt during a turn, and answers no dialog. It is empty if there is no such key.
	Queue terminal.Key
	// StartupDialogs are their headings.
	StartupDialogs []string
}

// Starts remembers the processes that are past their start-up dialogs, and their modes. Put it in the reader's Memory.
type Starts struct {
	Over  []proc.ID
	Modes []shownMode // the last that each screen showed
}

// Sweep forgets the processes that have gone.
func (st *Starts) Sweep(pass *agent.Pass) {
	st.Over = slices.DeleteFunc(st.Over, func(id proc.ID) bool { return pass.Procs.Get(id.PID) == nil })
	st.Modes = slices.DeleteFunc(st.Modes, func(m shownMode) bool { return pass.Procs.Get(m.Process.PID) == nil })
}

// look is one look at a process. The transcript cannot tell a call that runs
// from one that waits, nor does it mark every interrupt, so the terminal is asked.
type look struct {
	*Manner
	pass     *agent.Pass
	process  *proc.Process
	session  *Session
	recorded agent.Signal
	dialog   *agent.Dialog
}

// Observe completes the observation of a process with its link, its signals and its handle.
func (m *Manner) Observe(pass *agent.Pass, starts *Starts, o *agent.Observation, link Link, window int64) {
	p := o.Process
	l := &look{Manner: m, pass: pass, process: p, session: link.Session}
	began := p.StartedAt.Add(-agent.StartSlack)
	if o.Linked(link.Kind, link.Source, link.Why); l.session == nil {
		l.session = &Session{Chat: new(Chat), HidesCalls: link.Kind == board.Ambiguous}
	} else {
		l.session.EndSubagents(began)
		l.recorded = l.record(began)
		o.Signals = []agent.Signal{l.recorded}
	}
	s := l.session
	o.Finished = s.FinishedAfter(began)

	shown := l.startup(starts)
	if shown.State == "" {
		shown = l.shown()
	}
	if shown.State != "" {
		o.Signals = append(o.Signals, shown)
	}
	if link.Session != nil {
		s.Fill(o, window)
	}
	if o.StartedAt.Before(p.StartedAt) {
		o.StartedAt = p.StartedAt
	}
	o.Handle = agent.Handle{Dialog: l.dialog, Loading: link.Loading, Resting: !s.Active(), Delegating: s.Active(), Box: &agent.Box{
		Read: readBox, Submit: terminal.Enter, OnlyAtRest: true, Interrupt: terminal.Escape, Inserting: isInserting, Settle: pasteTime,
		EraseLine:   terminal.CtrlU,
		DropsSubmit: true, // on a busy machine, pasteTime can be too short
	}}
	if cmp.Or(shown.State, l.recorded.State) == board.Working && m.Queue != "" {
		o.Handle.Box.Submit, o.Handle.Box.OnlyAtRest, o.Handle.Box.DropsSubmit = m.Queue, false, false
	}
}

// record is what the store says, with the process table's word on background shells.
func (l *look) record(began time.Time) agent.Signal {
	s := l.session
	signal := s.Signal("transcript")
	switch {
	case s.hasRunningSubagent() && (!s.Active() || len(s.Calls) > 0 && isSpawn(s.Calls[0].Tool)):
		return agent.Signal{Source: "transcript", Saw: "a subagent's turn is open", State: board.Working, Reason: board.Subagents, Since: s.PhaseAt}
	case signal.State != board.Idle && s.LastAt.Before(began):
		return agent.Signal{Source: "transcript", Saw: "no turn since the session was resumed", State: board.Idle}
	case signal.Reason == board.Done && l.runsShell(began):
		signal.Reason, signal.Saw = board.Background, "the turn ended, and a shell still runs"
	}
	return signal
}

// runsShell reports whether a command that began after a time still runs. Each has a terminal of its own.
func (l *look) runsShell(since time.Time) bool {
	return slices.ContainsFunc(l.process.Children(), func(child *proc.Process) bool {
		return !child.Defunct && child.TTY != "" && child.TTY != l.process.TTY && child.StartedAt.After(since)
	})
}

// startup watches the screen of a new process until it shows its message box.
func (l *look) startup(starts *Starts) agent.Signal {
	if slices.Contains(starts.Over, l.process.ID) || !l.session.Empty() && l.session.LastAt.After(l.process.StartedAt) {
		return agent.Signal{}
	}
	screen, _ := l.pass.Screen(l.process, agent.Loosely)
	if _, ready := readBox(screen); ready {
		starts.Over = append(starts.Over, l.process.ID)
	} else if dialog := agent.StartupDialog(screen, l.process, l.StartupDialogs...); dialog != nil {
		return dialog[0]
	}
	return agent.Signal{}
}

// shown is what the terminal adds to the transcript, if anything.
func (l *look) shown() agent.Signal {
	s := l.session
	pane, ok := l.pass.Pane(l.process)
	if !ok {
		if len(s.Calls) == 1 && l.runsShell(s.Calls[0].At.Add(-time.Second)) { // it corrects a hook, which tells of no answer
			return agent.Signal{Source: "process", Trust: agent.Shown, State: board.Working, Saw: "the command runs"}
		}
		return agent.Signal{}
	}
	inTurn := l.recorded.State == board.Working || l.recorded.State == board.Waiting && l.recorded.Reason != board.Error
	settled := s.LastAt.Add(drawLag)
	pace, titled := agent.Loosely, l.Title(pane.Title)
	switch {
	case inTurn && len(s.openCalls()) > 0, !inTurn && pane.At.Before(settled):
		pace = agent.Closely
	case !inTurn && l.recorded.State != "" && !s.HidesCalls && (titled == board.Idle || titled == ""):
		return agent.Signal{} // at rest by both accounts, until the transcript is written again
	}
	if pane, ok = l.pass.FreshPane(l.process, pace); !ok {
		return agent.Signal{}
	}

	signal := agent.Signal{Source: "pane title", Trust: agent.Shown, State: l.Title(pane.Title), Saw: pane.Title}
	switch signal.State {
	case board.Waiting:
		return l.wait(signal, pane.At)
	case "":
		screen, _ := l.pass.Screen(l.process, pace)
		signal.Source = "screen"
		if signal.State, signal.Saw = stateOn(screen); signal.State == board.Waiting {
			return l.wait(signal, pane.At)
		}
		settled = settled.Add(pace) // the screen may be that much older than the title
	}
	switch {
	case pane.At.Before(settled), signal.State == board.Idle && l.recorded.Reason == board.Subagents && !s.Active():
		return agent.Signal{}
	case signal.State == board.Idle && inTurn:
		signal.Reason, signal.Since = board.Interrupted, s.LastAt
	}
	return signal
}

// wait says what the dialog asks. The transcript may be another's, so it is believed only where the screen agrees.
func (l *look) wait(signal agent.Signal, seenAt time.Time) agent.Signal {
	s := l.session
	open := s.openCalls()
	screen, readable := l.pass.Screen(l.process, agent.Closely)
	d, isDialog := readDialog(screen)
	switch {
	case !readable && seenAt.Before(s.LastAt), readable && !isDialog:
		return agent.Signal{} // it was answered since
	case !readable && len(open) == 1:
		open[0].Wait(&signal)
	case !readable:
		signal.Reason, signal.Since = board.Permission, s.LastAt
	default:
		call, known := d.callAmong(open)
		if !known && s.hasGrown() { // the call may be in the new lines, and the prompt would then change its id
			l.pass.AgainAt(l.pass.Now.Add(drawLag))
			return agent.Signal{}
		}
		if !known {
			call = openCall{Call: agent.Call{ID: s.LastAt.String(), At: s.LastAt, Description: d.describe()}}
		}
		if call.Wait(&signal); !known && !d.isPermission() {
			signal.Prompt.Options = nil
		}
		if call.by != nil {
			call.by.State = board.Waiting
		}
		l.dialog = &agent.Dialog{Next: call.nextKey}
	}
	return signal
}

// openCall is a call that a dialog could be about.
type openCall struct {
	agent.Call
	by *Subagent // nil for the session's own
}

func (s *Session) openCalls() (open []openCall) {
	delegating := false
	for i := range s.Subagents {
		if sub := &s.Subagents[i]; sub.State != board.Ended {
			delegating = true
			for _, call := range sub.Calls {
				open = append(open, openCall{call, sub})
			}
		}
	}
	for _, call := range s.Calls {
		if !delegating || !isSpawn(call.Tool) || len(open) == 0 {
			open = append(open, openCall{Call: call})
		}
	}
	return open
}
