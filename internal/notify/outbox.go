package notify

import (
	"errors"
	"slices"
	"time"
)

const (
	// firstRetry doubles with each of the tries, which thus span about five minutes.
	firstRetry = 5 * time.Second
	tries      = 7
	// keepFor is how long an alert is worth delivering.
	keepFor = 15 * time.Minute
)

// queue is what one channel still has to send, and what it has on show.
type queue struct {
	Letters   []*letter         `json:"letters"`
	NotBefore time.Time         `json:"not_before"`
	Receipts  map[string]string `json:"receipts"` // by the alert's key

	sending *letter
}

// letter is an alert in a queue.
type letter struct {
	Alert    Alert     `json:"alert"`
	PostedAt time.Time `json:"posted_at"`
	Tries    int       `json:"tries"`
}

// post adds an alert, and drops what that makes untrue.
func (q *queue) post(c *Channel, a Alert, now time.Time) {
	sameKey := func(l *letter) bool { return a.Key != "" && l.Alert.Key == a.Key && l.Alert.Kind != Withdrawn }
	if a.Kind == Reminder && (!c.reminds || slices.ContainsFunc(q.Letters, sameKey)) {
		return
	}
	q.Letters = slices.DeleteFunc(q.Letters, sameKey)
	if _, withdraws := c.route.(withdrawer); withdraws || a.Kind != Withdrawn {
		q.Letters = append(q.Letters, &letter{Alert: a, PostedAt: now})
	}
}

// hush drops all that would disturb the user.
func (q *queue) hush() {
	q.Letters = slices.DeleteFunc(q.Letters, func(l *letter) bool { return l.Alert.Kind != Withdrawn })
}

// take returns the letter to send now, or else when to ask again: zero for never.
func (q *queue) take(now time.Time) (*letter, time.Time) {
	q.Letters = slices.DeleteFunc(q.Letters, func(l *letter) bool { return l.Alert.Kind != Withdrawn && now.Sub(l.PostedAt) > keepFor })
	switch {
	case q.sending != nil || len(q.Letters) == 0:
		return nil, time.Time{}
	case now.Before(q.NotBefore):
		return nil, q.NotBefore
	}
	q.sending = q.Letters[0]
	return q.sending, time.Time{}
}

// settle books the outcome of the letter that was taken.
func (q *queue) settle(c *Channel, receipt string, err error, now time.Time) {
	l := q.sending
	l.Tries++
	q.sending, q.NotBefore = nil, now.Add(c.gap)
	if passing, ok := errors.AsType[*passingError](err); ok {
		q.NotBefore = later(q.NotBefore, now.Add(passing.after))
		if l.Tries < tries {
			if passing.after == 0 {
				q.NotBefore = now.Add(firstRetry << (l.Tries - 1))
			}
			return
		}
	}
	q.Letters = slices.DeleteFunc(q.Letters, func(other *letter) bool { return other == l })
	switch {
	case l.Alert.Kind == Withdrawn:
		delete(q.Receipts, l.Alert.Key)
	case receipt != "" && l.Alert.Key != "":
		if q.Receipts == nil {
			q.Receipts = map[string]string{}
		}
		q.Receipts[l.Alert.Key] = receipt
	}
}
