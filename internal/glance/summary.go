// Package glance is what a status line knows: a small summary of the board, which all sessions share.
package glance

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/store"
	"github.com/flocktop/flocktop/internal/text"
)

const (
	// freshFor is how often the machine is looked at, however many sessions ask.
	freshFor = 8 * time.Second
	// trustedFor is the age at which a summary is no longer shown.
	trustedFor = 45 * time.Second

	longestLabel, longestCommand = 32, 120 // bytes
)

// Summary is the board in a few lines. Its zero value is "not known".
type Summary struct {
	At            time.Time  `json:"at"`
	Sessions      []Session  `json:"sessions"` // those that wait, or are done and unseen
	Looked        bool       `json:"looked"`   // for leftovers
	Leftovers     []Leftover `json:"leftovers"`
	LeftoversText string     `json:"leftovers_text"`
}

// Session is one that wants the user.
type Session struct {
	ID      string `json:"id"`
	Label   string `json:"label"`
	Status  string `json:"status"`
	Waiting bool   `json:"waiting"`
}

// Leftover names the root of one.
type Leftover struct {
	PID     int    `json:"pid"`
	Start   uint64 `json:"start"`
	Command string `json:"command"`
}

// Of sums up a board.
func Of(b *board.Board) Summary {
	offered := b.Offered()
	summary := Summary{At: b.At, Looked: offered != nil}
	for i := range b.Sessions {
		if s := &b.Sessions[i]; !s.Hidden && (s.State == board.Waiting || s.State == board.Idle && s.Unseen) {
			label := text.Line(cmp.Or(s.Name, s.Project, s.Agent), longestLabel)
			summary.Sessions = append(summary.Sessions, Session{s.ID, label, display.StatusIn(lang.Voice{}, s).Word, s.State == board.Waiting})
		}
	}
	for i := range offered {
		root := offered[i].Root()
		summary.Leftovers = append(summary.Leftovers, Leftover{root.PID, root.Start, text.Line(root.Command, longestCommand)})
	}
	if len(offered) > 0 {
		summary.LeftoversText = display.LeftoversSummaryIn(lang.Voice{}, offered)
	}
	return summary
}

// Shared is the folder in which the summary is kept.
type Shared string

// In returns the one in a cache folder.
func In(cacheDir string) Shared { return Shared(filepath.Join(cacheDir, "glance")) }

func (s Shared) join(name string) string { return filepath.Join(string(s), name) }

func (s Shared) summary() store.Record[Summary] { return store.Record[Summary](s.join("summary.json")) }

// Read returns the summary unless it is too old to show, and whether a new one is due.
func (s Shared) Read(now time.Time) (summary Summary, due bool) {
	summary, _ = s.summary().Read()
	age := now.Sub(summary.At).Abs()
	if age > trustedFor {
		return Summary{}, true
	}
	return summary, age > freshFor
}

// Claim reports whether it is the caller's turn to start a Refresh. One caller gets a turn
// in each freshFor, whether or not its refresh succeeds, and none while a refresh runs.
func (s Shared) Claim(now time.Time) (turn bool) {
	s.alone(func() {
		claimed := store.Record[time.Time](s.join("claimed.json"))
		last, _ := claimed.Read()
		turn = now.Sub(last).Abs() > freshFor && claimed.Write(now) == nil
	}, 0)
	return turn
}

// Refresh stores a new summary. If look fails, the old one is left to age.
func (s Shared) Refresh(look func() (*board.Board, error)) {
	const patience = 2 * time.Second // with another's claim or refresh
	s.alone(func() {
		if b, err := look(); err == nil {
			_ = s.summary().Write(Of(b))
		}
	}, patience)
}

func (s Shared) alone(work func(), patience time.Duration) {
	const pause = 10 * time.Millisecond
	if os.MkdirAll(string(s), 0o700) != nil {
		return
	}
	lock := flock.New(s.join("lock"))
	for free, err := lock.TryLock(); !free; free, err = lock.TryLock() {
		if patience -= pause; err != nil || patience < 0 {
			return
		}
		time.Sleep(pause)
	}
	defer func() { _ = lock.Unlock() }()
	work()
}
