package web

import (
	"context"
	"errors"
	"net/http"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
)

// onSession makes the route of an action on the session that the path names.
func onSession[Body, Answer any](s *server, act func(context.Context, board.Session, Body) (Answer, error)) http.HandlerFunc {
	return acting(s, func(r *http.Request, body Body) (answer Answer, err error) {
		session, err := s.session(r)
		if err != nil {
			return answer, err
		}
		return act(r.Context(), *session, body)
	})
}

// plainly adapts an action that takes no body and gives no answer.
func plainly(act func(context.Context, board.Session) error) func(context.Context, board.Session, none) (done, error) {
	return func(ctx context.Context, s board.Session, _ none) (done, error) { return done{}, act(ctx, s) }
}

type arrival struct {
	Exact   bool   `json:"exact"`
	Message string `json:"message"`
}

func arrivalOf(a control.Arrival, err error) (arrival, error) {
	return arrival{!a.Approximate, a.Message}, err
}

// travelling adapts a jump or a resume.
func travelling(travel func(context.Context, board.Session) (control.Arrival, error)) func(context.Context, board.Session, none) (arrival, error) {
	return func(ctx context.Context, s board.Session, _ none) (arrival, error) { return arrivalOf(travel(ctx, s)) }
}

type answerBody struct {
	Prompt string `json:"prompt"`
	Option string `json:"option"`
}

func (s *server) answer(r *http.Request, body answerBody) (done, error) {
	if body.Prompt == "" || body.Option == "" {
		return done{}, badRequest.because("an answer needs the id of its prompt, and an option")
	}
	session, err := s.session(r)
	if errors.Is(err, board.ErrNoSession) {
		return done{}, stale.because("nothing was sent: that prompt is no longer open, as there is no such session")
	}
	if err == nil {
		err = control.CheckPrompt(session, body.Prompt)
	}
	if err != nil {
		return done{}, err
	}
	return done{}, s.backend.Answer(r.Context(), *session, body.Option)
}

type sendBody struct {
	Message string `json:"message"`
}

func (s *server) send(ctx context.Context, session board.Session, body sendBody) (done, error) {
	if body.Message == "" {
		return done{}, missing("message")
	}
	return done{}, s.backend.Send(ctx, session, body.Message)
}

type nameBody struct {
	Name *string `json:"name"`
}

func (s *server) name(ctx context.Context, session board.Session, body nameBody) (done, error) {
	if body.Name == nil {
		return done{}, missing("name")
	}
	name, err := control.TidyName(*body.Name)
	if err != nil {
		return done{}, badRequest.because("%v", err)
	}
	return done{}, s.backend.Name(ctx, session, name)
}

type hideBody struct {
	Hidden *bool `json:"hidden"`
}

func (s *server) hide(_ context.Context, session board.Session, body hideBody) (done, error) {
	if body.Hidden == nil {
		return done{}, missing("hidden")
	}
	return done{}, s.backend.Hide(session, *body.Hidden)
}

func (s *server) seen(_ context.Context, session board.Session, _ none) (done, error) {
	return done{}, s.backend.MarkSeen(session)
}

func missing(key string) error { return badRequest.because("the body needs %q", key) }
