package notify

import (
	"context"
	"sync"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/text"
)

// AnnounceRun tells the user how a headless run ended, and returns when every channel has taken the alert or given up.
//
// The run's keeper calls it, and needs no lock: a run is often left alone with no board open, and
// one that fails at once can come and go between two looks at the processes.
func AnnounceRun(ctx context.Context, o Options, s *board.Session) {
	a, worthIt := runAlert(s, time.Duration(o.Settings.LongTurnSeconds)*time.Second)
	if quiet, _ := QuietAt(o.StateDir, o.Now()); !worthIt || quiet.On {
		return
	}
	var group sync.WaitGroup
	for _, c := range Channels(o.Settings, Surroundings{Page: o.Page, Getenv: o.Getenv}) {
		group.Go(func() { folderIn(o.StateDir).sendAlone(ctx, c, a, o.Now) })
	}
	group.Wait()
}

func runAlert(s *board.Session, longTurn time.Duration) (a Alert, worthIt bool) {
	switch took := s.Since.Sub(s.StartedAt); {
	case s.Run == nil:
	case s.Run.Status == board.RunFailed:
		subject := subjectOf(s)
		return Alert{
			Kind: Failed, Title: lang.T("{0}: the headless run failed", subject.Label),
			Body: join("\n", text.Line(s.Run.Error, maxDetail), whereabouts(s, subject)), Subjects: []Subject{subject},
		}, true
	case s.Run.Status == board.RunCompleted && longTurn > 0 && took >= longTurn:
		return finishedAlert(s, took), true
	}
	return Alert{}, false
}

// sendAlone gives an alert a queue of its own, so that it is tried again as any other is.
func (f folder) sendAlone(ctx context.Context, c *Channel, a Alert, now func() time.Time) {
	defer c.close()
	var q queue
	q.post(c, a, now())
	for len(q.Letters) > 0 && ctx.Err() == nil {
		if l, retryAt := q.take(now()); l == nil {
			select {
			case <-time.After(retryAt.Sub(now())):
			case <-ctx.Done():
			}
			continue
		}
		receipt, err := c.deliver(ctx, a, "")
		q.settle(c, receipt, err, now())
		f.record(c, err, now())
	}
}
