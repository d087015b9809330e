package codex

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/proc"
)

// replacedFor is how long we remember that a thread was left for a new one.
const replacedFor = 48 * time.Hour

// linker pairs threads with clients. Each step takes what it can prove from
// the two lists, and leaves the rest to a weaker one.
type linker struct {
	*Codex
	pass    *agent.Pass
	all     []*thread
	threads []*thread
	clients []*proc.Process
	rows    []row
}

func (c *Codex) link(pass *agent.Pass, threads []*thread, clients []*proc.Process) []row {
	l := &linker{Codex: c, pass: pass, all: threads, threads: slices.Clone(threads), clients: clients}
	l.byOwner()
	l.byPort()
	for _, d := range c.daemons {
		d.relink = len(l.clients) > 0 || len(l.rows) < len(threads)
	}
	l.byTitle()
	l.leftOver()

	c.memory.Shown = nil
	for _, r := range l.rows {
		if r.thread == nil {
			continue
		}
		if r.client != nil {
			c.memory.Shown = append(c.memory.Shown, shown{Client: r.client.ID, Thread: r.thread.id})
		}
		delete(c.memory.Replaced, r.thread.id)
	}
	maps.DeleteFunc(c.memory.Replaced, func(_ string, at time.Time) bool { return pass.Now.Sub(at) > replacedFor })
	return l.rows
}

func (l *linker) add(r row) {
	l.rows = append(l.rows, r)
	l.threads = slices.DeleteFunc(l.threads, func(t *thread) bool { return t == r.thread })
	l.clients = slices.DeleteFunc(l.clients, func(p *proc.Process) bool { return p == r.client })
}

func filter(threads []*thread, keep func(*thread) bool) []*thread {
	return slices.DeleteFunc(slices.Clone(threads), func(t *thread) bool { return !keep(t) })
}

// byOwner links the clients that run their own threads.
func (l *linker) byOwner() {
	for _, client := range slices.Clone(l.clients) {
		if own := filter(l.threads, func(t *thread) bool { return t.owner == client }); len(own) > 0 {
			t := l.foremost(own, client)
			l.add(row{thread: t, client: client, link: board.Exact, by: "open files", why: "it holds " + t.held})
		}
	}
}

// byPort links a daemon's threads. Each client runs a small server, and the
// daemon says which one a thread talks to.
func (l *linker) byPort() {
	served := map[int][]*thread{}
	for _, t := range l.threads {
		if t.report != nil && t.report.port != 0 {
			served[t.report.port] = append(served[t.report.port], t)
		}
	}
	if len(served) == 0 {
		return
	}
	listening, _ := l.pass.Procs.Ports(l.clients) // the monitor reports a failure
	for _, port := range slices.Sorted(maps.Keys(served)) {
		at := slices.IndexFunc(l.clients, func(p *proc.Process) bool { return slices.Contains(listening[p.ID], port) })
		if at < 0 {
			l.foremost(served[port], nil)
			continue
		}
		client := l.clients[at]
		l.add(row{
			thread: l.foremost(served[port], client), client: client, link: board.Exact,
			by: "daemon", why: fmt.Sprintf("the thread's terminal is on port %d, where this process listens", port),
		})
	}
}

// foremost picks the thread that a client shows, of several that it has had.
// After /new the old one stays loaded for a minute; unless it is still busy, it is over.
func (l *linker) foremost(threads []*thread, client *proc.Process) *thread {
	candidates := threads
	if len(threads) > 1 && client != nil && !isBatch(client) {
		pane, ok := l.pass.FreshPane(client, agent.Loosely)
		if named := filter(threads, parseTitle(pane.Title).names); ok && len(named) > 0 {
			candidates = named
		}
	}
	latest := slices.MaxFunc(candidates, func(a, b *thread) int { return a.lastBegan().Compare(b.lastBegan()) })
	for _, t := range threads {
		if t != latest && !t.busy() {
			l.retire(t)
		}
	}
	return latest
}

func (l *linker) retire(t *thread) {
	l.threads = slices.DeleteFunc(l.threads, func(other *thread) bool { return other == t })
	delete(l.alive, t.id)
	if l.memory.Replaced == nil {
		l.memory.Replaced = map[string]time.Time{}
	}
	l.memory.Replaced[t.id] = cmp.Or(l.memory.Replaced[t.id], l.pass.Now.UTC())
}

// lastBegan is when the user last turned to the thread, as far as its files show.
func (t *thread) lastBegan() time.Time {
	began := createdAt(t.id)
	if t.rollout != nil && t.rollout.TurnAt.After(began) {
		return t.rollout.TurnAt
	}
	return began
}

