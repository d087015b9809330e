// Package stream reaches a host through any command that runs flocktop there: ssh, docker exec, wsl.exe.
// The two sides write lines of JSON to each other, on that command's stdin and stdout.
package stream

import (
	"bufio"
	"io"
	"sync"
	"time"

	"github.com/flocktop/flocktop/internal/fleet"
)

// Verb is the hidden command that runs Serve.
const Verb = "stream"

// greeting is the host's first line. Whatever comes before it is a login's banner.
const greeting = "flocktop stream"

// pace is the two sides' timing. Tests shorten it.
type pace struct {
	beat    time.Duration // between heartbeats, in each direction
	silence time.Duration // after which a board gives a link up, and a host no longer acts on what was sent over it
	orphan  time.Duration // after which a host that hears nothing leaves
	// The pause before a new link doubles from the first to the last.
	firstPause, lastPause time.Duration
	discover              time.Duration
}

func usualPace() pace {
	return pace{
		beat: 4 * time.Second, silence: 15 * time.Second, orphan: time.Minute,
		firstPause: time.Second, lastPause: time.Minute, discover: time.Minute,
	}
}

// Want is what a board asks to have in the host's, besides the live sessions.
type Want struct {
	Ended    time.Duration // those that ended within this long
	News     bool          // see monitor.Query
	Measured bool          // CPU use even in the first board, which takes a moment
}

// order is a line from the board. Its first has a Want, and an empty one is a heartbeat.
type order struct {
	Want    *Want
	ID      int // of a Request, or of the one to Cancel
	Request *fleet.Request
	Cancel  bool
	// Heard is the host's own clock in the last line that the board had read. It tells a request's age with no common clock.
	Heard time.Time
}

// news is a line from the host.
type news struct {
	Update *fleet.Update
	ID     int // of the request that Reply is to
	Reply  *fleet.Reply
}

func newScanner(r io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, fleet.MaxMessage+len("\r\n"))
	return lines
}

// writer lets several goroutines write whole lines.
type writer struct {
	mu sync.Mutex
	to io.Writer
}

func writeLine[T order | news](w *writer, line T) error {
	data, err := fleet.Encode(line)
	if err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	_, err = w.to.Write(append(data, '\n'))
	return err
}
