package codex

import (
	"cmp"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/later"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/skim"
)

// A monitor can do harm on this socket, so these rules hold:
//
//   - Connect only to a daemon that holds a thread. Its first client names it,
//     and that name goes into every later session.
//   - Subscribe only to a thread that waits, and leave as soon as it does not.
//     A subscription keeps a thread loaded, and restarts an idle one.
//   - Ask about one MCP server by name. Without a name it inspects them all.
//   - Answer a request only when the user does.

const (
	// redialAfter spaces out attempts on a daemon that does not answer.
	redialAfter = 5 * time.Second
	// recheckAfter is how long pushed news is relied on before a thread is read again.
	recheckAfter = 30 * time.Second
	// requestTime is how long the daemon may take to repeat a request to a new subscriber.
	requestTime = 250 * time.Millisecond
	// portTime bounds the question for a port while some client is suspended: the daemon asks the client, and would wait for ever.
	portTime = 200 * time.Millisecond
)

// reported is what the daemon says of a thread.
type reported struct {
	Status         status `json:"status"`
	ParentThreadID string `json:"parentThreadId"`
	ThreadSource   string `json:"threadSource"`
	ForkedFromID   string `json:"forkedFromId"`
	Cwd            string `json:"cwd"`
	Model          string `json:"model"`

	socket   string
	conn     *connection // on which its requests came
	port     int         // of the client that it was last given to
	requests []request   // those that wait for the user, oldest first
	// asking means that it waits, and that we have yet to hear for what.
	asking bool
}

type status struct {
	Type        string   `json:"type"`
	ActiveFlags []string `json:"activeFlags"`
}

// loaded is false while a thread that already has its lock is still being set up.
func (s status) loaded() bool { return s.Type != "" && s.Type != "notLoaded" }

func (s status) waits() bool {
	return s.Type == "active" && (s.has("waitingOnApproval") || s.has("waitingOnUserInput"))
}

func (s status) has(flag string) bool { return slices.Contains(s.ActiveFlags, flag) }

// daemon follows one daemon's threads. The talking is done in the background.
type daemon struct {
	socket string
	wake   func()
	round  later.Answer[struct{}]
	// relink means that a thread or a client has no partner, so the ports may have moved.
	relink bool

	lock    sync.Mutex // guards the rest
	conn    *connection
	closed  bool
	threads map[string]*followed
}

type followed struct {
	reported
	readAt     time.Time
	described  bool // the last read found it loaded
	pushes     int  // of its status, to tell whether one overtook a read
	subscribed bool
	heard      chan struct{} // gets a value when a request arrives
}

func (f *followed) stale(now time.Time) bool {
	return !f.described || now.Sub(f.readAt) > recheckAfter
}

// askDaemons gives each thread that a daemon holds that daemon's word on it.
func (c *Codex) askDaemons(pass *agent.Pass, threads []*thread, clients []*proc.Process) {
	served := map[*daemon][]*thread{}
	before := c.daemons
	c.daemons = map[proc.ID]*daemon{}
	for _, t := range threads {
		if !t.shared {
			continue
		}
		socket := socketOf(t.owner, t.home)
		if socket == "" || !pass.Files.Exists(socket) {
			continue
		}
		id := t.owner.ID
		if c.daemons[id] = cmp.Or(c.daemons[id], before[id]); c.daemons[id] == nil {
			c.daemons[id] = &daemon{socket: socket, wake: pass.Wake, threads: map[string]*followed{}}
		}
		served[c.daemons[id]] = append(served[c.daemons[id]], t)
	}
	for id, d := range before {
		if c.daemons[id] == nil {
			d.hangUp()
		}
	}
	var suspended map[string]bool // by thread, as far as that is known; nil if no client is
	for _, client := range clients {
		if !client.Stopped {
			continue
		}
		if suspended == nil {
			suspended = map[string]bool{}
		}
		for _, s := range c.memory.Shown {
			suspended[s.Thread] = suspended[s.Thread] || s.Client == client.ID
		}
	}
	for d, threads := range served {
		d.startRound(pass, threads, suspended)
	}
	for d, threads := range served {
		d.finishRound(pass, threads)
	}
}

// startRound begins to bring our knowledge up to date, if anything is missing.
func (d *daemon) startRound(pass *agent.Pass, threads []*thread, suspended map[string]bool) {
	if d.round.Err != nil && pass.Now.Sub(d.round.Tried) < redialAfter {
		return
	}
	d.lock.Lock()
	defer d.lock.Unlock()
	ids := make([]string, len(threads))
	due := d.conn == nil || !d.conn.alive() || pass.Polled && d.relink
	for i, t := range threads {
		ids[i] = t.id
		f := d.threads[t.id]
		due = due || f == nil || f.Status.waits() != f.subscribed || pass.Polled && f.stale(pass.Now)
	}
	if due {
		r := round{now: pass.Now, ids: ids, relink: d.relink, suspended: suspended}
		d.round.Ask(r.now, d.wake, func() (struct{}, error) { return struct{}{}, d.update(r) })
	}
}

func (d *daemon) finishRound(pass *agent.Pass, threads []*thread) {
	if d.round.Wait(); d.round.Err != nil {
		pass.Problem("the daemon at %s does not answer, so its sessions are read from their files and pane titles: %v", d.socket, d.round.Err)
	}
	d.lock.Lock()
	defer d.lock.Unlock()
	if d.conn == nil || !d.conn.alive() {
		return
	}
	for _, t := range threads {
		f := d.threads[t.id]
		if f == nil || f.readAt.IsZero() {
			t.pending = d.round.Running()
			continue
		}
		report := f.reported
		report.socket, report.conn, report.requests = d.socket, d.conn, slices.Clone(f.requests)
		report.asking = f.Status.waits() && len(f.requests) == 0 && d.round.Running()
		if f.Status.loaded() {
			t.report = &report
		}
	}
}

