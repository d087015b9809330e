package codex

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// threadSignals returns what each source says of a thread and its subagents.
func threadSignals(pass *agent.Pass, r row) []agent.Signal {
	t := r.thread
	var signals []agent.Signal
	for _, member := range t.family() {
		own := member.signals()
		if member == t {
			signals = own
			continue
		}
		// A subagent's wait or work is its session's, even while the parent is idle.
		if s := own[0]; s.State == board.Working || s.State == board.Waiting && s.Reason != board.Error {
			if member.doing, s.Saw = s.State, "for a subagent, "+s.Saw; s.State == board.Working {
				s.Reason = board.Subagents
			}
			signals = append(signals, s)
		}
	}
	if t.report == nil && !isBatch(t.owner) {
		signals = append(signals, approvalSignals(pass, r)...)
	}
	if t.current() && t.rollout.Phase == agent.Done && !t.busy() && len(t.commands()) > 0 {
		signals = append(signals, agent.Signal{
			Source: "processes", Trust: agent.Shown, Saw: "a command outlives the turn", State: board.Idle, Reason: board.Background,
		})
	}
	return signals
}

// dormant reports whether the thread was resumed and has had no turn since. A
// turn that a crash left open stays open in the rollout.
func (r row) dormant(pass *agent.Pass) bool {
	ro := r.thread.rollout
	if ro == nil || r.client == nil || r.thread.report != nil && r.thread.report.Status.Type != "idle" {
		return false
	}
	if !ro.LastAt.Before(r.thread.loadedAt(pass)) {
		return false
	}
	pane, _ := pass.Pane(r.client)
	heading := parseTitle(pane.Title)
	return subcommand(agent.ArgsOf(r.client)) == "resume" || ro.Active() && heading.state == board.Idle && heading.isFor(r.thread.cwd())
}

// loadedAt is when its owner took the thread up, which makes its lock file.
func (t *thread) loadedAt(pass *agent.Pass) time.Time {
	if lock, err := pass.Files.Stat(t.held); err == nil && t.held != t.path {
		return lock.ModTime()
	}
	return t.owner.StartedAt
}

// signals returns what is known of this thread alone, the strongest first.
func (t *thread) signals() []agent.Signal {
	recorded := agent.Signal{Source: "rollout", Saw: "no turn in this run", State: board.Idle, Since: createdAt(t.id)}
	if ro := t.rollout; t.current() {
		recorded = ro.Signal("rollout")
		recorded.Since = cmp.Or(recorded.Since, createdAt(t.id))
		if recorded.Reason == board.Tool && ro.Calls[0].Tool == "wait_agent" {
			recorded.Reason = board.Subagents
		}
	}
	if t.report == nil {
		return []agent.Signal{recorded}
	}

	status := t.report.Status
	reported := agent.Signal{
		Source: "daemon", Trust: agent.Reported, Saw: "status " + strings.Join(append([]string{status.Type}, status.ActiveFlags...), ", "),
	}
	switch {
	case status.waits():
		t.wait(&reported)
	case status.Type == "active":
		reported.State = board.Working
	case status.Type == "systemError":
		reported.State, reported.Reason = board.Waiting, board.Error
	case status.Type == "idle":
		// It says systemError for a failure that counts. This one is from before a resume.
		if reported.State = board.Idle; recorded.Reason == board.Error {
			recorded.State, recorded.Reason, recorded.Prompt = board.Idle, "", nil
		}
	}
	return []agent.Signal{reported, recorded}
}

// wait fills in what the daemon's thread waits for.
func (t *thread) wait(s *agent.Signal) {
	call := t.askingCall()
	if len(t.report.requests) > 0 {
		asked := t.report.requests[0].call
		if call != nil && asked.Text == "" {
			asked.Description = call.Description
		}
		if call != nil && asked.At.IsZero() {
			asked.At = call.At
		}
		call = &asked
	}
	s.State, s.Reason = board.Waiting, board.Permission
	if call != nil {
		call.Wait(s)
	}
	if t.report.asking { // its id would change in a moment
		s.Prompt = nil
	}
	if !t.report.Status.has("waitingOnApproval") {
		s.Reason = board.Question
	}
}

// askingCall returns the open call that is likeliest to raise a dialog, or nil.
func (t *thread) askingCall() *agent.Call {
	if !t.current() || len(t.rollout.Calls) == 0 {
		return nil
	}
	calls := t.rollout.Calls
	return &calls[max(slices.IndexFunc(calls, func(c agent.Call) bool { return c.Escalates || c.Asks != "" }), 0)]
}

// withOpenCalls returns the threads of the family that could be at a dialog, the likeliest first.
func (t *thread) withOpenCalls() []*thread {
	open := filter(t.family(), func(member *thread) bool {
		call := member.askingCall()
		return call != nil && call.Tool != "wait_agent"
	})
	return narrow(open, func(member *thread) bool { return member.askingCall().Escalates })
}

