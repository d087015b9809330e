package notify

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/config"
)

const (
	// lookPatience bounds the looks at panes in one step. A pane that cannot be looked at is not in view.
	lookPatience = time.Second
	// quietPoll is how often the end of a quiet is looked for, and only while something waits.
	quietPoll = time.Second
	// standbyLag is how long after something falls due a standby checks that the holder is awake.
	standbyLag = 200 * time.Millisecond
	// A new holder whose board is older than the ledger by outdated waits for a new one, for catchUp at most:
	// none comes if nothing has changed.
	outdated, catchUp = time.Second, 1500 * time.Millisecond
	// farewell is how long a Sender that is leaving waits for what is on its way.
	farewell = time.Second
)

// Options is all that a Sender needs.
type Options struct {
	StateDir string
	Settings config.Notify
	Page     string // see Surroundings
	Getenv   func(string) string
	Terminal io.Writer // see Surroundings
	Now      func() time.Time
	Watched  func(context.Context, board.Session) bool
	Jump     func(context.Context, board.Session) error

	Command string // "board", "serve" or "watch"
	// StandIn makes it leave, rather than stand by, when it does not have the lock.
	StandIn bool
}

// Sender sends the alerts while it holds the lock, and stands by while another does.
type Sender struct {
	Options
	rules    rules
	folder   folder
	lock     lock
	channels []*Channel
	ledger   *ledger // nil on standby
	tookOver time.Time
	outcomes chan outcome
	sending  map[*Channel]bool

	latest  atomic.Pointer[board.Board]
	changed chan struct{}
}

// outcome is how one attempt on one channel ended.
type outcome struct {
	channel *Channel
	queue   *queue
	kind    Kind
	receipt string
	err     error
}

// New returns a Sender that has touched nothing yet.
func New(o Options) *Sender {
	s := &Sender{Options: o, folder: folderIn(o.StateDir), changed: make(chan struct{}, 1), sending: map[*Channel]bool{}}
	s.lock = lock{folder: s.folder, freed: make(chan struct{})}
	s.rules.longTurn = time.Duration(o.Settings.LongTurnSeconds) * time.Second
	s.rules.leftovers, s.rules.ailments, s.rules.limitPercent = o.Settings.Leftovers, o.Settings.Health, o.Settings.LimitPercent
	for _, seconds := range o.Settings.ReminderSeconds {
		s.rules.reminders = append(s.rules.reminders, time.Duration(seconds)*time.Second)
	}
	s.channels = Channels(o.Settings, Surroundings{Page: o.Page, Getenv: o.Getenv, Terminal: o.Terminal, Jump: s.jump})
	s.outcomes = make(chan outcome, len(s.channels))
	return s
}