// round is what one update is to find out.
type round struct {
	now       time.Time
	ids       []string
	relink    bool
	suspended map[string]bool
}

// update runs in the background.
func (d *daemon) update(r round) error {
	conn, err := d.connect()
	if err != nil {
		return err
	}
	d.lock.Lock()
	// One that we still subscribe to stays held, and so stays among the ids.
	maps.DeleteFunc(d.threads, func(id string, _ *followed) bool { return !slices.Contains(r.ids, id) })
	d.lock.Unlock()
	for _, id := range r.ids {
		if err := d.updateThread(conn, r, id); err != nil {
			return err
		}
	}
	return nil
}

func (d *daemon) connect() (*connection, error) {
	d.lock.Lock()
	conn := d.conn
	d.lock.Unlock()
	if conn != nil && conn.alive() {
		return conn, nil
	}
	conn, err := dial(d.socket, d.hear, d.wake)
	if err != nil {
		return nil, err
	}
	d.lock.Lock()
	defer d.lock.Unlock()
	if d.closed {
		conn.hangUp()
	}
	d.conn = conn
	clear(d.threads)
	return conn, nil
}

func (d *daemon) updateThread(conn *connection, r round, id string) error {
	d.lock.Lock()
	f := d.threads[id]
	if f == nil {
		f = &followed{heard: make(chan struct{}, 1)}
		d.threads[id] = f
	}
	stale, pushes, port := f.stale(r.now), f.pushes, f.port
	d.lock.Unlock()

	var read struct {
		Thread reported `json:"thread"`
	}
	if stale {
		result, err := conn.callThread("thread/read", threadParams{ThreadID: id})
		if fatal(err) {
			return err
		}
		_ = skim.Decode(result, &read) // what it will not say, the files must
	}

	if (stale || r.relink) && !r.suspended[id] {
		found, err := askPort(conn, id, r.suspended != nil)
		if fatal(err) {
			return err
		} else if err == nil {
			port = found
		}
	}

	d.lock.Lock()
	if stale {
		f.described = read.Thread.Status.loaded()
		if read.Thread.requests = f.requests; f.pushes != pushes {
			read.Thread.Status = f.Status
		}
		f.reported, f.readAt = read.Thread, r.now
	}
	f.port = port
	waits, subscribed := f.Status.waits(), f.subscribed
	f.subscribed = waits
	d.lock.Unlock()

	switch {
	case waits && !subscribed:
		return subscribe(conn, id, f.heard)
	case subscribed && !waits:
		if _, err := conn.callThread("thread/unsubscribe", threadParams{ThreadID: id}); fatal(err) {
			return err
		}
	}
	return nil
}

// subscribe has the daemon send a thread's pending request again.
func subscribe(conn *connection, id string, heard <-chan struct{}) error {
	select {
	case <-heard: // of an earlier wait
	default:
	}
	if _, err := conn.callThread("thread/resume", threadParams{ThreadID: id, ExcludeTurns: true}); err != nil {
		if fatal(err) {
			return err
		}
		return nil
	}
	select {
	case <-heard:
	case <-time.After(requestTime):
	}
	return nil
}

// fatal reports whether an error is the connection's, and not just one call's.
func fatal(err error) bool {
	_, refused := errors.AsType[*refusal](err)
	return err != nil && !refused
}

// askPort returns the port of the client that a thread was last given to.
func askPort(conn *connection, id string, mayHang bool) (port int, err error) {
	var giveUp <-chan time.Time
	if mayHang {
		giveUp = time.After(portTime)
	}
	result, err := conn.callUnless(giveUp, "mcpServerStatus/list", threadParams{ThreadID: id, ServerName: "codex_tui"}.encode())
	servers := skim.New(result).Find("data")
	for range servers.Elements() {
		if origin, err := url.Parse(servers.Find("httpOrigin").Text()); err == nil && port == 0 {
			port, _ = strconv.Atoi(origin.Port())
		}
	}
	return port, err
}

// hear takes what the daemon pushes.
func (d *daemon) hear(m message) {
	params := skim.New(m.Params)
	d.lock.Lock()
	defer d.lock.Unlock()
	f := d.threads[params.Find("threadId").Text()]
	switch {
	case f == nil:
		return
	case m.Method == "thread/status/changed":
		var pushed status
		if skim.Decode(params.Find("status").Raw(), &pushed) != nil {
			return
		}
		if f.Status, f.pushes = pushed, f.pushes+1; !pushed.waits() {
			f.requests = nil
		}
	case m.Method == "serverRequest/resolved":
		id := string(params.Find("requestId").Raw())
		f.requests = slices.DeleteFunc(f.requests, func(r request) bool { return r.id == id })
	case len(m.ID) > 0:
		r, forUser := parseRequest(m)
		if !forUser || slices.ContainsFunc(f.requests, func(known request) bool { return known.id == r.id }) {
			return
		}
		f.requests = append(f.requests, r)
		select {
		case f.heard <- struct{}{}:
		default:
		}
	default:
		return
	}
	d.wake()
}

// hangUp ends the connection, and with it any subscription.
func (d *daemon) hangUp() {
	d.lock.Lock()
	defer d.lock.Unlock()
	if d.closed = true; d.conn != nil {
		d.conn.hangUp()
	}
}
