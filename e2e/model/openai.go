package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

type responsesRequest struct {
	Input []struct {
		Type    string  `json:"type"`
		Role    string  `json:"role"`
		Content content `json:"content"`
		Output  content `json:"output"`
	} `json:"input"`
}

// said is the text that came from the user, or for a subagent from its parent.
func (r responsesRequest) said() string {
	var text strings.Builder
	for _, item := range r.Input {
		if item.Role == "user" || item.Type == "agent_message" {
			text.WriteString(string(item.Content))
		}
	}
	return text.String()
}

// turnMetadata is the header in which Codex says whose request this is.
type turnMetadata struct {
	Session string `json:"session_id"` // the root thread
	Thread  string `json:"thread_id"`
	Source  string `json:"thread_source"`
}

type responsesEvent struct {
	Type     string        `json:"type"`
	Response *response     `json:"response,omitempty"`
	Item     *responseItem `json:"item,omitempty"`
	ItemID   string        `json:"item_id,omitempty"`
	Delta    string        `json:"delta,omitempty"`
}

type response struct {
	ID    string          `json:"id"`
	Usage *responsesUsage `json:"usage,omitempty"`
}

type responseItem struct {
	Type      string         `json:"type"`
	ID        string         `json:"id"`
	Role      string         `json:"role,omitempty"`
	Phase     string         `json:"phase,omitempty"`
	Content   []responsePart `json:"content,omitzero"`
	CallID    string         `json:"call_id,omitempty"`
	Namespace string         `json:"namespace,omitempty"`
	Name      string         `json:"name,omitempty"`
	Arguments string         `json:"arguments,omitempty"`
	Input     string         `json:"input,omitempty"`
}

type responsePart struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// responsesUsage has overlapping counts: each total includes its details.
type responsesUsage struct {
	Input        int64 `json:"input_tokens"`
	InputDetails struct {
		Cached     int64 `json:"cached_tokens"`
		CacheWrite int64 `json:"cache_write_tokens"`
	} `json:"input_tokens_details"`
	Output        int64 `json:"output_tokens"`
	OutputDetails struct {
		Reasoning int64 `json:"reasoning_tokens"`
	} `json:"output_tokens_details"`
	Total int64 `json:"total_tokens"`
}

func newResponsesUsage(t Tokens) *responsesUsage {
	u := &responsesUsage{Input: t.Prompt(), Output: t.Output, Total: t.Total()}
	u.InputDetails.Cached, u.InputDetails.CacheWrite = t.CacheRead, t.CacheWrite
	u.OutputDetails.Reasoning = t.Output / 3
	return u
}

func (s *Server) serveResponses(w http.ResponseWriter, r *http.Request) {
	var turn turnMetadata
	request, err := readRequest[responsesRequest](r)
	if err == nil {
		err = json.Unmarshal([]byte(r.Header.Get("X-Codex-Turn-Metadata")), &turn)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	step, purpose := s.responsesStep(request, turn)
	if !step.beforeFirst.pass(r.Context()) {
		return
	}
	if step.status != 0 {
		refuseResponses(w, step)
		return
	}
	serial := s.serial()
	id, item := fmt.Sprintf("resp_%d", serial), newResponseItem(serial, step)
	send := func(e responsesEvent) { sendEvent(w, e.Type, encode(e)) }

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Codex-Primary-Used-Percent", "61.5")
	w.Header().Set("X-Codex-Primary-Window-Minutes", "300")
	w.Header().Set("X-Codex-Primary-Reset-At", fmt.Sprint(time.Now().Truncate(time.Hour).Add(3*time.Hour).Unix()))
	send(responsesEvent{Type: "response.created", Response: &response{ID: id}})
	if step.call == nil {
		empty := item
		empty.Content = []responsePart{}
		send(responsesEvent{Type: "response.output_item.added", Item: &empty})
		send(responsesEvent{Type: "response.output_text.delta", ItemID: item.ID, Delta: step.text + "\n"})
	}
	if !step.beforeLast.pass(r.Context()) {
		return
	}
	send(responsesEvent{Type: "response.output_item.done", Item: &item})

	tokens := tokensFor(serial, step)
	s.bill(charge{turn.Session, purpose, tokens})
	send(responsesEvent{Type: "response.completed", Response: &response{ID: id, Usage: newResponsesUsage(tokens)}})
}

func (s *Server) responsesStep(request responsesRequest, turn turnMetadata) (Step, purpose) {
	if turn.Source == "thread_title" {
		return s.titleStep(request.said()), forHousekeeping
	}
	purpose := forTurn
	if turn.Thread != turn.Session {
		purpose = forSubagent
	}
	if n := len(request.Input); n > 0 {
		if step, unfinished := keepWaiting(string(request.Input[n-1].Output)); unfinished {
			return step, purpose
		}
	}
	return s.nextStep(request.said()), purpose
}

func newResponseItem(serial int, step Step) responseItem {
	item := responseItem{ID: fmt.Sprintf("item_%d", serial)}
	call := step.call
	if call == nil {
		item.Type, item.Role, item.Phase = "message", "assistant", "final_answer"
		item.Content = []responsePart{{"output_text", step.text}}
		return item
	}
	item.CallID, item.Namespace, item.Name = fmt.Sprintf("call_%d", serial), call.namespace, call.name
	if call.freeForm {
		item.Type, item.Input = "custom_tool_call", call.input
	} else {
		item.Type, item.Arguments = "function_call", call.input
	}
	return item
}

func refuseResponses(w http.ResponseWriter, step Step) {
	kind := "invalid_request_error"
	if step.status == http.StatusTooManyRequests {
		kind = "usage_limit_reached"
	}
	sendError(w, step.status, kind)
}
