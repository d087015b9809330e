package bus

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/config"
	"github.com/flocktop/flocktop/internal/fleet"
	"github.com/flocktop/flocktop/internal/fleet/bus/bustest"
	"github.com/flocktop/flocktop/internal/sandbox"
)

// TestMain moves all the tests into one sandbox, where each has a server of its own.
func TestMain(m *testing.M) {
	if _, err := bustest.Program(); err != nil || sandbox.Inside() || sandbox.Available() != nil {
		m.Run()
		return
	}
	options := sandbox.Options{Share: []string{manual}, Env: []string{"GORACE=" + os.Getenv("GORACE")}}
	if sandbox.Run(context.Background(), options, os.Args[1:]...) != nil {
		os.Exit(1)
	}
}

const (
	manual   = "../../../docs/fleet.md"
	deadline = 30 * time.Second
)

// world is a server, and the pace of those who join it.
type world struct {
	*testing.T
	server *bustest.Server
	pace   pace
	ca     string
}

func newWorld(t *testing.T) *world {
	return worldOf(t, func(dir string) (*bustest.Server, error) { return bustest.Start(dir, "jetstream {}") })
}

func worldOf(t *testing.T, start func(dir string) (*bustest.Server, error)) *world {
	if _, err := bustest.Program(); !sandbox.Inside() && os.Getenv("CI") == "true" {
		t.Fatal(err, sandbox.Available())
	} else if !sandbox.Inside() {
		t.Skip(err, sandbox.Available())
	}
	t.Parallel()
	server, err := start(t.TempDir())
	w := &world{T: t, server: server, pace: usualPace()}
	w.must(err)
	t.Cleanup(server.Kill)
	w.pace.standBy, w.pace.firstRetry, w.pace.lastRetry = 10*time.Millisecond, 10*time.Millisecond, 100*time.Millisecond
	w.pace.ticket, w.pace.slow = deadline, deadline
	// The server may drop a write that comes while the bucket is being made, so there must be time to send it again.
	w.pace.patience = deadline / 3
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// until waits for what is seen to hold some words.
func (w *world) until(want string, see func() string) {
	w.Helper()
	for began := time.Now(); !strings.Contains(see(), want); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > deadline {
			w.Fatalf("got  %s\nwant %s", see(), want)
		}
	}
}

// member shares text and accepts actions, unless a change says otherwise.
func (w *world) member(name string, changes ...func(*Member)) *Member {
	settings := config.Fleet{Bucket: "flocktop", Name: name, Publish: true, Subscribe: true, ShareText: true, AcceptActions: true, CA: w.ca}
	m := Join(settings, "", time.Now)
	m.pace = w.pace
	at("nats://" + w.server.Address)(m)
	for _, change := range changes {
		change(m)
	}
	return m
}

func at(url string) func(*Member) {
	return func(m *Member) { m.settings.NATS = config.NewSecret(url) }
}

func through(c *bustest.Cable) func(*Member) { return at("nats://" + c.Addr().String()) }

func ahead(by time.Duration) func(*Member) {
	return func(m *Member) { m.now = func() time.Time { return time.Now().Round(0).Add(by) } }
}

func (w *world) cable() *bustest.Cable {
	c, err := bustest.NewCable(w.server.Address)
	w.must(err)
	w.Cleanup(func() { c.Close() })
	return c
}

// link is a connection for a test's own messages.
func (w *world) link(m *Member) *link {
	l, err := m.dial(w.Context())
	w.must(err)
	w.Cleanup(l.close)
	return l
}

// contents returns all the bucket's values.
func (w *world) contents() string {
	l := w.link(w.member("reader"))
	defer l.close()
	bucket, err := l.streams.KeyValue("flocktop")
	w.must(err)
	keys, err := bucket.WatchAll(nats.IgnoreDeletes())
	w.must(err)
	var all strings.Builder
	for entry := <-keys.Updates(); entry != nil; entry = <-keys.Updates() {
		fmt.Fprintf(&all, "%s %s\n", entry.Key(), entry.Value())
	}
	return all.String()
}

