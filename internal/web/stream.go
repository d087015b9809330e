package web

import (
	"net/http"
	"slices"
	"time"
)

// event frames data, which as JSON holds no line break.
func event(name string, data ...[]byte) []byte {
	return slices.Concat(slices.Concat([][]byte{[]byte("event: " + name + "\ndata: ")}, data, [][]byte{[]byte("\n\n")})...)
}

func (s *server) stream(w http.ResponseWriter, r *http.Request) {
	events, err := s.hub.follow(r.Context())
	if err != nil {
		writeError(w, err)
		return
	}
	defer s.hub.leave(events)
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
	out := http.NewResponseController(w)
	for r.Method != http.MethodHead {
		select {
		case event := <-events:
			_ = out.SetWriteDeadline(time.Now().Add(s.limits.write)) // a beat comes before it passes
			if _, err := w.Write(event); err != nil || out.Flush() != nil {
				return
			}
		case <-r.Context().Done():
			return
		}
	}
}
