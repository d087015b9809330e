package codex

import (
	"cmp"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
)

// request is a question that the daemon has put to the user.
type request struct {
	id   string // in JSON-RPC
	call agent.Call
}

// parseRequest reads a request from the daemon, and reports whether it is one for the user.
func parseRequest(m message) (request, bool) {
	params := skim.New(m.Params)
	field := func(name string) string { return params.Find(name).Text() }
	call := agent.Call{ID: field("itemId") + "/" + string(m.ID)}
	if started := params.Find("startedAtMs").Count(); started > 0 {
		call.At = time.UnixMilli(started).UTC()
	}
	switch {
	case m.Method == "item/commandExecution/requestApproval" && field("command") != "":
		call.Description = agent.Description{Text: "Shell: " + unwrap(field("command")), Detail: field("reason")}
	case m.Method == "item/tool/requestUserInput":
		call.Description = agent.Questions(params)
	case m.Method == "mcpServer/elicitation/request":
		call.Text = cmp.Or(field("message"), field("serverName")+" asks for input")
		if params.Find("_meta", "codex_approval_kind").Err() != nil {
			call.Asks = board.Question
		}
	case strings.HasSuffix(m.Method, "/requestApproval"): // a patch comes with no paths; the rollout has them
	default:
		return request{}, false
	}
	return request{id: string(m.ID), call: call}, true
}
