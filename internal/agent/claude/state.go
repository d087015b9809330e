package claude

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
)

const (
	// transcriptLag is how long the transcript can trail the session file.
	transcriptLag = 400 * time.Millisecond
	// Without a session file, an open turn is believed only for so long after its last
	// record: an early Esc leaves no trace, and old versions do not mark a turn's end.
	silentReply = time.Minute
	silentTurn  = 15 * time.Minute
)

// signals returns what each source says of a run's state. s is nil without a transcript.
func signals(pass *agent.Pass, r *run, s *session) []agent.Signal {
	all := r.dialog
	// The last good status holds for a damaged file only until the transcript moves on.
	reported := r.file != nil && r.file.Status != "" &&
		(r.doubt == "" || s == nil || s.written.Before(r.fileAt.Add(time.Second)))
	if reported {
		all = append(all, statusSignal(pass, r, s))
	}
	if s == nil {
		return all
	}
	recorded := transcriptSignal(r, s)
	if !reported && recorded.State == board.Working {
		return append(all, unreported(pass, r, s, recorded)...)
	}
	return append(all, recorded)
}

func transcriptSignal(r *run, s *session) agent.Signal {
	t := s.main
	signal := t.Signal("transcript")
	switch {
	case s.compacting(r):
		signal = agent.Signal{
			Source: "transcript", Saw: "a compaction has begun",
			State: board.Working, Reason: board.Compacting, Since: s.side.CompactingAt,
		}
	case s.hasRunningSubagent() && (!t.Active() || len(t.Calls) > 0 && isSpawn(t.Calls[0].Tool)):
		signal = agent.Signal{
			Source: "transcript", Saw: "a subagent's turn is open",
			State: board.Working, Reason: board.Subagents, Since: t.PhaseAt,
		}
	case signal.State != board.Idle && s.lastActive().Before(r.began()):
		signal = agent.Signal{Source: "transcript", Saw: "no turn since the session was resumed", State: board.Idle}
	}
	return signal
}

func (s *session) lastActive() time.Time {
	if s.main.Undated {
		return s.written
	}
	return s.main.LastAt
}

func (s *session) compacting(r *run) bool {
	return s.side != nil && s.side.CompactingAt.After(r.began()) && s.side.CompactingAt.After(s.main.LastAt)
}

func isSpawn(tool string) bool { return tool == "Agent" || tool == "Task" }

func statusSignal(pass *agent.Pass, r *run, s *session) agent.Signal {
	file := r.file
	signal := agent.Signal{
		Source: "session file", Trust: agent.Reported, Since: millis(file.StatusUpdatedAt),
		Saw: strings.TrimSuffix(fmt.Sprintf("status %s, %s", file.Status, file.WaitingFor), ", "),
	}
	if r.doubt != "" {
		signal.Saw += ", when it could last be read"
	}
	switch file.Status {
	case "busy":
		signal.State = board.Working
	case "shell":
		signal.State, signal.Reason = board.Idle, board.Background
	case "idle":
		signal.State = board.Idle
		if s != nil && !s.main.Active() && s.main.PhaseAt.Sub(signal.Since) > transcriptLag { // a very short turn may leave the file as it was
			signal.Since = s.main.PhaseAt
		}
		if s != nil && s.main.Active() && s.lastActive().After(r.began()) {
			// An Esc before the first byte of a reply leaves the turn open for good.
			if pass.Reached(signal.Since.Add(transcriptLag)) {
				signal.Reason = board.Interrupted
			}
		}
	case "waiting":
		waitSignal(pass, r, s, &signal)
	default:
		pass.Note("the session file of pid %d has the unknown status %q", r.process.PID, file.Status)
	}
	return signal
}

func waitSignal(pass *agent.Pass, r *run, s *session, signal *agent.Signal) {
	call := askingCall(pass, r, s, signal.Since)
	if r.file.WaitingFor == "dialog open" && (call == nil || !blocksOn(call, signal.Since)) {
		// The user has a menu open, which is no wait. During a turn the status would be busy.
		if s != nil && (s.hasRunningSubagent() || len(s.main.Calls) > 0) {
			return
		}
		signal.State, signal.Since = board.Idle, time.Time{}
		if slices.ContainsFunc(r.process.Children(), isToolShell) {
			signal.Reason = board.Background
		}
		return
	}
	since := signal.Since
	signal.State, signal.Reason = board.Waiting, board.Permission
	whole := true
	if call == nil {
		call, whole = unwrittenCall(pass, r, s, since)
	}
	if call != nil {
		call.Wait(signal)
	}
	if !since.IsZero() {
		signal.Since = since
	}
	switch {
	case r.file.WaitingFor == "dialog open":
		signal.Reason, signal.Prompt.Options = board.Dialog, nil
	case r.file.WaitingFor == "input needed" && signal.Reason != board.Question:
		if signal.Reason, signal.Prompt = board.Question, nil; s != nil && s.callsServer() {
			signal.Prompt = serversQuestion(pass, r)
		}
	case !whole:
		signal.Prompt.Options = nil
	default:
		r.asking = call
	}
}

// callsServer reports whether the session or a subagent is in a call to an MCP server.
func (s *session) callsServer() bool {
	calls := func(t *transcript) bool {
		return slices.ContainsFunc(t.Calls, func(call agent.Call) bool { return strings.HasPrefix(call.Tool, "mcp__") })
	}
	return calls(s.main) || slices.ContainsFunc(s.subagents, func(sub *subagent) bool { return calls(sub.transcript) })
}

// blocksOn tells a dialog that a call has raised, which follows it at once, from
// a menu that the user opened while it runs.
func blocksOn(call *agent.Call, dialogAt time.Time) bool {
	const checkTime = time.Minute // what auto mode may take to find that it cannot check an action
	return !rarelyAsks(call.Tool) && dialogAt.Sub(call.At) < checkTime
}

// unreported weighs an open turn when the CLI does not report its state.
func unreported(pass *agent.Pass, r *run, s *session, recorded agent.Signal) []agent.Signal {
	if len(openCalls(s)) > 0 {
		d, ok := r.shownDialog(pass)
		if !ok || !d.isPermission() {
			return []agent.Signal{recorded}
		}
		// The transcript may be another's, so it is believed only where the screen agrees.
		if r.asking = askingCall(pass, r, s, pass.Now); !d.isAbout(r.asking) {
			r.asking = &agent.Call{ID: r.asking.ID, At: r.asking.At, Description: d.describe()}
		}
		shown := agent.Signal{Source: "screen", Trust: agent.Shown, Saw: "a permission dialog"}
		r.asking.Wait(&shown)
		return []agent.Signal{shown, recorded}
	}
	switch silent := pass.Now.Sub(s.written); {
	case recorded.Reason != board.Model:
	case s.main.Unsure && silent > silentReply:
		recorded.State, recorded.Reason, recorded.Since = board.Idle, board.Done, s.main.LastAt
		recorded.Saw = "a reply with no tool call, and nothing since"
	case silent > silentTurn:
		recorded.State, recorded.Reason, recorded.Since = board.Unknown, "", s.main.LastAt
		recorded.Saw = "the turn is open, but has long been silent"
	}
	return []agent.Signal{recorded}
}
