package web

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/flocktop/flocktop/internal/wire"
)

type (
	// none is the body of a request that has nothing to say.
	none struct{}
	// done is the answer to one that has nothing to tell.
	done struct{}
)

// answering makes a route of a function.
func answering[Answer any](s *server, answer func(*http.Request) (Answer, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// The client's time to take the answer begins when there is one.
		deadlines := http.NewResponseController(w)
		_ = deadlines.SetWriteDeadline(time.Time{})
		value, err := answer(r)
		_ = deadlines.SetWriteDeadline(time.Now().Add(s.limits.write))
		if err != nil {
			writeError(w, err)
			return
		}
		writeJSON(w, http.StatusOK, value)
	}
}

// reading makes a route that reads a transcript, of which only a few run at once.
func reading[Answer any](s *server, read func(*http.Request) (Answer, error)) http.HandlerFunc {
	return answering(s, func(r *http.Request) (answer Answer, err error) {
		if err := s.reading.take(r.Context(), s.limits.queue, "reads"); err != nil {
			return answer, err
		}
		defer s.reading.free()
		return read(r)
	})
}

// acting makes a route that changes something, and so takes a body and is off under --read-only.
func acting[Body, Answer any](s *server, act func(*http.Request, Body) (Answer, error)) http.HandlerFunc {
	return answering(s, func(r *http.Request) (answer Answer, err error) {
		if s.ReadOnly {
			return answer, readOnly.because("this server was started with --read-only")
		}
		if r.URL.RawQuery != "" { // with ?subagent=, it would be done to the whole session
			return answer, badRequest.because("an action takes no parameters, and a subagent cannot be acted on")
		}
		var body Body
		if err := readBody(r, &body); err != nil {
			return answer, err
		}
		if err := s.acting.take(r.Context(), s.limits.queue, "actions"); err != nil {
			return answer, err
		}
		defer s.acting.free()
		// A phone that loses its signal must not leave a message half typed.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), s.limits.action)
		defer cancel()
		return act(r.WithContext(ctx), body)
	})
}

func readBody[Body any](r *http.Request, body *Body) error {
	data, err := io.ReadAll(r.Body)
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return tooLarge.because("a body has at most %d bytes", large.Limit)
	}
	if err != nil {
		return badRequest.because("the body did not arrive whole and in time")
	}
	if len(data) == 0 {
		return nil
	}
	if err := json.Unmarshal(data, body, json.RejectUnknownMembers(true)); err != nil {
		if wrong, ok := errors.AsType[*json.SemanticError](err); ok && errors.Is(err, json.ErrUnknownName) {
			return badRequest.because("this route takes no %q", wrong.JSONPointer.LastToken())
		} else if ok && wrong.JSONPointer != "" {
			return badRequest.because("%q has the wrong type", wrong.JSONPointer.LastToken())
		}
		return badRequest.because("the body is not one JSON object in UTF-8, with each key once")
	}
	return nil
}

// number reads a parameter from 1 to most. It is 0 if there is none.
func number(r *http.Request, name string, most int) (int, error) {
	given := r.URL.Query().Get(name)
	if given == "" {
		return 0, nil
	}
	n, err := strconv.Atoi(given)
	if err != nil || n < 1 || n > most {
		return 0, badRequest.because("%s must be a number from 1 to %d", name, most)
	}
	return n, nil
}

func writeJSON[T any](w http.ResponseWriter, status int, value T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = wire.Write(w, value, false) // the client has gone
}
