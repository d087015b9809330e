package hook

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
)

// meaning is what one event says of a session. Without a state it is ignored.
type meaning struct {
	state  board.State
	reason board.Reason
	action string
}

// meaning is the protocol's table of events.
func (e *event) meaning() meaning {
	switch {
	case e.Name == "":
		return meaning{}
	case e.Name == sessionEnd:
		return meaning{board.Ended, board.Exited, e.said()}
	case e.Name == sessionStart && e.AtRest:
		return meaning{board.Idle, "", e.said()}
	case e.Name == sessionStart, e.Name == promptSubmit:
		return meaning{board.Working, "", e.said()}
	}
	if needs, said := e.explicit(); needs {
		return e.wait()
	} else if said {
		return e.rest()
	}
	switch e.Name {
	case permissionRequest, preToolUse:
		if e.offersChoice() {
			return e.wait()
		}
		// A request is raised before the rules are checked, and they often allow it.
		return meaning{board.Working, board.Tool, cmp.Or(e.said(), e.call())}
	case "PostToolUse", "PostToolUseFailure", "PermissionDenied":
		return meaning{board.Working, "", cmp.Or(e.said(), e.call())}
	case notification:
		return e.notice()
	case "Stop":
		return e.rest()
	case "StopFailure":
		return meaning{board.Waiting, board.Error, cmp.Or(e.line("last_assistant_message", "error"), e.said())}
	case "Interrupt":
		return meaning{board.Idle, board.Interrupted, e.said()}
	}
	return meaning{}
}

func (e *event) notice() meaning {
	switch kind := e.noticeType(); {
	case kind == "permission_prompt", kind == "elicitation_dialog", kind == "agent_needs_input", e.offersChoice():
		return e.wait()
	case kind == "agent_error":
		return meaning{board.Waiting, board.Error, e.said()}
	}
	return meaning{board.Idle, "", e.said()}
}

// wait takes the kind of wait from names alone: any word can be in a command.
func (e *event) wait() meaning {
	m := meaning{state: board.Waiting, action: cmp.Or(e.call(), e.line("message", "prompt", "question"), e.said())}
	tool := strings.ToLower(strings.ReplaceAll(e.Tool, "_", ""))
	switch what, kind := e.waitingFor(), e.noticeType(); {
	case what == "plan", strings.HasPrefix(what, "plan_"), tool == "exitplanmode", tool == "plan":
		m.reason = board.Plan
	case tool == "askuserquestion", kind == "agent_needs_input", kind == "elicitation_dialog":
		m.reason = board.Question
	case e.Name == permissionRequest, kind == "permission_prompt", what == "approval", what == "permission":
		m.reason = board.Permission
	default:
		m.reason = board.Question
	}
	return m
}

// rest is the end of a turn.
func (e *event) rest() meaning {
	reply := withoutClosingCode(e.fields.text("last_assistant_message", "lastAssistantMessage"))
	quoted, _ := jsontext.AppendQuote(nil, reply) // it mends invalid UTF-8
	line, asked := agent.ClosingLine(quoted)
	if asked {
		return meaning{board.Idle, board.Asked, line}
	}
	return meaning{board.Idle, board.Done, cmp.Or(e.said(), line)}
}

// withoutClosingCode drops the fenced blocks at the end of a reply: "Shall I run this?" comes before them.
func withoutClosingCode(reply string) string {
	for {
		reply = strings.TrimSpace(reply)
		body, fenced := strings.CutSuffix(reply, "\n```")
		opening := strings.LastIndex(body, "\n```")
		if !fenced || opening < 0 {
			return strings.TrimRight(reply, "]>")
		}
		reply = body[:opening]
	}
}
