// Package monitor joins processes, agents' records and terminals into a Board,
// once or on every change.
//
//	processes ─┐
//	files ─────┼─► each agent's Observations ─► decide ─► Board
//	terminals ─┘
//
// One goroutine owns a Monitor. The Boards that it hands out never change.
package monitor

import (
	"context"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/store"
	"github.com/flocktop/flocktop/internal/terminal"
	"github.com/flocktop/flocktop/internal/text"
)

// Options is everything that a Monitor knows of the machine.
type Options struct {
	System    proc.System // closed with the monitor
	Agents    []agent.Agent
	Terminals []terminal.Host
	Cache     *store.Cache
	Marks     store.MarksFile
	StateDir  string

	Host     string
	UserHome string
	Getenv   func(string) string
	Homes    map[string][]string // further home folders, by agent
	Now      func() time.Time

	// QuestionsWait makes a turn that ends with a question a wait.
	QuestionsWait bool
}

// Query says what a board should hold besides the live sessions.
type Query struct {
	// Ended adds the sessions that ended within this long.
	Ended time.Duration
	// Match limits those, given an agent's name and its own id for one.
	Match func(agent, id string) bool
	// News adds the sessions that crash in a turn and the runs that end while the monitor watches, until the user has seen them.
	News  bool
	Haste Haste
	// Unwatched means that only alerts are made of the boards, so figures may grow old while nothing else happens.
	Unwatched bool
	// Load adds that of the whole machine.
	Load bool
	// Limits adds those of the plans in use.
	Limits bool
}

// Haste is how much a look leaves out to be quick. Each level includes those before it.
type Haste int

// The levels.
const (
	Patient      Haste = iota // it waits to measure CPU use
	Hasty                     // CPU use is unknown, unless an earlier look has a sample
	SessionsOnly              // no leftovers, and no processes that sessions detached
	CountsOnly                // no more than the sessions' states, for a single look
)

// Monitor makes Boards.
type Monitor struct {
	Options
	procs      *proc.Table
	files      *files.Tracker
	terminals  *terminal.Directory
	sieve      *agent.Sieve
	members    [][]agent.Member // by agent
	roles      map[*proc.Process]agent.Role
	branches   map[string]string // by folder, until the next poll
	ports      map[proc.ID][]int // as of the last poll
	setups     map[run]board.Setup
	told       map[string]toldLimits // by file name
	meter      meter
	marks      marks
	history    history
	news       news
	hooks      hooks
	managed    managed
	owners     owners
	plain      plain
	bystanders bystanders
	safe       text.Memo
	lineage    lineage
	machine    machine
	trouble    map[string]string // lasting problems, by source

	recall func() // loads the cache, the first time
	asked  atomic.Pointer[Query]
	woken  chan struct{}
}

// New returns a Monitor that has not yet looked at the machine.
func New(options Options) *Monitor {
	m := &Monitor{Options: options, files: files.NewTracker(), woken: make(chan struct{}, 1), trouble: map[string]string{}}
	markers := append(terminal.DesktopMarkers(), harnessVariable, LenderVariable)
	for _, a := range m.Agents {
		markers = append(markers, a.Markers()...)
	}
	for _, host := range m.Terminals {
		markers = append(markers, host.Markers()...)
	}
	m.procs, m.sieve = proc.NewTable(m.System, markers), agent.NewSieve(m.Agents)
	m.terminals = terminal.NewDirectory(m.Terminals, m.wake)
	m.asked.Store(new(Query))
	m.owners.clues = map[*proc.Process]clue{}
	m.recall = sync.OnceFunc(m.load)
	return m
}

func (m *Monitor) load() {
	for name, into := range m.cached() {
		if err := m.Cache.Load(name, into); err != nil {
			m.trouble["cache"] = err.Error()
		}
	}
}

// cached returns what is kept from one run to the next, by file name.
func (m *Monitor) cached() map[string]any {
	kept := map[string]any{"cpu": &m.meter, "ended": &m.owners.Pasts, "plain": &m.plain}
	if m.asked.Load().Haste == CountsOnly {
		kept = map[string]any{"bystanders": &m.bystanders}
	}
	for _, a := range m.Agents {
		if rememberer, ok := a.(agent.Rememberer); ok {
			kept[a.Name()] = rememberer.Memory()
		}
	}
	return kept
}

// save keeps the cache. A failure costs only speed, and doctor reports it.
func (m *Monitor) save() {
	m.plain.pack()
	for name, value := range m.cached() {
		_ = m.Cache.Save(name, value)
	}
}

// Close saves the cache, and lets go of all that the monitor holds open.
func (m *Monitor) Close() {
	if m.members != nil {
		m.save()
		m.saveLineage(m.Now())
	}
	m.files.Close()
	if closer, ok := m.System.(io.Closer); ok {
		_ = closer.Close() // it was only read
	}
	for _, a := range m.Agents {
		if closer, ok := a.(io.Closer); ok {
			_ = closer.Close() // nothing is written through these
		}
	}
}

// SetQuery changes what the following boards hold. Any goroutine may call it.
func (m *Monitor) SetQuery(query Query) {
	m.asked.Store(&query)
	m.wake()
}

// wake asks for another pass. Wishes merge, and never queue.
func (m *Monitor) wake() {
	select {
	case m.woken <- struct{}{}:
	default:
	}
}

// Snapshot looks at the machine once. It fails only if the process table cannot be read.
func (m *Monitor) Snapshot(ctx context.Context, query Query) (*board.Board, error) {
	p, err := m.begin(ctx, query)
	if err != nil {
		return nil, err
	}
	return p.board(), nil
}

func (m *Monitor) begin(ctx context.Context, query Query) (*pass, error) {
	m.asked.Store(&query)
	p := m.newPass(ctx, thorough)
	p.patient = query.Haste == Patient
	return p, p.scan()
}
