package web

import (
	"bufio"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/demo"
	"github.com/flocktop/flocktop/internal/lang"
)

// patience is how long anything may take before it counts as never.
const patience = 30 * time.Second

// recorder reads the demo's records, publishes the test's boards, and notes what it is asked to do.
type recorder struct {
	*demo.Backend
	boards chan *board.Board
	// outcome, if set, is how each action ends.
	outcome func(context.Context) error
	story   func(board.StoryQuery) board.Story

	mu    sync.Mutex
	deeds []string
}

func (r *recorder) Boards() <-chan *board.Board { return r.boards }

func (r *recorder) note(ctx context.Context, format string, args ...any) error {
	r.mu.Lock()
	r.deeds = append(r.deeds, fmt.Sprintf(format, args...))
	r.mu.Unlock()
	if r.outcome != nil {
		return r.outcome(ctx)
	}
	return nil
}

// done returns what was asked since the last call.
func (r *recorder) done() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	deeds := strings.Join(r.deeds, "; ")
	r.deeds = nil
	return deeds
}

func (r *recorder) Answer(ctx context.Context, s board.Session, option string) error {
	return r.note(ctx, "answer %s %s %s", s.ID, s.Prompt.ID, option)
}

func (r *recorder) Send(ctx context.Context, s board.Session, message string) error {
	return r.note(ctx, "send %s %q", s.ID, message)
}

func (r *recorder) Interrupt(ctx context.Context, s board.Session) error {
	return r.note(ctx, "interrupt %s", s.ID)
}

func (r *recorder) Stop(ctx context.Context, s board.Session) error {
	return r.note(ctx, "stop %s", s.ID)
}

func (r *recorder) Name(ctx context.Context, s board.Session, name string) error {
	return r.note(ctx, "name %s %q", s.ID, name)
}

func (r *recorder) Hide(s board.Session, hidden bool) error {
	return r.note(context.Background(), "hide %s %t", s.ID, hidden)
}

func (r *recorder) MarkSeen(s board.Session) error {
	return r.note(context.Background(), "seen %s", s.ID)
}

func (r *recorder) Jump(ctx context.Context, s board.Session) (control.Arrival, error) {
	return control.Arrival{Message: "nearly there", Approximate: true}, r.note(ctx, "jump %s", s.ID)
}

func (r *recorder) Resume(ctx context.Context, s board.Session) (control.Arrival, error) {
	return control.Arrival{Message: "resumed"}, r.note(ctx, "resume %s", s.ID)
}

func (r *recorder) JumpToPane(ctx context.Context, pane board.TerminalPane) (control.Arrival, error) {
	return control.Arrival{}, r.note(ctx, "jump %s %s", pane.Address, pane.Pane)
}

func (r *recorder) Kill(ctx context.Context, victims []control.Victim) (killed control.Killed, err error) {
	for _, v := range victims {
		killed.Exited = append(killed.Exited, v.Process)
		err = r.note(ctx, "kill %d %d %q %t", v.PID, v.Start, v.ChildOf, v.Certain)
	}
	return killed, err
}

func (r *recorder) Keep(ctx context.Context, root board.Process, keep bool) (board.Leftover, error) {
	return board.Leftover{}, r.note(ctx, "keep %d %d %t", root.PID, root.Start, keep)
}

func (r *recorder) Start(ctx context.Context, l board.Launch) (control.Started, error) {
	return control.Started{Session: "codex:pid-7"}, r.note(ctx, "start %+v", l)
}

func (r *recorder) Retry(ctx context.Context, s board.Session) (control.Started, error) {
	return control.Started{Session: "codex:run-2"}, r.note(ctx, "retry %s", s.ID)
}

func (r *recorder) Story(ctx context.Context, ref board.StoryRef, query board.StoryQuery) (board.Story, error) {
	if r.story != nil {
		return r.story(query), nil
	}
	return r.Backend.Story(ctx, ref, query)
}

// site is a server of the test's own, on a free loopback port.
type site struct {
	*testing.T
	*recorder
	Options
	limits      limits
	certificate *tls.Certificate
	first       *board.Board

	entrance *Entrance
	client   *http.Client
	stop     func()
	served   chan error
}

func newSite(t *testing.T, changes ...func(*site)) *site {
	t.Helper()
	t.Parallel()
	s := &site{
		T: t, recorder: &recorder{Backend: demo.New(t.Context()), boards: make(chan *board.Board)}, limits: defaultLimits(), first: smallBoard(),
		Options: Options{Token: NewToken(), Language: lang.Korean, Now: time.Now},
		client:  &http.Client{Transport: &http.Transport{}, Timeout: patience}, served: make(chan error, 1),
	}
	for _, change := range changes {
		change(s)
	}
	var err error
	s.entrance, err = Listen("127.0.0.1:0", s.certificate, false)
	s.must(err)
	ctx, stop := context.WithCancel(t.Context())
	s.stop = stop
	go func() {
		defer close(s.served)
		s.served <- serve(ctx, s.entrance, s.recorder, s.Options, s.limits)
	}()
	t.Cleanup(func() { s.must(<-s.served) })
	s.publish(s.first)
	return s
}

