// Package journal keeps how long agents waited, and when anyone was there to see it.
//
// All that it holds is stretches of time that a flocktop did observe. One that is over is a line
// in its month's file. Those under way are in current.json, which is renewed every minute, so a
// crash or a sleep ends them there. A stretch may be written twice, and is read once.
package journal

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/store"
)

// format goes up only when older versions would misread a line.
const format = 1

// Folder is where the journal lies.
type Folder string

// In returns the journal of a state folder.
func In(stateDir string) Folder { return Folder(filepath.Join(stateDir, "journal")) }

// stretch is a time in which a wait was seen; without a wait, one in which the board was.
type stretch struct {
	Format int       `json:"format"`
	From   time.Time `json:"from"`
	Until  time.Time `json:"until"`
	Wait   wait      `json:"wait,omitzero"`
}

// wait holds nothing of what was asked, which could be a secret.
type wait struct {
	ID      string       `json:"id"` // the same in each of its stretches
	Host    string       `json:"host"`
	Session string       `json:"session"`
	Agent   string       `json:"agent"`
	Project string       `json:"project"`
	Reason  board.Reason `json:"reason"`
}

// current is what was under way when it was last written.
type current struct {
	From  time.Time  `json:"from"`
	Until time.Time  `json:"until"`
	Waits []openWait `json:"waits"`
	Left  bool       `json:"left"` // its keeper has stopped
}

type openWait struct {
	Wait wait      `json:"wait"`
	From time.Time `json:"from"`
	// These tell it from its session's next wait.
	PID    int       `json:"pid"`
	Since  time.Time `json:"since"`
	Prompt string    `json:"prompt"`
}

func (c *current) stretches() []stretch {
	if c.From.IsZero() {
		return nil
	}
	all := []stretch{{Format: format, From: c.From, Until: c.Until}}
	for _, w := range c.Waits {
		all = append(all, stretch{format, w.From, c.Until, w.Wait})
	}
	return all
}

func (f Folder) current() store.Record[current] {
	return store.Record[current](filepath.Join(string(f), "current.json"))
}

// monthOf names the file for what is written at a time. Nothing in a file ends after its month does.
func monthOf(t time.Time) string { return t.UTC().Format("2006-01") + ".jsonl" }

// add appends in one write. A line that a crash cut short stays a line of its own.
func (f Folder) add(stretches []stretch) (err error) {
	if len(stretches) == 0 {
		return nil
	}
	var (
		lines  []byte
		latest time.Time
	)
	for _, s := range stretches {
		line, err := json.Marshal(s, jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return err
		}
		lines, latest = append(append(lines, line...), '\n'), later(latest, s.Until)
	}
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(string(f), monthOf(latest)), os.O_RDWR|os.O_CREATE|os.O_APPEND|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	last := []byte{'\n'}
	if size, _ := file.Seek(0, io.SeekEnd); size > 0 {
		_, _ = file.ReadAt(last, size-1)
	}
	if last[0] != '\n' {
		lines = append([]byte{'\n'}, lines...)
	}
	_, err = file.Write(lines)
	return err
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
