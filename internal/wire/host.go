package wire

import "github.com/flocktop/flocktop/internal/board"

// Host is another machine whose sessions are on the board.
type Host struct {
	Name       string      `json:"name"`
	Reach      board.Reach `json:"reach"`
	Problem    *string     `json:"problem"`
	LastHeard  *string     `json:"last_heard"`
	Version    *string     `json:"version"`
	ClockAhead float64     `json:"clock_ahead_seconds"`
	NoLogin    bool        `json:"no_login"`
}

// FromHosts converts them.
func FromHosts(hosts []board.Host) []Host {
	return all(hosts, func(h *board.Host) Host {
		return Host{h.Name, h.Reach, known(h.Problem), moment(h.HeardAt), known(h.Version), h.Ahead.Seconds(), h.NoLogin}
	})
}
