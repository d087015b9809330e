package fleet

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
)

const (
	// Patience is how long a command that prints once waits for the hosts, leaving time to print within 3 s.
	Patience = 2800 * time.Millisecond
	// restBetween merges a burst of updates into one board.
	restBetween = 25 * time.Millisecond
	// restPerSession lengthens that for a large board, which costs its readers more: 2400 sessions rest for 73 ms.
	restPerSession = 20 * time.Microsecond
)

// Fleet joins other hosts' boards to this machine's, and is the control.Control of them all.
type Fleet struct {
	local       control.Control
	self        string
	now         func() time.Time
	transports  []Transport
	only        []string // nil for all
	connectedAt time.Time

	mu      sync.Mutex
	own     *board.Board
	members map[string]*member
	trouble map[string]string // by source
	settled []bool            // by transport
	changed chan struct{}     // closed at the next change
	spent   spent
}

// New returns a Fleet that has reached nobody yet. self is this machine's name.
func New(local control.Control, self string, now func() time.Time, transports ...Transport) *Fleet {
	return &Fleet{
		local: local, self: self, now: now, transports: transports,
		members: map[string]*member{}, trouble: map[string]string{}, settled: make([]bool, len(transports)),
	}
}

// Only leaves out all but these hosts, which may include this machine. It is called before Connect.
func (f *Fleet) Only(hosts []string) { f.only = hosts }

func (f *Fleet) wants(host string) bool { return f.only == nil || slices.Contains(f.only, host) }

// Connect starts the transports. The function that it returns ends them, and waits until they have.
func (f *Fleet) Connect(ctx context.Context) (disconnect func()) {
	ctx, stop := context.WithCancel(ctx)
	f.connectedAt = time.Now()
	var running sync.WaitGroup
	for i, t := range f.transports {
		running.Go(func() { t.Run(ctx, receiver{f, i}) })
	}
	return func() {
		stop()
		running.Wait()
	}
}

// After returns the deadline for hosts that are given this long to answer.
func (f *Fleet) After(patience time.Duration) time.Time { return f.connectedAt.Add(patience) }

// ShowEnded asks the hosts that can to add the sessions that ended within this long.
func (f *Fleet) ShowEnded(within time.Duration) {
	for _, t := range f.transports {
		if historian, ok := t.(Historian); ok {
			historian.ShowEnded(within)
		}
	}
}

// Offer gives it this machine's newest board. It never blocks for long.
func (f *Fleet) Offer(own *board.Board) {
	f.change(func() bool {
		f.own = own
		return true
	})
}

// Watch publishes the joined board once this machine's has been offered, and then on each change, until the context ends.
func (f *Fleet) Watch(ctx context.Context, publish func(*board.Board)) {
	for {
		changed, rest := f.nextChange(), time.Duration(0)
		if b := f.Board(); b != nil {
			publish(b)
			rest = restBetween + time.Duration(len(b.Sessions))*restPerSession
		}
		if !Sleep(ctx, rest) {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}

// Settle waits until every host has reported or failed, but not beyond a deadline. Those that have done neither are then out of reach.
func (f *Fleet) Settle(ctx context.Context, deadline time.Time) {
	if !f.await(ctx, deadline) {
		f.giveUp()
	}
}

func (f *Fleet) await(ctx context.Context, deadline time.Time) (settled bool) {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	for changed := f.nextChange(); !f.isSettled(); changed = f.nextChange() {
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
	return true
}

func (f *Fleet) isSettled() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, m := range f.members {
		if m.Reach == board.Connecting {
			return false
		}
	}
	return !slices.Contains(f.settled, false) || f.only != nil && len(f.missing()) == 0
}

// missing returns the hosts that were asked for, and that no transport has told of.
func (f *Fleet) missing() []string {
	return slices.DeleteFunc(slices.Clone(f.only), func(host string) bool { return host == f.self || f.members[host] != nil })
}

func (f *Fleet) giveUp() {
	late := fmt.Errorf("no answer within %v", time.Since(f.connectedAt).Round(time.Second))
	f.change(func() bool {
		for _, m := range f.members {
			if m.Reach == board.Connecting {
				m.lose(late)
			}
		}
		if slices.Contains(f.settled, false) && len(f.trouble) == 0 {
			f.trouble["hosts"] = "some may be missing: " + late.Error()
		}
		return true
	})
}

// Board returns the joined board as it is now, or nil if this machine's has not been offered.
func (f *Fleet) Board() *board.Board {
	b, rows := f.gather()
	if b == nil {
		return nil
	}
	slices.SortFunc(rows, board.Compare) // which is cheaper by pointer
	b.Sessions = make([]board.Session, len(rows))
	for i, s := range rows {
		b.Sessions[i] = *s
	}
	return b
}

func (f *Fleet) gather() (*board.Board, []*board.Session) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.own == nil {
		return nil, nil
	}
	b, count := *f.own, len(f.own.Sessions)
	if !f.wants(f.self) {
		b = board.Board{Leftovers: []board.Leftover{}, Limits: []board.Limit{}}
	}
	b.At, b.Hosts = f.now(), make([]board.Host, 0, len(f.members))
	b.Leftovers, b.Limits, b.Problems = slices.Clip(b.Leftovers), slices.Clip(b.Limits), slices.Clip(b.Problems)
	for _, source := range slices.Sorted(maps.Keys(f.trouble)) {
		b.Problems = append(b.Problems, board.Problem{Host: f.self, Source: source, Message: f.trouble[source]})
	}
	if !slices.Contains(f.settled, false) {
		absence := "no such host"
		if len(f.trouble) > 0 {
			absence = "it was not found, though it may exist"
		}
		for _, host := range f.missing() {
			b.Problems = append(b.Problems, board.Problem{Host: host, Source: board.HostSource, Message: absence})
		}
	}
	members := f.distinct()
	for _, m := range members {
		m.addTo(&b)
		count += len(m.sessions)
	}
	rows := make([]*board.Session, 0, count)
	for i := range b.Sessions {
		rows = append(rows, &b.Sessions[i])
	}
	for _, m := range members {
		for _, s := range m.sessions {
			rows = append(rows, m.shown(s.Session))
		}
	}
	return &b, rows
}

// distinct returns the hosts in the order of their names. One that two transports reach is there once, as the earlier has it.
func (f *Fleet) distinct() []*member {
	twins := map[*member]bool{}
	for _, m := range f.members {
		if other := f.members[m.rest.Alias]; other != nil && other.isTwinOf(m) {
			twins[other] = true
		}
	}
	members := slices.DeleteFunc(slices.Collect(maps.Values(f.members)), func(m *member) bool { return twins[m] })
	slices.SortFunc(members, func(a, b *member) int { return cmp.Compare(a.Name, b.Name) })
	return members
}

// change runs a function under the lock, and wakes those who wait if it reports a change.
func (f *Fleet) change(do func() bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if do() && f.changed != nil {
		close(f.changed)
		f.changed = nil
	}
}

func (f *Fleet) nextChange() <-chan struct{} {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.changed == nil {
		f.changed = make(chan struct{})
	}
	return f.changed
}

// Sleep reports false if the context has ended.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
