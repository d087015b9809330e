package monitor_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"
)

// fakeDaemon speaks the Codex daemon's protocol, and notes each call.
type fakeDaemon struct {
	lock     sync.Mutex
	statuses map[string]string // JSON, by thread
	ports    map[string]int
	requests map[string]string // the pending one, as a whole message
	calls    []string          // "method thread"
	clients  []*websocket.Conn
	mute     bool
}

// serveDaemon puts a daemon's socket in the machine's Codex home.
func (m *machine) serveDaemon() *fakeDaemon {
	m.t.Helper()
	d := &fakeDaemon{statuses: map[string]string{}, ports: map[string]int{}, requests: map[string]string{}}
	folder, err := os.MkdirTemp("", "d") //nolint:usetesting // a socket's path must be short
	check(m.t, err)
	socket := filepath.Join(folder, "s")
	listener, err := new(net.ListenConfig).Listen(m.t.Context(), "unix", socket)
	check(m.t, err)
	server := &http.Server{Handler: d, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	m.t.Cleanup(func() { _, _ = server.Close(), os.RemoveAll(folder) })
	check(m.t, os.MkdirAll(m.path(".codex/app-server-control"), 0o700))
	check(m.t, os.Symlink(socket, m.path(".codex/app-server-control/app-server-control.sock")))
	return d
}

func (d *fakeDaemon) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	d.lock.Lock()
	d.clients = append(d.clients, conn)
	d.lock.Unlock()
	for {
		_, data, err := conn.Read(r.Context())
		if err != nil {
			return
		}
		for _, reply := range d.answer(data) {
			_ = conn.Write(r.Context(), websocket.MessageText, []byte(reply))
		}
	}
}

func (d *fakeDaemon) answer(data []byte) []string {
	var call struct {
		ID     json.RawMessage
		Method string
		Params struct{ ThreadID, ServerName string }
	}
	_ = json.Unmarshal(data, &call)
	d.lock.Lock()
	defer d.lock.Unlock()
	id, result := call.Params.ThreadID, "{}"
	d.calls = append(d.calls, call.Method+" "+id+call.Params.ServerName)
	switch {
	case call.ID == nil || d.mute:
		return nil
	case call.Method == "thread/read":
		result = fmt.Sprintf(`{"thread":{"id":%q,"status":%s}}`, id, d.statuses[id])
	case call.Method == "mcpServerStatus/list":
		result = fmt.Sprintf(`{"data":[{"httpOrigin":"http://127.0.0.1:%d"}]}`, d.ports[id])
	}
	replies := []string{fmt.Sprintf(`{"id":%s,"result":%s}`, call.ID, result)}
	if call.Method == "thread/resume" && d.requests[id] != "" {
		replies = append(replies, d.requests[id])
	}
	return replies
}

// set changes a thread's status and its pending request, and tells every client.
func (d *fakeDaemon) set(thread, status, request string) {
	d.lock.Lock()
	defer d.lock.Unlock()
	d.statuses[thread], d.requests[thread] = status, request
	news := fmt.Appendf(nil, `{"method":"thread/status/changed","params":{"threadId":%q,"status":%s}}`, thread, status)
	for _, conn := range d.clients {
		_ = conn.Write(context.Background(), websocket.MessageText, news)
	}
}

func (d *fakeDaemon) setPort(thread string, port int) {
	d.lock.Lock()
	defer d.lock.Unlock()
	d.ports[thread] = port
}

func (d *fakeDaemon) called() []string {
	d.lock.Lock()
	defer d.lock.Unlock()
	return slices.Clone(d.calls)
}

const (
	statusIdle    = `{"type":"idle"}`
	statusActive  = `{"type":"active","activeFlags":[]}`
	statusWaiting = `{"type":"active","activeFlags":["waitingOnApproval"]}`
)