func withSamples(s *site) { s.first = demo.Board(time.Now()) }

const (
	asker = "box/claude:a@2" // with all that an id can hold
	idler = "codex:b"
	// windowsStart is more than JavaScript can hold exactly.
	windowsStart = 134_000_000_000_000_007
)

func smallBoard() *board.Board {
	return &board.Board{
		At: time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC),
		Sessions: []board.Session{
			{ID: asker, Host: "box", State: board.Waiting, Prompt: &board.Prompt{ID: "p1", Text: "Bash: ls"}},
			{ID: idler, Agent: "codex", PID: 7, Host: "here", State: board.Idle, Project: "api", Processes: []board.Process{{PID: 30, Start: 3}}},
			{ID: "codex:hidden", State: board.Idle, Hidden: true},
			{ID: "codex:ended", State: board.Ended},
		},
		Leftovers: []board.Leftover{
			{Host: "here", Processes: []board.Process{{PID: 10, Start: windowsStart, RSSBytes: 64, Ports: []int{3000}}}},
			{Host: "here", Kept: true, Processes: []board.Process{{PID: 20, Start: 2}}},
		},
	}
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// publish returns once the server has dealt with the board, which it has when it takes the same again.
func (s *site) publish(b *board.Board) {
	s.boards <- b
	s.boards <- b
}

func ofSession(id string) string { return "/api/sessions/" + url.PathEscape(id) }

type header = map[string]string

type reply struct {
	status int
	header http.Header
	body   string
}

// open sends a request, such as "GET /api/board", with just these headers.
func (s *site) open(ctx context.Context, route, body string, headers header) (*http.Response, error) {
	method, path, _ := strings.Cut(route, " ")
	scheme, _, _ := strings.Cut(s.entrance.URL(), ":")
	request, err := http.NewRequestWithContext(ctx, method, scheme+"://"+s.entrance.address.String()+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	request.Host = headers["Host"]
	return s.client.Do(request)
}

func (s *site) bare(route, body string, headers header) reply {
	s.Helper()
	response, err := s.open(s.Context(), route, body, headers)
	s.must(err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	s.must(err)
	return reply{response.StatusCode, response.Header, string(content)}
}

func (s *site) bearing() header { return header{"Authorization": "Bearer " + s.Token} }

func (s *site) ask(route, body string) reply {
	s.Helper()
	return s.bare(route, body, s.bearing())
}

// outcome is "200", or else the status and the code: "409 stale".
func (r reply) outcome() string {
	var failure struct {
		Error apiError `json:"error"`
	}
	_ = json.Unmarshal([]byte(r.body), &failure) // a page is not JSON
	return strings.TrimSpace(fmt.Sprint(r.status, " ", failure.Error.Code))
}

func (s *site) expect(what string, got reply, outcome string, holds ...string) {
	s.Helper()
	if got.outcome() != outcome {
		s.Errorf("%s: %s, want %s: %.300s", what, got.outcome(), outcome, got.body)
	}
	for _, part := range holds {
		if !strings.Contains(got.body, part) {
			s.Errorf("%s: %.600s lacks %s", what, got.body, part)
		}
	}
}

func fetch[T any](s *site, path string) (value T) {
	s.Helper()
	got := s.ask("GET "+path, "")
	s.expect(path, got, "200")
	s.must(json.Unmarshal([]byte(got.body), &value))
	return value
}

// tab is an open stream.
type tab struct {
	*site
	io.Closer
	lines *bufio.Reader
}

func (s *site) openTab() *tab {
	s.Helper()
	response, err := s.open(s.Context(), "GET /api/events", "", s.bearing()) //nolint:bodyclose // it ends with the test
	s.must(err)
	if kind := response.Header.Get("Content-Type"); kind != "text/event-stream" {
		s.Fatalf("the stream is %s, %s", response.Status, kind)
	}
	return &tab{s, response.Body, bufio.NewReader(response.Body)}
}

func (t *tab) event() (name, data string) {
	t.Helper()
	var lines [3]string
	for i := range lines {
		line, err := t.lines.ReadString('\n')
		t.must(err)
		lines[i] = strings.TrimSuffix(line, "\n")
	}
	return strings.TrimPrefix(lines[0], "event: "), strings.TrimPrefix(lines[1], "data: ")
}

// next returns the data of the next event but for beats, which must have this name.
func (t *tab) next(want string) string {
	t.Helper()
	name, data := t.event()
	for name == "beat" && want != "beat" {
		name, data = t.event()
	}
	if name != want {
		t.Fatalf("got the event %s, want %s: %.300s", name, want, data)
	}
	return data
}

func (s *site) until(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("gave up waiting until %s", what)
		}
	}
}
