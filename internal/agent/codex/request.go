package codex

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
)

const (
	commandApproval = "item/commandExecution/requestApproval"
	patchApproval   = "item/fileChange/requestApproval"
	userInput       = "item/tool/requestUserInput"
	elicitation     = "mcpServer/elicitation/request"
)

// request is a question that the daemon has put to the user.
type request struct {
	id     string // in JSON-RPC
	method string
	params jsontext.Value
	call   agent.Call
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
	case m.Method == commandApproval && field("command") != "":
		call.Description = agent.Description{Text: "Shell: " + unwrap(field("command")), Detail: field("reason")}
	case m.Method == userInput:
		call.Description = agent.Questions(params)
	case m.Method == elicitation:
		call.Text = cmp.Or(field("message"), field("serverName")+" asks for input")
		call.Detail = string(params.Find("_meta", "tool_params").Raw())
		if params.Find("_meta", "codex_approval_kind").Err() != nil {
			call.Asks = board.Question
		}
	case strings.HasSuffix(m.Method, "/requestApproval"): // a patch comes with no paths; the rollout has them
	default:
		return request{}, false
	}
	return request{id: string(m.ID), method: m.Method, params: m.Params, call: call}, true
}

// answerable leaves out a request for lasting permissions, and a server's own form.
func (r *request) answerable() bool {
	switch r.method {
	case commandApproval:
		return r.call.Text != ""
	case patchApproval, userInput:
		return true
	}
	return r.method == elicitation && r.call.Asks == ""
}

// reply is the result of any request.
type reply struct {
	Decision string                 `json:"decision,omitzero"`
	Action   string                 `json:"action,omitzero"`
	Answers  map[string]pickedLabel `json:"answers,omitzero"`
}

type pickedLabel struct {
	Answers []string `json:"answers"`
}

// answer replies to the request. If someone else was quicker, the daemon drops it.
func (r *request) answer(ctx context.Context, conn *connection, thread remote, answer string) error {
	var result reply
	switch {
	case answer == board.Deny && (r.method == userInput || r.method == elicitation): // no reply to these ends the turn
		return thread.interrupt(ctx)
	case answer == board.Deny:
		result.Decision = "cancel" // after "decline" the turn goes on
	case r.method == userInput:
		result.Answers = r.labels(board.Picks(answer))
	case r.method == elicitation:
		result.Action = "accept"
	default:
		result.Decision = "accept"
	}
	encoded, err := json.Marshal(result, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return conn.send(ctx, message{ID: jsontext.Value(r.id), Result: encoded})
}

// labels takes the picked options from the request itself, as ours are cut and masked.
func (r *request) labels(picks [][]int) map[string]pickedLabel {
	answers := map[string]pickedLabel{}
	questions := skim.New(r.params).Find("questions")
	for i := range questions.Elements() {
		options := questions.Find("options")
		for at := range options.Elements() {
			if at == picks[i][0] {
				answers[questions.Find("id").Text()] = pickedLabel{[]string{options.Find("label").Text()}}
			}
		}
	}
	return answers
}