// approvalSignals looks for an approval dialog without the daemon's help. In the
// rollout, a call that waits for one looks the same as a call that runs.
func approvalSignals(pass *agent.Pass, r row) []agent.Signal {
	open := r.thread.withOpenCalls()
	if len(open) == 0 {
		return nil
	}
	asker := open[0]
	signal, told := titleSignal(pass, r.client, asker)
	if !told {
		signal = processSignal(pass, asker)
	}
	if signal.Source == "" {
		return nil
	}
	if signal.State == board.Waiting {
		var call *agent.Call
		asker, call = shownCall(pass, r, open)
		call.Wait(&signal)
		asker.doing = board.Waiting
	}
	return []agent.Signal{signal}
}

// titleSignal reports false if there is no title that Codex keeps up to date.
func titleSignal(pass *agent.Pass, client *proc.Process, asker *thread) (agent.Signal, bool) {
	if client == nil || client.Stopped {
		return agent.Signal{}, false
	}
	pane, ok := pass.FreshPane(client, agent.Closely)
	if ok && parseTitle(pane.Title).state == board.Waiting && pane.At.Before(asker.written) {
		pane, ok = pass.FreshPane(client, 0) // that may have been the dialog before
	}
	signal := agent.Signal{Source: "pane title", Trust: agent.Shown, Saw: "no call for action"}
	switch state := parseTitle(pane.Title).state; {
	case !ok, state == board.Idle: // during a turn, an idle title is one that the user has changed
		return signal, false
	case state == board.Working:
		return signal, true
	}
	signal.Saw, signal.State = "Action Required", board.Waiting
	// A question that does not hold up the turn has the same title.
	if asker.rollout.AsyncQuestion != "" {
		if screen, _ := pass.Screen(client, agent.Closely); !showsDialog(screen) {
			signal.Saw, signal.State = "Action Required, for a question that does not hold up the turn", ""
		}
	}
	return signal, true
}

// screenAge is how long a screen that bears out the rollout is relied on.
const screenAge = 30 * time.Second

// shownCall returns what the open dialog is about, and who asks. The rollout's
// word stands only where the screen agrees or cannot be read: a script may
// compute its commands, and a link by title may be wrong.
func shownCall(pass *agent.Pass, r row, open []*thread) (*thread, *agent.Call) {
	asker, call := open[0], *open[0].askingCall()
	if r.client == nil || pass.StatesOnly {
		return asker, &call
	}
	var d dialog
	for _, maxAge := range []time.Duration{screenAge, agent.Closely} {
		screen, _ := pass.Screen(r.client, maxAge)
		d, _ = readDialog(screen)
		for _, t := range open {
			if t.shown = t.askingCall(); d.heading != "" && d.isAbout(t.shown) {
				return t, t.shown
			}
			t.shown = nil
		}
	}
	if d.heading == "" {
		return asker, &call
	}
	// One script can raise the same dialog twice, with a command run in between.
	shown, whole := d.describe()
	call.ID, call.Description = call.ID+"/"+strconv.Itoa(asker.rollout.Ran), shown
	if whole {
		asker.shown = &call
	}
	return asker, &call
}

// processSignal is for a terminal that cannot be read: a command that asked for
// more rights, and has neither started nor returned, waits for them.
func processSignal(pass *agent.Pass, asker *thread) agent.Signal {
	// startTime covers a command's launch, and a poll of the processes after it.
	const startTime = 3 * time.Second
	call := asker.askingCall()
	if !call.Escalates || !asker.rollout.AsksUser {
		return agent.Signal{}
	}
	if !pass.Reached(call.At.Add(startTime)) {
		return agent.Signal{}
	}
	if slices.ContainsFunc(asker.commands(), func(p *proc.Process) bool { return p.StartedAt.After(call.At.Add(-time.Second)) }) {
		return agent.Signal{}
	}
	return agent.Signal{
		Source: "processes", Trust: agent.Shown, State: board.Waiting,
		Saw: "a command asked to leave the sandbox, and has not started",
	}
}

// clientSignals returns what the terminal says of a client that has no thread.
func clientSignals(pass *agent.Pass, r row) []agent.Signal {
	if isBatch(r.client) {
		return []agent.Signal{{Source: "arguments", Saw: "it runs one prompt and exits", State: board.Working}}
	}
	if r.link == board.Ambiguous {
		pane, ok := pass.FreshPane(r.client, agent.Closely)
		if !ok {
			return nil
		}
		signal := agent.Signal{Source: "pane title", Trust: agent.Shown, State: parseTitle(pane.Title).state}
		if signal.Saw = "the mark for " + string(signal.State); signal.State == board.Waiting {
			signal.Reason = board.Permission
		}
		return []agent.Signal{signal}
	}
	pass.FreshPane(r.client, agent.Loosely) // a title that links it may be about to appear
	return startupSignals(pass, r.client)
}

// startupSignals looks for a dialog that comes before the first prompt.
func startupSignals(pass *agent.Pass, client *proc.Process) []agent.Signal {
	screen, _ := pass.Screen(client, agent.Loosely)
	return agent.StartupDialog(screen, client,
		"Trust this folder?", "Do you trust the contents of this directory?", "Hooks need review", "Meet GPT-",
		"Resume a previous session", "Fork a previous session", "Sign in with ChatGPT")
}