// host is a Publisher whose machine only notes what it is asked.
type host struct {
	*Publisher
	stop func()

	mu      sync.Mutex
	asked   []string
	said    error
	carryOn func(fleet.Request) fleet.Reply
}

func (w *world) host(m *Member, sessions ...board.Session) *host {
	return w.hostIn(w.TempDir(), m, sessions...)
}

func (w *world) hostIn(stateDir string, m *Member, sessions ...board.Session) *host {
	h := new(host)
	h.Publisher = m.Publisher(Host{StateDir: stateDir, Do: h.do, Report: func(err error) {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.said = err
	}})
	h.has(sessions...)
	ctx, cancel := context.WithCancel(w.Context())
	var running sync.WaitGroup
	running.Go(func() { h.Run(ctx) })
	h.stop = func() {
		cancel()
		running.Wait()
	}
	w.Cleanup(h.stop)
	return h
}

func (h *host) has(sessions ...board.Session) { h.Offer(&board.Board{Sessions: sessions}) }

func (h *host) do(_ context.Context, r fleet.Request) fleet.Reply {
	h.mu.Lock()
	h.asked = append(h.asked, strings.Join(strings.Fields(fmt.Sprint(r.Op, " ", r.Session, " ", r.Prompt, " ", r.Text)), " "))
	carryOn := h.carryOn
	h.mu.Unlock()
	if carryOn != nil {
		return carryOn(r)
	}
	return fleet.Reply{Protocol: fleet.Protocol}
}

func (h *host) onRequest(carryOn func(fleet.Request) fleet.Reply) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.carryOn = carryOn
}

// requests and report put brackets around what they tell, so that a wait can ask for all of it.
func (h *host) requests() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return "[" + strings.Join(h.asked, ", ") + "]"
}

func (h *host) report() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return fmt.Sprintf("[%v]", h.said)
}

// viewer is a board with no sessions of its own.
type viewer struct {
	*fleet.Fleet
	w *world
}

func (w *world) viewer(m *Member, wanted ...string) *viewer {
	v := &viewer{fleet.New(nil, "this-machine", m.now, m.Subscriber(wanted...)), w}
	v.Offer(new(board.Board))
	w.Cleanup(v.Connect(w.Context()))
	return v
}

// listed is what a command that prints once would see.
func (w *world) listed(m *Member, wanted ...string) *viewer {
	v := w.viewer(m, wanted...)
	v.Settle(w.Context(), time.Now().Add(deadline))
	return v
}

func (v *viewer) rows() string {
	var rows []string
	for _, s := range v.Board().Sessions {
		row := s.ID + " " + string(s.State)
		if s.Stale {
			row += " (stale)"
		}
		rows = append(rows, row)
	}
	slices.Sort(rows)
	return "[" + strings.Join(rows, ", ") + "]"
}

func (v *viewer) problems() string { return fmt.Sprint(v.Board().Problems) }

func (v *viewer) shows(rows string) {
	v.w.Helper()
	v.w.until("["+rows+"]", v.rows)
}

func (v *viewer) showsAtOnce(rows string) {
	v.w.Helper()
	if got := v.rows(); got != "["+rows+"]" {
		v.w.Fatalf("got  %s, with %s\nwant [%s]", got, v.problems(), rows)
	}
}

func (v *viewer) session(id string) board.Session {
	v.w.Helper()
	s, err := v.Board().Find(id)
	v.w.must(err)
	return *s
}

func idle(id string) board.Session    { return board.Session{ID: id, State: board.Idle} }
func working(id string) board.Session { return board.Session{ID: id, State: board.Working} }

func waiting(id string) board.Session {
	return board.Session{ID: id, State: board.Waiting, Prompt: &board.Prompt{ID: "p1", Text: "Bash: make", Answerable: true}}
}

func wantError(t testing.TB, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error with %q", err, words)
	}
}
