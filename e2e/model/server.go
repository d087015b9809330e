// Package model is a scripted language model on loopback. It speaks Anthropic's Messages API and OpenAI's
// Responses and Chat Completions APIs, says what a test tells it to, and keeps its own count of the tokens that it billed.
package model

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
)

// Server is a running model.
type Server struct {
	URL string

	http *httptest.Server

	mu           sync.Mutex
	scripts      map[string][]Step                 // by prompt: the replies that are still to come
	housekeeping map[string]func(ChatRequest) bool // by client
	requests     int
	ledger       []charge
}

// Start starts a model with no scripts.
func Start() *Server {
	s := &Server{scripts: map[string][]Step{}, housekeeping: map[string]func(ChatRequest) bool{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", s.serveMessages)
	mux.HandleFunc("POST /v1/responses", s.serveResponses)
	mux.HandleFunc("POST /chat/{client}/v1/chat/completions", s.serveChat)
	mux.HandleFunc("POST /gemini/{client}/{version}/models/{action}", s.serveGemini)
	s.http = httptest.NewServer(mux)
	s.URL = s.http.URL
	return s
}

// Close stops the model, cutting off the replies that it holds back.
func (s *Server) Close() {
	s.http.Config.Close()
}

// Script sets the replies to a prompt, one for each request. After the last the model says Closing.
func (s *Server) Script(prompt string, steps ...Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scripts[prompt] = steps
}

// nextStep takes the next reply to the scripted prompt that stands last in what the user said.
func (s *Server) nextStep(said string) Step {
	s.mu.Lock()
	defer s.mu.Unlock()
	prompt := s.newestPrompt(said)
	for len(s.scripts[prompt]) > 0 {
		step := s.scripts[prompt][0]
		if step.outage != nil && !step.outage.isOpen() {
			return step
		}
		s.scripts[prompt] = s.scripts[prompt][1:]
		if step.outage == nil {
			return step
		}
	}
	return Say(Closing)
}

// TitleFor is the name that the model gives a session that began with this prompt.
func TitleFor(prompt string) string { return "On " + strings.ToLower(prompt) }

// titleStep answers an agent's request for a session's name.
func (s *Server) titleStep(said string) Step {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Say(encode(struct {
		Title string `json:"title"`
	}{TitleFor(s.newestPrompt(said))}))
}

func (s *Server) newestPrompt(said string) string {
	newest, at := "", -1
	for prompt := range s.scripts {
		if i := strings.LastIndex(said, prompt); i > at {
			newest, at = prompt, i
		}
	}
	return newest
}

// serial numbers a request. Ids and token counts derive from it.
func (s *Server) serial() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests++
	return s.requests
}
