package web

import (
	"net/http"

	"github.com/flocktop/flocktop/internal/board"
)

// routes lists them all. docs/api.md explains each.
func (s *server) routes() http.Handler {
	api := http.NewServeMux()
	for pattern, handler := range s.privateRoutes() {
		api.Handle(pattern, handler)
	}
	api.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		writeError(w, notFound.because("there is no route %s %s", r.Method, r.URL.Path))
	})

	all := http.NewServeMux()
	all.Handle("/api/", only(s.guard.isSignedIn, api))
	all.Handle("POST /api/login", only(s.guard.hasToken, http.HandlerFunc(s.guard.login)))
	all.Handle("GET /api/messages", answering(s, s.messages))
	all.HandleFunc("/", s.servePage)
	return all
}

func (s *server) privateRoutes() map[string]http.HandlerFunc {
	return map[string]http.HandlerFunc{
		"POST /api/logout": logout,

		"GET /api/about":     answering(s, s.about),
		"GET /api/board":     answering(s, s.board),
		"GET /api/events":    s.stream,
		"GET /api/leftovers": answering(s, s.leftovers),
		"GET /api/spending":  answering(s, s.spending),
		"GET /api/usage":     answering(s, s.usage),

		"GET /api/sessions/{session}":              answering(s, s.detail),
		"GET /api/sessions/{session}/conversation": reading(s, s.story(board.PartConversation)),
		"GET /api/sessions/{session}/timeline":     reading(s, s.story(board.PartTimeline)),
		"GET /api/sessions/{session}/commands":     reading(s, s.story(board.PartCommands)),
		"GET /api/sessions/{session}/files":        reading(s, s.files),
		"GET /api/sessions/{session}/todo":         reading(s, s.todo),
		"GET /api/sessions/{session}/team":         reading(s, s.team),

		"GET /api/terminals":                 answering(s, s.terminalTree),
		"GET /api/sessions/{session}/screen": answering(s, s.sessionScreen),
		"GET /api/panes/{pane}/screen":       answering(s, s.paneScreen),
		"POST /api/panes/{pane}/jump":        acting(s, s.jumpToPane),

		"POST /api/sessions/{session}/answer":    acting(s, s.answer),
		"POST /api/sessions/{session}/send":      onSession(s, s.send),
		"POST /api/sessions/{session}/interrupt": onSession(s, plainly(s.backend.Interrupt)),
		"POST /api/sessions/{session}/stop":      onSession(s, plainly(s.backend.Stop)),
		"POST /api/sessions/{session}/jump":      onSession(s, travelling(s.backend.Jump)),
		"POST /api/sessions/{session}/resume":    onSession(s, travelling(s.backend.Resume)),
		"POST /api/sessions/{session}/name":      onSession(s, s.name),
		"POST /api/sessions/{session}/hide":      onSession(s, s.hide),
		"POST /api/sessions/{session}/seen":      onSession(s, s.seen),

		"GET /api/launchable":                answering(s, s.launchable),
		"POST /api/start":                    acting(s, s.start),
		"POST /api/sessions/{session}/retry": onSession(s, s.retry),

		"POST /api/kill": acting(s, s.kill),
		"POST /api/keep": acting(s, s.keep),
	}
}