// byTitle links the clients that remain, each only if it has one candidate that is nobody else's.
func (l *linker) byTitle() {
	type guess struct {
		threads []*thread
		by, why string
	}
	guesses, suitors := map[*proc.Process]guess{}, map[*thread]int{}
	for _, client := range l.clients {
		var g guess
		g.threads, g.by, g.why = l.candidates(client)
		guesses[client] = g
		for _, t := range g.threads {
			suitors[t]++
		}
	}
	undecided := 0
	for _, client := range slices.Clone(l.clients) {
		switch g := guesses[client]; {
		case len(g.threads) == 1 && (suitors[g.threads[0]] == 1 || g.by == "arguments"):
			l.add(row{thread: g.threads[0], client: client, link: board.Inferred, by: g.by, why: g.why})
		case len(g.threads) > 0:
			undecided++
			l.add(row{client: client, link: board.Ambiguous, by: g.by, why: "several threads or terminals fit equally well"})
		}
	}
	// The clients' rows stand for these threads, unless there are too few of them.
	contested := filter(l.threads, func(t *thread) bool { return suitors[t] > 0 })
	l.threads = filter(l.threads, func(t *thread) bool { return suitors[t] == 0 })
	if len(contested) > undecided {
		for _, t := range contested {
			l.add(row{thread: t, link: board.Ambiguous, by: "pane title", why: "several threads or terminals fit equally well"})
		}
	}
}

// candidates returns the threads that a client may be showing, and on what grounds.
func (l *linker) candidates(client *proc.Process) (threads []*thread, by, why string) {
	if _, alone := agent.Flag(agent.ArgsOf(client), "--no-daemon", "--remote"); alone || isBatch(client) {
		return nil, "", ""
	}
	home, folder := homes.Of(l.pass, client), folderOf(client)
	served := filter(l.all, func(t *thread) bool { return t.shared && t.home == home && l.alive[t.id] })
	free := filter(served, func(t *thread) bool { return slices.Contains(l.threads, t) && !t.pending })
	pane, hasPane := l.pass.Pane(client)
	heading := parseTitle(pane.Title)

	// A second client can join a thread that is in use. Its arguments go stale at /new.
	resumed := filter(served, func(t *thread) bool { return t.id == idAfter("resume", client) })
	if len(resumed) == 1 && (!hasPane || heading.names(resumed[0])) {
		return resumed, "arguments", "it was started with this thread's id"
	}
	named := filter(free, func(t *thread) bool {
		// With the daemon's word, a client that it does not name has only just joined or begun.
		return hasPane && heading.names(t) && heading.isFor(cmp.Or(t.cwd(), folder)) && (t.report == nil || heading.name != "")
	})
	named = narrow(named, func(t *thread) bool { return files.Same(t.cwd(), folder) })
	named = narrow(named, func(t *thread) bool { return t.fits(heading.state) })
	if origin := idAfter("fork", client); origin != "" { // a fork takes its origin's name
		named = narrow(named, func(t *thread) bool { return t.rollout != nil && t.rollout.Origin == origin })
	}
	before := func(t *thread) bool { return slices.Contains(l.memory.Shown, shown{Client: client.ID, Thread: t.id}) }
	if named = narrow(named, before); len(named) > 0 {
		return named, "pane title", fmt.Sprintf("its pane is titled %q, which fits this thread alone", heading.label())
	}
	if earlier := filter(free, before); len(earlier) > 0 {
		return earlier, "earlier look", "it was showing this thread when that could last be told"
	}
	if hasPane {
		return nil, "", ""
	}
	here := filter(free, func(t *thread) bool { return t.report == nil && (files.Same(t.cwd(), folder) || t.cwd() == "") })
	return here, "unique match", "it is the only terminal in the folder of the daemon's only thread there"
}

// narrow filters a list, unless that would leave nothing.
func narrow(threads []*thread, keep func(*thread) bool) []*thread {
	if kept := filter(threads, keep); len(kept) > 0 {
		return kept
	}
	return threads
}

// fits reports whether a title could show this state for the thread.
func (t *thread) fits(state board.State) bool {
	if state == board.Waiting {
		return len(t.withOpenCalls()) > 0
	}
	return t.busy() == (state == board.Working)
}

func (l *linker) leftOver() {
	for _, t := range slices.Clone(l.threads) {
		// One that never had a prompt, and has no terminal, is nothing to anyone.
		if t.rollout != nil && !t.pending || t.busy() {
			why := fmt.Sprintf("pid %d holds %s, and no terminal shows it", t.owner.PID, t.held)
			l.add(row{thread: t, link: board.Exact, by: "open files", why: why})
		}
	}
	for _, client := range slices.Clone(l.clients) {
		l.add(row{client: client, link: board.Unlinked, by: "open files", why: "it holds no thread, and no daemon's thread fits it"})
	}
}
