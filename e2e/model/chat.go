package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// ChatURL is the base URL of OpenAI's Chat Completions API for one client. Its requests
// name no session, so they are billed to the client: pass its name to Billed.
func (s *Server) ChatURL(client string) string { return s.URL + "/chat/" + client + "/v1" }

// ChatRequest is a request of the Chat Completions API.
type ChatRequest struct {
	Model    string `json:"model"`
	Stream   bool   `json:"stream"`
	Messages []struct {
		Role    string  `json:"role"`
		Content content `json:"content"`
	} `json:"messages"`
	Tools  []struct{}  `json:"tools"`
	Header http.Header `json:"-"`
}

// Said is the text that came from the user, or for a subagent from its parent.
func (r ChatRequest) Said() string {
	var text strings.Builder
	for _, m := range r.Messages {
		if m.Role == "user" {
			text.WriteString(string(m.Content) + "\n")
		}
	}
	return text.String()
}

// SetHousekeeping says which of a client's requests are for a title or the like, besides those without tools.
func (s *Server) SetHousekeeping(client string, is func(ChatRequest) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.housekeeping[client] = is
}

type chatReply struct {
	ID      string       `json:"id"`
	Object  string       `json:"object"`
	Created int64        `json:"created"`
	Model   string       `json:"model"`
	Choices []chatChoice `json:"choices"`
	Usage   *chatUsage   `json:"usage,omitempty"`
}

type chatChoice struct {
	Index   int          `json:"index"`
	Delta   *chatMessage `json:"delta,omitempty"`
	Message *chatMessage `json:"message,omitempty"`
	Finish  *string      `json:"finish_reason"`
}

type chatMessage struct {
	Role    string     `json:"role,omitempty"`
	Content string     `json:"content,omitempty"`
	Calls   []chatCall `json:"tool_calls,omitempty"`
}

type chatCall struct {
	Index    int    `json:"index"`
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

// chatUsage has overlapping counts: each total includes its details.
type chatUsage struct {
	Prompt        int64 `json:"prompt_tokens"`
	Completion    int64 `json:"completion_tokens"`
	Total         int64 `json:"total_tokens"`
	PromptDetails struct {
		Cached int64 `json:"cached_tokens"`
	} `json:"prompt_tokens_details"`
	CompletionDetails struct {
		Reasoning int64 `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
}

func (s *Server) serveChat(w http.ResponseWriter, r *http.Request) {
	request, err := readRequest[ChatRequest](r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	request.Header = r.Header
	client := r.PathValue("client")
	step, purpose := s.chatStep(client, request)
	if !step.beforeFirst.pass(r.Context()) {
		return
	}
	if step.status != 0 {
		sendError(w, step.status, "invalid_request_error")
		return
	}
	serial := s.serial()
	tokens := tokensFor(serial, step)
	tokens.Input, tokens.CacheWrite = tokens.Input+tokens.CacheWrite, 0 // this API has no count for that
	usage := &chatUsage{Prompt: tokens.Prompt(), Completion: tokens.Output, Total: tokens.Total()}
	usage.PromptDetails.Cached, usage.CompletionDetails.Reasoning = tokens.CacheRead, tokens.Output/3

	message, finish := &chatMessage{Role: "assistant", Content: step.text}, "stop"
	if step.call != nil {
		call := chatCall{ID: fmt.Sprintf("call_%d", serial), Type: "function"}
		call.Function.Name, call.Function.Arguments = step.call.name, step.call.input
		message.Calls, finish = []chatCall{call}, "tool_calls"
	}
	reply := chatReply{ID: fmt.Sprintf("chat_%d", serial), Object: "chat.completion.chunk", Created: 1, Model: request.Model}
	if !request.Stream {
		s.bill(charge{client, purpose, tokens})
		reply.Object, reply.Choices, reply.Usage = "chat.completion", []chatChoice{{Message: message, Finish: &finish}}, usage
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(reply)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	reply.Choices = []chatChoice{{Delta: message}}
	sendData(w, encode(reply))
	if !step.beforeLast.pass(r.Context()) {
		return
	}
	s.bill(charge{client, purpose, tokens})
	reply.Choices, reply.Usage = []chatChoice{{Delta: &chatMessage{}, Finish: &finish}}, usage
	sendData(w, encode(reply))
	sendData(w, "[DONE]")
}

func (s *Server) chatStep(client string, request ChatRequest) (Step, purpose) {
	said := request.Said()
	s.mu.Lock()
	is, prompt := s.housekeeping[client], s.newestPrompt(said)
	s.mu.Unlock()
	if len(request.Tools) == 0 || is != nil && is(request) {
		return Say(TitleFor(prompt)), forHousekeeping
	}
	return s.nextStep(said), forTurn
}

// sendData writes a server-sent event that has no name.
func sendData(w http.ResponseWriter, data string) {
	fmt.Fprintf(w, "data: %s\n\n", data)
	_ = http.NewResponseController(w).Flush()
}
