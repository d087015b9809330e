package web

import (
	"net/http"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/wire"
)

func (s *server) leftovers(r *http.Request) (wire.Leftovers, error) {
	b, err := s.hub.board(r.Context())
	if err != nil {
		return wire.Leftovers{}, err
	}
	return wire.Leftovers{Schema: wire.Schema, Leftovers: wire.FromLeftovers(b.Leftovers)}, nil
}

// shownProcess is a process as a client was shown it.
type shownProcess struct {
	Host string `json:"host"`
	PID  int    `json:"pid"`
	// Start is a float as JavaScript has rounded it, on Windows by up to a microsecond. Control gets the board's own.
	Start *float64 `json:"start"`
}

// find returns the board's own process: a leftover's, or if a session is named, that session's.
func (shown shownProcess) find(b *board.Board, session string) (board.Process, error) {
	if shown.Host == "" || shown.PID == 0 || shown.Start == nil {
		return board.Process{}, badRequest.because("a process is named by its host, pid and start")
	}
	var candidates []board.Process
	for i := range b.Leftovers {
		if l := &b.Leftovers[i]; session == "" && l.Host == shown.Host {
			candidates = append(candidates, l.Processes...)
		}
	}
	for i := range b.Sessions {
		if s := &b.Sessions[i]; s.ID == session && s.Host == shown.Host {
			candidates = append(candidates, s.Processes...)
		}
	}
	for _, p := range candidates {
		if p.PID == shown.PID && float64(p.Start) == *shown.Start {
			return p, nil
		}
	}
	return board.Process{}, stale.because("nothing was done: pid %d is no longer the process that was shown", shown.PID)
}

type killBody struct {
	Victims []struct {
		shownProcess
		Session string `json:"session"`
		Certain bool   `json:"certain"`
	} `json:"victims"`
}

type killed struct {
	Exited     []wire.Process `json:"exited"`
	Survived   []wire.Process `json:"survived"`
	Spared     []spared       `json:"spared"`
	FreedBytes int64          `json:"freed_bytes"`
	FreedPorts []int          `json:"freed_ports"`
	Problem    *string        `json:"problem"`
}

type spared struct {
	PID     int    `json:"pid"`
	Command string `json:"command"`
	Why     string `json:"why"`
	Host    string `json:"host,omitzero"`
}

// kill ends all the victims or, if the board no longer has one of them, none.
func (s *server) kill(r *http.Request, body killBody) (killed, error) {
	if len(body.Victims) == 0 {
		return killed{}, missing("victims")
	}
	b, err := s.hub.board(r.Context())
	if err != nil {
		return killed{}, err
	}
	victims := make([]control.Victim, len(body.Victims))
	for i, shown := range body.Victims {
		process, err := shown.find(b, shown.Session)
		if err != nil {
			return killed{}, err
		}
		victims[i] = control.Victim{Process: process, Certain: shown.Certain, ChildOf: shown.Session}
	}
	result, err := s.backend.Kill(r.Context(), victims)
	if err != nil && len(result.Exited)+len(result.Survived) == 0 {
		return killed{}, err
	}
	freed := result.Freed()
	answer := killed{
		Exited: wire.FromProcesses(result.Exited), Survived: wire.FromProcesses(result.Survived), Spared: []spared{},
		FreedBytes: freed.RSSBytes, FreedPorts: append([]int{}, freed.Ports...),
	}
	for _, p := range result.Spared {
		answer.Spared = append(answer.Spared, spared{p.PID, p.Command, p.Why, p.Remote})
	}
	if err != nil {
		answer.Problem = new(sentence(err))
	}
	return answer, nil
}

type keepBody struct {
	shownProcess
	Kept *bool `json:"kept"`
}

func (s *server) keep(r *http.Request, body keepBody) (done, error) {
	if body.Kept == nil {
		return done{}, missing("kept")
	}
	b, err := s.hub.board(r.Context())
	if err != nil {
		return done{}, err
	}
	process, err := body.find(b, "")
	if err == nil {
		_, err = s.backend.Keep(r.Context(), process, *body.Kept)
	}
	return done{}, err
}
