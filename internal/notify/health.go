package notify

import (
	"context"
	"sync"
	"time"

	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/store"
	"github.com/flocktop/flocktop/internal/text"
)

// History is how a channel has fared.
type History struct {
	SentAt   time.Time `json:"sent_at"`
	FailedAt time.Time `json:"failed_at"`
	Failure  string    `json:"failure"`
}

// Failing reports whether its last attempt failed.
func (h History) Failing() bool { return h.FailedAt.After(h.SentAt) }

func (f folder) history(c *Channel) store.Record[History] {
	return store.Record[History](f.path("channel-" + c.Name + ".json"))
}

// record keeps the outcome of an attempt, as far as the disk allows.
func (f folder) record(c *Channel, err error, now time.Time) {
	if c.excuses(err) {
		return
	}
	h, _ := f.history(c).Read()
	if err == nil {
		h.SentAt = now.UTC()
	} else {
		h.FailedAt, h.Failure = now.UTC(), text.Line(err.Error(), maxDetail)
	}
	_ = f.history(c).Write(h)
}

// Health is what doctor says of a channel.
type Health struct {
	Name   string
	Route  string // how it reaches the user, or why it is absent
	Absent bool   // this machine has no such thing, and nobody asked for it
	Err    error  // why it cannot work, or why the test alert failed
	Tested bool   // it was sent the test alert
	History
}

// Examine looks at every channel at once. With test, it sends each an alert, quiet or not.
func Examine(ctx context.Context, stateDir string, channels []*Channel, test bool, now func() time.Time) []Health {
	all := make([]Health, len(channels))
	var group sync.WaitGroup
	for i, c := range channels {
		group.Go(func() { all[i] = folderIn(stateDir).examine(ctx, c, test, now) })
	}
	group.Wait()
	return all
}

func (f folder) examine(ctx context.Context, c *Channel, test bool, now func() time.Time) Health {
	defer c.close()
	h := Health{Name: c.Name}
	probing, cancel := context.WithTimeout(ctx, sendPatience)
	defer cancel()
	if h.Route, h.Err = c.probe(probing); h.Err == nil && test {
		h.Tested = true
		_, h.Err = c.deliver(ctx, Alert{Kind: Test, Title: lang.T("flocktop works"), Body: lang.T("This is how you will hear that an agent needs you.")}, "")
		f.record(c, h.Err, now())
	}
	if c.excuses(h.Err) {
		h.Route, h.Absent, h.Tested, h.Err = h.Err.Error(), true, false, nil
	}
	h.History, _ = f.history(c).Read() // the next attempt replaces a damaged one
	return h
}
