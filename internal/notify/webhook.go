package notify

import (
	"context"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/config"
)

// payload is an alert for another program. Its keys are a promise, and include all of RiNG's.
type payload struct {
	Source  string `json:"source"`
	Event   Kind   `json:"event"`
	Title   string `json:"title"`
	Message string `json:"message"`
	payloadSession
	Sessions  []payloadSession `json:"sessions"`
	Leftovers []Left           `json:"leftovers,omitempty"`
}

type payloadSession struct {
	SessionID     string       `json:"session_id"`
	Provider      string       `json:"provider"`
	Project       string       `json:"project"`
	Location      string       `json:"location"`
	LastAction    string       `json:"last_action"`
	Label         string       `json:"label"`
	WaitingDetail string       `json:"waiting_detail"`
	Host          string       `json:"host"`
	Reason        board.Reason `json:"reason"`
	PromptID      string       `json:"prompt_id"`
}

func payloadOf(a Alert) payload {
	p := payload{Source: "flocktop", Event: a.Kind, Title: a.Title, Message: a.Body, Leftovers: a.Leftovers}
	for _, s := range a.Subjects {
		p.Sessions = append(p.Sessions, payloadSession{
			SessionID: s.ID, Provider: s.Agent, Project: s.Project, Location: s.Location, LastAction: s.LastAction,
			Label: s.Label, WaitingDetail: s.Detail, Host: s.Host, Reason: s.Reason, PromptID: s.PromptID,
		})
		p.payloadSession = p.Sessions[0]
	}
	return p
}

type webhook struct{ address config.Secret }

func (webhook) probe(context.Context) (string, error) { return "HTTP", nil }

func (w webhook) send(ctx context.Context, a Alert, _ string) (string, error) {
	return "", post(ctx, w.address.Reveal(), "", payloadOf(a))
}
