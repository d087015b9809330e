package web

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/wire"
)

func (s *server) board(r *http.Request) (wire.Board, error) {
	all, err := number(r, "all", 1)
	if err != nil {
		return wire.Board{}, err
	}
	b, err := s.hub.board(r.Context())
	if err != nil {
		return wire.Board{}, err
	}
	return wire.FromBoard(b.Filter(func(s *board.Session) bool { return all == 1 || !s.Hidden && s.State != board.Ended })), nil
}

// session returns the one that the route names. It takes only a whole id, as a guess could be acted on.
func (s *server) session(r *http.Request) (*board.Session, error) {
	b, err := s.hub.board(r.Context())
	if err != nil {
		return nil, err
	}
	id := r.PathValue("session")
	at := slices.IndexFunc(b.Sessions, func(s board.Session) bool { return s.ID == id })
	if at < 0 {
		at = slices.IndexFunc(b.Sessions, func(s board.Session) bool { return s.StartedAs(id) }) // the live ones come first
	}
	if at >= 0 {
		return &b.Sessions[at], nil
	}
	return nil, fmt.Errorf("%w: %q", board.ErrNoSession, id)
}

// subject is the session, or the subagent of it, that a request reads.
func (s *server) subject(r *http.Request) (*board.Session, error) {
	session, err := s.session(r)
	subagent := r.URL.Query().Get("subagent")
	if err != nil || subagent == "" {
		return session, err
	}
	opened, err := board.FindSubagent(subagent, session)
	if _, ambiguous := errors.AsType[*board.AmbiguousError](err); ambiguous {
		return nil, badRequest.because("%v", err)
	}
	return opened, err
}

func (s *server) detail(r *http.Request) (wire.Detail, error) {
	subject, err := s.subject(r)
	if err != nil {
		return wire.Detail{}, err
	}
	return wire.FromSession(subject), nil
}

func (s *server) files(r *http.Request) (wire.Files, error) {
	subject, err := s.subject(r)
	if err != nil {
		return wire.Files{}, err
	}
	files, err := s.backend.Files(r.Context(), subject.StoryRef())
	return wire.FromFiles(files), err
}

func (s *server) todo(r *http.Request) (wire.TodoList, error) {
	subject, err := s.subject(r)
	if err != nil {
		return wire.TodoList{}, err
	}
	items, err := s.backend.Todo(r.Context(), subject)
	return wire.FromTodo(items), err
}

func (s *server) team(r *http.Request) (*wire.Team, error) {
	subject, err := s.subject(r)
	if err != nil {
		return nil, err
	}
	// Without a transcript, what the board knows of the subagents is still worth having.
	team, err := s.backend.Team(r.Context(), subject)
	if err != nil && !errors.Is(err, control.ErrNoStory) {
		return nil, err
	}
	if team.Delegations == nil {
		team.Delegations = map[string]board.Delegation{}
	}
	return wire.FromTeam(subject, team), nil
}
