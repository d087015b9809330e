package fleet

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/text"
)

const (
	// Patience is how long a command that prints once waits for the hosts, leaving time to print within 3 s.
	Patience = 2800 * time.Millisecond
	// restBetween merges a burst of updates into one board.
	restBetween = 25 * time.Millisecond
	// restPerSession lengthens that for a large board, which costs its readers more: 2400 sessions rest for 73 ms.
	restPerSession = 20 * time.Microsecond
	maxHosts       = 20_000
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
	aliases map[string]int    // the transport that has told of each
	trouble map[string]string // by source
	settled []bool            // by transport
	changed chan struct{}     // closed at the next change
	spent   spent
}

// New returns a Fleet that has reached nobody yet. self is this machine's name.
func New(local control.Control, self string, now func() time.Time, transports ...Transport) *Fleet {
	return &Fleet{
		local: local, self: self, now: now, transports: transports,
		members: map[string]*member{}, aliases: map[string]int{}, trouble: map[string]string{}, settled: make([]bool, len(transports)),
	}
}

// Only leaves out all but these hosts, which may include this machine. It is called before Connect.
func (f *Fleet) Only(hosts []string) { f.only = hosts }

func (f *Fleet) wants(host string) bool { return f.only == nil || slices.Contains(f.only, host) }

// Has reports whether a transport has told of a host.
func (f *Fleet) Has(host string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.members[host] != nil
}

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
		f.giveUp(deadline.Sub(f.connectedAt))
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

func (f *Fleet) giveUp(after time.Duration) {
	late := fmt.Errorf("no answer within %v", after.Round(time.Second))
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
		for _, host := range f.missing() {
			b.Problems = append(b.Problems, board.Problem{Host: host, Source: board.HostSource, Message: "no such host"})
		}
	}
	members := slices.SortedFunc(maps.Values(f.members), func(a, b *member) int { return cmp.Compare(a.Name, b.Name) })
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

// receiver is the Fleet as one transport sees it.
type receiver struct {
	*Fleet
	via int
}

// member changes a host, if it is this transport's to tell of.
func (r receiver) member(name string, do func(*member) bool) {
	r.change(func() bool {
		switch m := r.members[name]; {
		case m != nil && m.via == r.via:
			return do(m)
		case r.knownEarlier(name):
			return false
		case m != nil && m.via < r.via, !r.wants(name), board.CheckHostName(name) != nil, len(r.members) >= maxHosts:
			return false
		case IsNameOf(r.self, name): // on a command line, NAME/SESSION would be a session of ours
			was := r.trouble[namesakeSource]
			r.trouble[namesakeSource] = name + " is left out, as that is this machine's name too: give it another fleet.name"
			return was == ""
		}
		_, hasDoors := r.transports[r.via].(Doorkeeper)
		r.members[name] = &member{Host: board.Host{Name: name, Reach: board.Connecting, NoLogin: !hasDoors}, via: r.via}
		do(r.members[name])
		return true
	})
}

// namesakeSource is the Source of the problem that another host has this machine's name.
const namesakeSource = "host name"

// IsNameOf reports whether a name stands for the machine with this host name: whole, or to its first dot.
func IsNameOf(hostname, name string) bool {
	short, _, _ := strings.Cut(hostname, ".")
	return strings.EqualFold(name, hostname) || strings.EqualFold(name, short)
}

// alias takes a host off the board under the name that a later transport has for it.
func (r receiver) alias(was, name string) {
	if r.aliases[was] == r.via {
		delete(r.aliases, was)
	}
	if name != "" && !r.knownEarlier(name) {
		r.aliases[name] = r.via
	}
	if twin := r.members[name]; twin != nil && twin.via > r.via {
		delete(r.members, name)
	}
}

// knownEarlier reports whether an earlier transport has the host under another name.
func (r receiver) knownEarlier(name string) bool {
	via, aliased := r.aliases[name]
	return aliased && via < r.via
}

func (r receiver) Expect(host string) { r.member(host, func(*member) bool { return false }) }

func (r receiver) Update(host string, u Update) {
	r.member(host, func(m *member) bool {
		was := m.rest.Alias
		changed := m.take(&u, r.now())
		if m.rest.Alias != was {
			r.alias(was, m.rest.Alias)
		}
		return changed
	})
}

func (r receiver) Stale(host string, why error) {
	r.member(host, func(m *member) bool { return m.lose(why) })
}

func (r receiver) Recall(host string, u Update, heardAt time.Time, why error) {
	r.member(host, func(m *member) bool {
		if m.take(&u, r.now()); m.Reach == board.Connected {
			m.heardAt = heardAt
			m.lose(why)
		}
		return true
	})
}

func (r receiver) Gone(host string) {
	if IsNameOf(r.self, host) {
		r.Trouble(namesakeSource, nil)
		return
	}
	r.member(host, func(*member) bool {
		delete(r.members, host)
		return true
	})
}

func (r receiver) Trouble(source string, err error) {
	const longest = 400
	r.change(func() bool {
		was := r.trouble[source]
		if delete(r.trouble, source); err != nil {
			r.trouble[source] = text.Line(err.Error(), longest)
		}
		return r.trouble[source] != was
	})
}

func (r receiver) Settled() {
	r.change(func() bool {
		was := r.settled[r.via]
		r.settled[r.via] = true
		return !was
	})
}
