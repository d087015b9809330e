package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

// Compaction is the prompt to script in order to control the reply to Claude Code's /compact.
const Compaction = "<summary> block"

type messagesRequest struct {
	Model    string `json:"model"`
	Messages []struct {
		Role    string  `json:"role"`
		Content content `json:"content"`
	} `json:"messages"`
	Tools []struct{} `json:"tools"`
}

// said is the text of all the messages but the model's own.
func (r messagesRequest) said() string {
	var text strings.Builder
	for _, m := range r.Messages {
		if m.Role != "assistant" {
			text.WriteString(string(m.Content))
		}
	}
	return text.String()
}

type messagesEvent struct {
	Type    string         `json:"type"`
	Message *message       `json:"message,omitempty"`
	Index   *int           `json:"index,omitempty"`
	Block   *messageBlock  `json:"content_block,omitempty"`
	Delta   *messageDelta  `json:"delta,omitempty"`
	Usage   *messagesUsage `json:"usage,omitempty"`
}

type message struct {
	ID         string         `json:"id"`
	Type       string         `json:"type"`
	Role       string         `json:"role"`
	Model      string         `json:"model"`
	Content    []messageBlock `json:"content"`
	StopReason *string        `json:"stop_reason"`
	Usage      messagesUsage  `json:"usage"`
}

type messageBlock struct {
	Type  string          `json:"type"`
	Text  *string         `json:"text,omitempty"`
	ID    string          `json:"id,omitempty"`
	Name  string          `json:"name,omitempty"`
	Input json.RawMessage `json:"input,omitempty"`
}

type messageDelta struct {
	Type        string `json:"type,omitempty"`
	Text        string `json:"text,omitempty"`
	PartialJSON string `json:"partial_json,omitempty"`
	StopReason  string `json:"stop_reason,omitempty"`
}

type messagesUsage struct {
	Input      int64 `json:"input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

func (s *Server) serveMessages(w http.ResponseWriter, r *http.Request) {
	request, err := readRequest[messagesRequest](r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	step, purpose := s.messagesStep(request, r.Header)
	if !step.beforeFirst.pass(r.Context()) {
		return
	}
	if step.status != 0 {
		refuseMessages(w, step)
		return
	}
	serial := s.serial()
	tokens := tokensFor(serial, step)
	send := func(e messagesEvent) { sendEvent(w, e.Type, encode(e)) }

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Request-Id", fmt.Sprintf("req_%d", serial))
	// As in the real API, the first event has a provisional output count and the last the true one.
	provisional := messagesUsage(tokens)
	provisional.Output = 1
	send(messagesEvent{Type: "message_start", Message: &message{
		ID: fmt.Sprintf("msg_%d", serial), Type: "message", Role: "assistant", Model: request.Model,
		Content: []messageBlock{}, Usage: provisional,
	}})

	// A tool call follows a text block. The transcript then has two lines that repeat one usage.
	text, stopReason := step.text, "end_turn"
	if step.call != nil {
		text, stopReason = "One moment.", "tool_use"
	}
	send(messagesEvent{Type: "content_block_start", Index: new(0), Block: &messageBlock{Type: "text", Text: new("")}})
	send(messagesEvent{Type: "content_block_delta", Index: new(0), Delta: &messageDelta{Type: "text_delta", Text: text + "\n"}})
	if !step.beforeLast.pass(r.Context()) {
		return
	}
	send(messagesEvent{Type: "content_block_stop", Index: new(0)})
	for i, call := range append([]*toolCall{step.call}, step.alongside...) {
		if call == nil {
			break
		}
		input := strings.ReplaceAll(call.input, planFile, planPath.FindString(request.said()))
		send(messagesEvent{Type: "content_block_start", Index: new(i + 1), Block: &messageBlock{
			Type: "tool_use", ID: fmt.Sprintf("toolu_%d_%d", serial, i), Name: call.name, Input: json.RawMessage("{}"),
		}})
		send(messagesEvent{Type: "content_block_delta", Index: new(i + 1), Delta: &messageDelta{Type: "input_json_delta", PartialJSON: input}})
		send(messagesEvent{Type: "content_block_stop", Index: new(i + 1)})
	}
	if !step.beforeEnd.pass(r.Context()) {
		return
	}

	s.bill(charge{r.Header.Get("X-Claude-Code-Session-Id"), purpose, tokens})
	send(messagesEvent{Type: "message_delta", Delta: &messageDelta{StopReason: stopReason}, Usage: new(messagesUsage(tokens))})
	send(messagesEvent{Type: "message_stop"})
}

var planPath = regexp.MustCompile(`/[\w./-]+/plans/[\w-]+\.md`)

func (s *Server) messagesStep(request messagesRequest, header http.Header) (Step, purpose) {
	said := request.said()
	switch {
	case len(request.Tools) == 0 && !strings.Contains(said, Compaction):
		return s.titleStep(said), forHousekeeping
	case strings.Contains(said, Compaction):
		step := s.nextStep(Compaction)
		step.text = "<summary>" + step.text + "</summary>"
		return step, forCompaction
	case strings.Contains(said, "[SUGGESTION MODE"):
		return Say(""), forHousekeeping
	case header.Get("X-Claude-Code-Agent-Id") != "":
		return s.nextStep(said), forSubagent
	default:
		return s.nextStep(said), forTurn
	}
}

func refuseMessages(w http.ResponseWriter, step Step) {
	if step.outage != nil {
		w.Header().Set("Retry-After", "2")
	} else {
		w.Header().Set("X-Should-Retry", "false")
	}
	kind := "api_error"
	if step.status == http.StatusTooManyRequests {
		kind = "rate_limit_error"
	}
	sendError(w, step.status, kind)
}
