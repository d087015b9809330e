package grok

import (
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/skim"
)

// events is the fold of events.jsonl, which has each change of state as it happens, and no text.
type events struct {
	Schema    string
	Phase     agent.Phase
	PhaseAt   time.Time
	Unasked   bool // the last turn began with approvals off
	Streaming bool
	Requests  []request // for permission, and not resolved
}

type request struct {
	Tool string
	At   time.Time
}

// Add implements agent.Fold.
func (e *events) Add(line []byte) error {
	c := skim.New(line)
	tool := func() string { return c.Find("tool_name").Text() }
	kind := c.Find("type")
	switch e.Streaming = false; string(kind.Word()) {
	case "phase_changed":
		phase := string(c.Find("phase").Word())
		e.Streaming = phase == "streaming_text" || phase == "streaming_reasoning"
	case "turn_started":
		e.Schema, e.Unasked = c.Find("schema_version").Text(), c.Find("yolo_mode").Bool()
		e.Phase, e.PhaseAt, e.Requests = agent.Open, c.Find("ts").Time(), nil
	case "turn_ended":
		e.Phase, e.PhaseAt, e.Requests = phaseAfter(c.Find("outcome").Text()), c.Find("ts").Time(), nil
	case "permission_requested":
		e.Requests = append(e.Requests, request{tool(), c.Find("ts").Time()})
	case "permission_resolved":
		if at := slices.IndexFunc(e.Requests, func(r request) bool { return r.Tool == tool() }); at >= 0 {
			e.Requests = slices.Delete(e.Requests, at, at+1)
		}
	}
	return kind.Err()
}

func phaseAfter(outcome string) agent.Phase {
	switch outcome {
	case "cancelled", "interrupted":
		return agent.Interrupted
	case "error":
		return agent.Failed
	}
	return agent.Done
}

// Settle implements agent.Fold.
func (*events) Settle() {}

// Empty implements agent.Fold.
func (e *events) Empty() bool { return e.Phase == agent.Unstarted }
