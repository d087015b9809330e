package web

import (
	"context"
	"net/http"

	"github.com/flocktop/flocktop/internal/board"
)

type launcher struct {
	Agent     string `json:"agent"`
	Installed bool   `json:"installed"`
	Headless  bool   `json:"headless"`
}

type launchers struct {
	Agents []launcher `json:"agents"`
}

func (s *server) launchable(r *http.Request) (launchers, error) {
	known, err := s.backend.Launchable(r.Context())
	agents := make([]launcher, len(known))
	for i, l := range known {
		agents[i] = launcher{l.Agent, l.Installed, l.Headless}
	}
	return launchers{agents}, err
}

type startBody struct {
	Agent       string   `json:"agent"`
	Folder      string   `json:"folder"`
	Args        []string `json:"args"`
	Headless    bool     `json:"headless"`
	Prompt      string   `json:"prompt"`
	Model       string   `json:"model"`
	AllowWrites bool     `json:"allow_writes"`
}

type started struct {
	Session string `json:"session"`
}

func (s *server) start(r *http.Request, body startBody) (started, error) {
	result, err := s.backend.Start(r.Context(), board.Launch{
		Agent: body.Agent, Folder: body.Folder, Args: body.Args,
		Headless: body.Headless, Prompt: body.Prompt, Model: body.Model, AllowWrites: body.AllowWrites,
	})
	return started{result.Session}, err
}

func (s *server) retry(ctx context.Context, session board.Session, _ none) (started, error) {
	result, err := s.backend.Retry(ctx, session)
	return started{result.Session}, err
}
