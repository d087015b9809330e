package web

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/text"
)

// code is the kind of an error, as clients know it.
type code string

const (
	badRequest code = "bad_request"
	signedOut  code = "signed_out"
	forbidden  code = "forbidden"
	readOnly   code = "read_only"
	notFound   code = "not_found"
	noStory    code = "no_story"
	noScreen   code = "no_screen"
	stale      code = "stale"
	tooLarge   code = "too_large"
	refused    code = "refused"
	failed     code = "failed"
	busy       code = "busy"
)

func (c code) status() int {
	return map[code]int{
		badRequest: http.StatusBadRequest, signedOut: http.StatusUnauthorized, forbidden: http.StatusForbidden, readOnly: http.StatusForbidden,
		notFound: http.StatusNotFound, noStory: http.StatusNotFound, noScreen: http.StatusNotFound, stale: http.StatusConflict,
		tooLarge: http.StatusRequestEntityTooLarge, refused: http.StatusUnprocessableEntity,
		failed: http.StatusInternalServerError, busy: http.StatusServiceUnavailable,
	}[c]
}

type apiError struct {
	Code    code   `json:"code"`
	Message string `json:"message"`
}

func (e *apiError) Error() string { return e.Message }

func (c code) because(format string, args ...any) error {
	return &apiError{c, fmt.Sprintf(format, args...)}
}

func codeOf(err error) code {
	if own, ok := errors.AsType[*apiError](err); ok {
		return own.Code
	}
	if _, senseless := errors.AsType[*control.LaunchError](err); senseless {
		return badRequest
	}
	switch refusal, isRefusal := errors.AsType[*control.RefusedError](err); {
	case isRefusal && refusal.Stale:
		return stale
	case isRefusal:
		return refused
	case errors.Is(err, control.ErrNoStory):
		return noStory
	case errors.Is(err, board.ErrNoSession), errors.Is(err, board.ErrNoSubagent):
		return notFound
	case errors.Is(err, board.ErrNoSuchOption), errors.Is(err, control.ErrBadMessage):
		return badRequest
	}
	return failed
}

// sentence is an error as it may be shown: it can quote a command, a screen or a request.
func sentence(err error) string {
	const longest = 2000 // bytes
	return text.Block(err.Error(), longest)
}

func writeError(w http.ResponseWriter, err error) {
	code := codeOf(err)
	if code == busy {
		w.Header().Set("Retry-After", "1")
	}
	writeJSON(w, code.status(), struct {
		Error apiError `json:"error"`
	}{apiError{code, sentence(err)}})
}
