package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// GeminiURL is the base URL of the Gemini API for one client. Its requests are billed to the client, as with ChatURL.
func (s *Server) GeminiURL(client string) string { return s.URL + "/gemini/" + client }

type geminiRequest struct {
	Contents []geminiContent `json:"contents"`
	Tools    []struct {
		Functions []geminiCall `json:"functionDeclarations"`
	} `json:"tools"`
}

type geminiContent struct {
	Role  string       `json:"role"`
	Parts []geminiPart `json:"parts"`
}

type geminiPart struct {
	Text string      `json:"text,omitempty"`
	Call *geminiCall `json:"functionCall,omitempty"`
}

type geminiCall struct {
	Name string          `json:"name"`
	Args json.RawMessage `json:"args,omitempty"`
}

type geminiReply struct {
	Candidates []geminiCandidate `json:"candidates"`
	Usage      *geminiUsage      `json:"usageMetadata,omitempty"`
}

type geminiCandidate struct {
	Content geminiContent `json:"content"`
	Finish  string        `json:"finishReason,omitempty"`
}

// geminiUsage has the cache within the prompt, and the thoughts beside the output.
type geminiUsage struct {
	Prompt   int64 `json:"promptTokenCount"`
	Cached   int64 `json:"cachedContentTokenCount"`
	Output   int64 `json:"candidatesTokenCount"`
	Thoughts int64 `json:"thoughtsTokenCount"`
	Total    int64 `json:"totalTokenCount"`
}

func (r geminiRequest) said() string {
	var text strings.Builder
	for _, c := range r.Contents {
		for _, part := range c.Parts {
			if c.Role == "user" {
				text.WriteString(part.Text + "\n")
			}
		}
	}
	return text.String()
}

func (s *Server) geminiStep(request geminiRequest) (Step, purpose) {
	if len(request.Tools) == 0 {
		s.mu.Lock()
		defer s.mu.Unlock()
		return Say(TitleFor(s.newestPrompt(request.said()))), forHousekeeping
	}
	for _, function := range request.Tools[0].Functions {
		if function.Name == geminiCompletes {
			return s.nextStep(request.said()), forSubagent
		}
	}
	return s.nextStep(request.said()), forTurn
}

func (s *Server) serveGemini(w http.ResponseWriter, r *http.Request) {
	request, err := readRequest[geminiRequest](r)
	_, action, _ := strings.Cut(r.PathValue("action"), ":")
	if err != nil || action != "generateContent" && action != "streamGenerateContent" {
		http.Error(w, fmt.Sprint(action, ": ", err), http.StatusBadRequest)
		return
	}
	step, purpose := s.geminiStep(request)
	if !step.beforeFirst.pass(r.Context()) {
		return
	}
	if step.status != 0 {
		sendError(w, step.status, "INVALID_ARGUMENT")
		return
	}
	tokens := tokensFor(s.serial(), step)
	tokens.Input, tokens.CacheWrite = tokens.Input+tokens.CacheWrite, 0 // this API has no count for that
	thoughts := tokens.Output / 3
	usage := &geminiUsage{tokens.Prompt(), tokens.CacheRead, tokens.Output - thoughts, thoughts, tokens.Total()}

	said, calls := []geminiPart{{Text: step.text}}, []geminiPart{}
	if step.call != nil {
		for _, call := range append([]*toolCall{step.call}, step.alongside...) {
			calls = append(calls, geminiPart{Call: &geminiCall{call.name, json.RawMessage(call.input)}})
		}
	}
	if action == "generateContent" {
		s.bill(charge{r.PathValue("client"), purpose, tokens})
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, encode(geminiReply{[]geminiCandidate{{geminiContent{"model", said}, "STOP"}}, usage}))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	if step.text != "" {
		sendData(w, encode(geminiReply{Candidates: []geminiCandidate{{Content: geminiContent{"model", said}}}}))
	}
	if step.beforeLast.pass(r.Context()) {
		s.bill(charge{r.PathValue("client"), purpose, tokens})
		sendData(w, encode(geminiReply{[]geminiCandidate{{geminiContent{"model", calls}, "STOP"}}, usage}))
	}
}
