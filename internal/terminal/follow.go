package terminal

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/later"
)

const (
	// slowestSeries is the pace beyond which single questions are cheap enough.
	slowestSeries = 3 * time.Second
	// followAfter spares a short visit the series: tmux never frees the 90 KB of a client that was ended halfway.
	followAfter = 5 * time.Second
)

// repeater is a Host that can answer a few times at a pace, for far less than it costs to ask as often.
// It just stops if anything goes wrong.
type repeater interface {
	repeatPanes(ctx context.Context, address string, pace time.Duration, answer func([]Pane))
	repeatRead(ctx context.Context, pane board.Terminal, pace time.Duration, answer func(string))
}

// Follow lets the directory keep up the looks that are asked for again and again.
// That lasts until the context of those calls ends; wait then returns once no client of ours is left.
func (d *Directory) Follow(now time.Time) (wait func()) {
	d.followFrom = now.Add(followAfter)
	return d.series.Wait
}

// repeaterOf returns a server's host if that can be asked for a series now, or nil.
func (d *Directory) repeaterOf(s *server, now time.Time) repeater {
	if d.followFrom.IsZero() || !now.After(d.followFrom) || s.cannotRepeat.Load() {
		return nil
	}
	host, _ := s.host.(repeater)
	return host
}

// NextLook returns when something that was asked for since the last call will be too old, or the zero time.
func (d *Directory) NextLook() (next time.Time) {
	next, d.nextLook = d.nextLook, time.Time{}
	return next
}

// look is a question to a server, which a reader needs answered at a pace.
type look[T any] struct {
	*later.Answer[T]
	server *server
	once   func() (T, error)
	repeat func(host repeater, answer func(T))
	news   func(before, after T) bool
}

// keepUp renews the answer if it is due, and sees to it that there is a pass when it may next have changed.
func (l look[T]) keepUp(d *Directory, now time.Time, maxAge time.Duration) {
	if !l.Followed(now, maxAge) && !l.Running() && due(l.Answer, now, maxAge) {
		regular := l.Err == nil && maxAge <= slowestSeries && now.Sub(l.At) < 2*maxAge
		if host := d.repeaterOf(l.server, now); host != nil && regular {
			d.series.Add(1)
			l.Follow(now, d.wake, later.Series[T]{Pace: maxAge, News: l.news, Run: func(answer func(T)) error {
				defer d.series.Done()
				return l.run(host, answer)
			}})
		} else {
			l.Ask(now, d.wake, l.once)
		}
	}
	l.Wait()
	// One that is overdue is under way or has failed, and the answer or the next poll will wake us.
	if next := l.At.Add(maxAge); !l.Followed(now, maxAge) && next.After(now) && (d.nextLook.IsZero() || next.Before(d.nextLook)) {
		d.nextLook = next
	}
}

func (l look[T]) run(host repeater, answer func(T)) error {
	answered := false
	l.repeat(host, func(value T) {
		answered = true
		answer(value)
	})
	if answered {
		return nil
	}
	value, err := l.once()
	if err == nil {
		l.server.cannotRepeat.Store(true)
		answer(value)
	}
	return err
}

// panesDiffer overlooks a spinner in a title, which turns all the time.
func panesDiffer(before, after []Pane) bool {
	still := func(r rune) rune {
		if r >= '\u2800' && r <= '\u28ff' {
			return '\u2800'
		}
		return r
	}
	return !slices.EqualFunc(before, after, func(a, b Pane) bool {
		return a.Terminal == b.Terminal && a.Active == b.Active && a.Visible == b.Visible && slices.Equal(a.Viewers, b.Viewers) &&
			strings.Map(still, a.Title) == strings.Map(still, b.Title)
	})
}
