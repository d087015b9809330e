package hook

import (
	"cmp"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/text"
)

const (
	// overtaking is how far one hook can get ahead of another. A greater step back is the clock's.
	overtaking = 5 * time.Second
	// askedLasts is how long after a PermissionRequest a notice can be about it.
	askedLasts = 2 * time.Minute
	// maxCalls bounds the calls of a turn whose ends were never reported.
	maxCalls = 32
)

// apply adds an event to the record. One that was overtaken adds its facts, but not its state.
func (r *Record) apply(e *event, m meaning) {
	r.Events++
	r.StartedAt = cmp.Or(r.StartedAt, e.at)
	path := func(s string) string { return text.Cut(text.Name(s), maxPath) }
	r.Cwd, r.TTY = cmp.Or(path(e.Cwd), r.Cwd), cmp.Or(path(e.fields.text("tty")), r.TTY)
	r.Transcript = cmp.Or(path(e.fields.text("transcript_path", "transcriptPath", "rollout_path", "rolloutPath")), r.Transcript)
	r.Model = cmp.Or(e.line("model"), r.Model)
	if behind := r.At.Sub(e.at); behind > 0 && behind < overtaking {
		return
	}
	if e.Name == notification && !r.takesNotice(e, &m) {
		return
	}

	another := m.state == board.Waiting && (m.reason != r.Reason || m.action != r.Action)
	if m.state != r.State || another || m.state == board.Idle && m.reason != "" {
		r.Since = e.at
	}
	r.Event, r.At, r.State, r.Reason = text.Line(e.Name, maxName), e.at, m.state, m.reason
	if m.action != "" || m.state == board.Waiting || e.Name == promptSubmit {
		r.Action = m.action
	}
	if r.Finished = (time.Time{}); m.reason == board.Done || m.reason == board.Asked {
		r.Finished = e.at
	}
	if e.Name == permissionRequest || e.Name == preToolUse {
		r.Asked, r.AskedAt = e.call(), e.at
	} else if e.Name != notification {
		r.Asked, r.AskedAt = "", time.Time{}
	}
}

// takesNotice reports whether a Notification is news. Its text is generic, so a
// call that came just before says better what it is about.
func (r *Record) takesNotice(e *event, m *meaning) bool {
	if m.state == board.Idle {
		return r.State != board.Waiting && r.State != board.Idle // a reminder is no answer
	}
	if r.Asked == "" || e.at.Sub(r.AskedAt) > askedLasts || e.call() != "" || m.reason == board.Error {
		return true
	}
	if m.reason == board.Permission {
		m.action = r.Asked
	}
	return r.State != board.Waiting
}

// track follows the open calls. For a PermissionRequest, which names no call,
// it returns the one call that it can be about, or nil.
func (r *Record) track(e *event) *Call {
	switch {
	case e.Name == sessionStart, e.Name == "Stop", e.Name == "Interrupt":
		r.Calls = nil
	case e.Name == promptSubmit: // it may be typed ahead, while a call is still open
		r.Calls = slices.DeleteFunc(r.Calls, func(c Call) bool { return c.Asked && c.Holder == Process{} })
	case e.Name == permissionRequest:
		return r.claim(e.Tool, agent.InputDigest(e.ToolInput))
	case e.CallID != "" && len(e.CallID) <= maxID:
		r.Calls = slices.DeleteFunc(r.Calls, func(c Call) bool { return c.ID == e.CallID })
		if e.Name == preToolUse {
			call := Call{ID: e.CallID, Tool: text.Cut(e.Tool, maxID), Digest: agent.InputDigest(e.ToolInput)}
			r.Calls = append(r.Calls[max(len(r.Calls)+1-maxCalls, 0):], call)
		}
	}
	return nil
}

func (r *Record) claim(tool, digest string) *Call {
	var fitting []*Call
	for i := range r.Calls {
		if c := &r.Calls[i]; !c.Asked && c.Tool == tool && c.Digest == digest {
			fitting = append(fitting, c)
		}
	}
	if len(fitting) != 1 {
		return nil
	}
	fitting[0].Asked = true
	return fitting[0]
}
