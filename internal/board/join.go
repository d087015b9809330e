package board

import (
	"cmp"
	"slices"
	"time"
)

// CallResult is news of a call that an earlier record began. It finds that call by one of ID, OfTask and Match.
type CallResult struct {
	ID     string    `json:",omitzero"`
	OfTask string    `json:",omitzero"`
	Match  string    `json:",omitzero"`
	At     time.Time `json:",omitzero"`
	// Told is what it tells of the call.
	Told ToolCall `json:",omitzero"`
	// With Match, these say when the work began, and how it reads as a step.
	Began time.Time `json:",omitzero"`
	Text  string    `json:",omitzero"`
	// TurnOver is news for every call before it: none of them runs in the foreground any more.
	TurnOver bool `json:",omitzero"`
}

// AnyStep is the Match of a script.
const AnyStep = "*"

const (
	// writeLag is how long after its work has begun a call may be dated.
	writeLag = 200 * time.Millisecond
	maxSteps = 200
)

// Join gives a call those of the later results that are its own, and returns the
// others. The results are oldest first, and the list is reused.
func (e *Entry) Join(results []CallResult) []CallResult {
	if e.Call == nil || len(results) == 0 {
		return results
	}
	e.Call = new(*e.Call) // a story that was handed out never changes
	rest, turnOver := results[:0], false
	for _, r := range results {
		turnOver = turnOver || r.TurnOver
		switch call := e.Call; {
		case !e.owns(&r):
			rest = append(rest, r)
		case r.Match != "" && call.Match == AnyStep:
			e.addStep(&r)
		case call.Continues != "" && r.Told.Status != CallStopped:
			if r.Told.Status.Final() || r.Told.Task != call.Continues {
				rest = append(rest, CallResult{OfTask: call.Continues, At: r.At, Told: r.Told})
			}
			e.take(&CallResult{At: r.At, Told: ToolCall{Status: CallDone, Output: r.Told.Output}})
		default:
			e.take(&r)
		}
	}
	if turnOver && e.Call.Status == CallRunning {
		e.Call.Status = CallUnfinished
	}
	return rest
}

func (e *Entry) owns(r *CallResult) bool {
	switch call := e.Call; {
	case r.ID != "":
		return r.ID == call.ID
	case r.OfTask != "":
		return r.OfTask == call.Task
	case r.Match != "":
		return (r.Match == call.Match || call.Match == AnyStep) && (r.Began.IsZero() || e.At.Sub(r.Began) <= writeLag)
	}
	return false
}

// take believes the first result that tells how the call ended, unless a later one is the first with an exit code.
func (e *Entry) take(r *CallResult) {
	call, told := e.Call, &r.Told
	if r.Match != "" {
		call.Match = ""
	}
	if told.Files != nil {
		call.Files = told.Files
	}
	call.Subagent = cmp.Or(told.Subagent, call.Subagent)
	if told.Status == "" || call.Status.Final() && (call.ExitCode != nil || told.ExitCode == nil) {
		return
	}
	call.Status, call.Output, call.Task = told.Status, told.Output, cmp.Or(told.Task, call.Task)
	call.Background = call.Background || told.Status == CallBackground
	if call.Command != "" {
		call.ExitCode = told.ExitCode
	}
	if told.Status.Final() {
		e.Took = between(e.At, r.At)
	}
}

func (e *Entry) addStep(r *CallResult) {
	if len(e.Call.Steps) < maxSteps {
		step := Entry{Kind: EntryCall, At: r.Began, Text: r.Text, Took: between(r.Began, r.At), Call: new(r.Told)}
		e.Call.Steps = append(slices.Clip(e.Call.Steps), step)
	}
}

func between(from, to time.Time) time.Duration {
	if from.IsZero() || to.IsZero() {
		return 0
	}
	return max(to.Sub(from), 0)
}