// Offer gives it the newest board. It never blocks, and wakes nothing for a change that no rule looks at.
func (s *Sender) Offer(b *board.Board) {
	if old := s.latest.Swap(b); old != nil && slices.Equal(old.Problems, b.Problems) && slices.EqualFunc(old.Sessions, b.Sessions, alike) &&
		alikeLeftovers(old.Leftovers, b.Leftovers) && slices.EqualFunc(old.Limits, b.Limits, s.rules.alikeLimits) && slices.Equal(old.Hosts, b.Hosts) {
		return
	}
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

func alike(a, b board.Session) bool {
	// Within a turn the reason changes with each call, and no rule looks at it.
	sameStep := a.State == board.Working || a.Reason == b.Reason && a.Since.Equal(b.Since)
	return a.ID == b.ID && a.Stale == b.Stale && a.State == b.State && sameStep && slices.EqualFunc(a.Health, b.Health, alikeConcerns) &&
		(a.Prompt == nil) == (b.Prompt == nil) && (a.Prompt == nil || a.Prompt.ID == b.Prompt.ID)
}

// Claim reports whether it is the one to send, taking the lock if it can. Run does so
// too; a stand-in calls it first, to leave before it has read anything.
func (s *Sender) Claim() bool {
	if s.lock.held() {
		return true
	}
	taken, err := s.lock.take(Holder{PID: os.Getpid(), Command: s.Command, Since: s.Now(), StandIn: s.StandIn})
	switch {
	case taken && s.ledger != nil && s.folder.neverSaved(): // the folder was deleted, or has only now become writable
		s.ledger.lockless = false
	case taken:
		s.ledger, s.tookOver = s.folder.openLedger(), s.Now()
	case err == nil || s.StandIn: // or each hook would start one more
		s.ledger = nil
	case s.ledger == nil || !s.ledger.lockless: // with no folder to agree in, an alert too many is better than none
		s.ledger = s.folder.openLedger()
		s.ledger.lockless = true
	}
	return s.ledger != nil
}

// Run works until the context ends, or a stand-in is no longer needed.
func (s *Sender) Run(ctx context.Context) {
	attempts, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer s.leave(abandon)
	timer := time.NewTimer(time.Hour)
	defer timer.Stop()
	for {
		next, needed := s.attend(ctx, attempts)
		if !needed {
			return
		}
		if timer.Stop(); !next.IsZero() {
			timer.Reset(next.Sub(s.Now()))
		}
		s.rest(ctx)
		select {
		case <-ctx.Done():
			return
		case <-s.changed:
		case <-timer.C:
		case <-s.lock.freed:
			s.lock.awaited = nil
		case o := <-s.outcomes:
			s.book(o)
		}
	}
}

// attend does what is due, and returns when to do so again: zero for never.
func (s *Sender) attend(ctx, attempts context.Context) (next time.Time, needed bool) {
	b := s.latest.Load()
	if !s.Claim() {
		if s.StandIn {
			return next, false
		}
		s.lock.await(ctx)
		return s.standBy(b), true
	}
	// After a suspension, its board may show a prompt that the last holder saw answered, in place of one that it told of.
	if by := s.tookOver.Add(catchUp); b != nil && !s.ledger.resumed && s.ledger.SavedAt.Sub(b.At) > outdated && s.Now().Before(by) {
		return by, true
	}
	return sooner(s.keepJournal(b), s.lead(ctx, attempts, b)), true
}

// rest spaces the steps over a fleet's board, which changes all the time, and whose every step rewrites a large ledger.
func (s *Sender) rest(ctx context.Context) {
	const manySessions, perSession, longest = 200, 400 * time.Microsecond, 5 * time.Second
	if b := s.latest.Load(); b != nil && len(b.Sessions) > manySessions {
		select {
		case <-ctx.Done():
		case <-time.After(min(time.Duration(len(b.Sessions))*perSession, longest)):
		}
	}
}

// moment reads the clock without its monotonic part, which a saved time would lack.
func (s *Sender) moment(b *board.Board, watched func(*board.Session) bool) moment {
	now := s.Now().UTC()
	quiet, _ := QuietAt(s.StateDir, now) // doctor reports a file that cannot be read
	return moment{now: now, board: b, quiet: quiet.On, watched: watched}
}

// lead applies the rules, and starts what is due. It returns when to do so again.
func (s *Sender) lead(ctx, attempts context.Context, b *board.Board) time.Time {
	if b == nil {
		return time.Time{}
	}
	looking, cancel := context.WithTimeout(ctx, lookPatience)
	defer cancel()
	at := s.moment(b, func(session *board.Session) bool { return s.Watched(looking, *session) })
	next := s.ledger.advance(s.rules, at, s.channels)
	// The looks took time, in which we may have been suspended and replaced.
	if !s.mayWrite() {
		return at.now
	}
	s.ledger.save(at.now)
	for _, c := range s.channels {
		if s.sending[c] { // perhaps for a ledger that was since handed over
			continue
		}
		q := s.ledger.queueOf(c)
		l, retryAt := q.take(at.now)
		if next = sooner(next, retryAt); l != nil {
			s.sending[c] = true
			go func(a Alert, receipt string) {
				receipt, err := c.deliver(attempts, a, receipt)
				s.outcomes <- outcome{c, q, a.Kind, receipt, err}
			}(l.Alert, q.Receipts[l.Alert.Key])
		}
	}
	return next
}

func (s *Sender) mayWrite() bool { return s.ledger != nil && (s.ledger.lockless || s.lock.held()) }

// standBy returns when the holder next has something to do, by trying the rules
// on a copy of its ledger. Only then does it matter whether it is suspended.
func (s *Sender) standBy(b *board.Board) time.Time {
	if b == nil {
		return time.Time{}
	}
	l, at := s.folder.openLedger(), s.moment(b, func(*board.Session) bool { return false })
	next := l.advance(s.rules, at, s.channels)
	for _, c := range s.channels {
		if q := l.queueOf(c); len(q.Letters) > 0 {
			next = sooner(next, later(q.NotBefore, at.now.Add(standbyLag)))
		}
	}
	if next.IsZero() {
		return next
	}
	return next.Add(standbyLag)
}

func (s *Sender) book(o outcome) {
	delete(s.sending, o.channel)
	o.queue.settle(o.channel, o.receipt, o.err, s.Now().UTC())
	if s.mayWrite() { // at once: until then, whoever took over would send it again
		s.ledger.save(s.Now().UTC())
	}
	if o.kind != Withdrawn {
		s.folder.record(o.channel, o.err, s.Now())
	}
}

// leave gives what is on its way a moment to arrive. The rest stays in the ledger for the next holder.
func (s *Sender) leave(abandon context.CancelFunc) {
	deadline := time.NewTimer(farewell)
	defer deadline.Stop()
	for late := false; len(s.sending) > 0 && !late; {
		select {
		case o := <-s.outcomes:
			s.book(o)
		case <-deadline.C:
			late = true
		}
	}
	abandon()
	if s.mayWrite() {
		s.ledger.save(s.Now().UTC())
		if s.ledger.journal != nil {
			s.ledger.journal.Leave(s.Now())
		}
	}
	s.lock.release()
	for _, c := range s.channels {
		c.close()
	}
}

// jump goes to a session as it is now, rather than as the alert had it.
func (s *Sender) jump(to Subject) error {
	ctx, cancel := context.WithTimeout(context.Background(), sendPatience)
	defer cancel()
	for _, session := range s.latest.Load().Sessions {
		if session.ID == to.ID && session.Host == to.Host {
			return s.Jump(ctx, session)
		}
	}
	return errors.New("this session has ended")
}
