//go:build linux

package codexd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/flocktop/flocktop/bench/lookalike"
	"github.com/flocktop/flocktop/internal/sandbox"
)

type server struct {
	mu      sync.Mutex // also keeps the messages to a client in order
	state   state
	clients map[*client]struct{}
}

type client struct {
	conn        *websocket.Conn
	initialized bool
	subscribed  bool
}

// Serve is the daemon's side of Start. It returns when its standard input ends.
func Serve() error {
	if !sandbox.Inside() {
		return sandbox.ErrOutside
	}
	s := &server{state: state{codexHome: os.Getenv("CODEX_HOME"), requestID: -1}, clients: map[*client]struct{}{}}
	orders := json.NewDecoder(os.Stdin)
	if err := orders.Decode(&s.state.Thread); err != nil {
		return err
	}
	if err := errors.Join(lookalike.Hold(s.state.Lock), lookalike.Hold(s.state.Rollout)); err != nil {
		return err
	}
	listener, err := listen(s.state.codexHome)
	if err != nil {
		return err
	}
	defer listener.Close()
	go func() { _ = http.Serve(listener, s) }() // it returns only when the listener closes
	fmt.Println("ready")
	for {
		var next order
		if err := orders.Decode(&next); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		s.obey(next)
	}
}

// listen opens the socket as Codex does: in a folder of the user's, with a link to it in CODEX_HOME.
func listen(codexHome string) (net.Listener, error) {
	socket := filepath.Join(os.TempDir(), fmt.Sprintf("codex-daemon-%d", os.Getuid()), "control.sock")
	link := filepath.Join(codexHome, "app-server-control", "app-server-control.sock")
	err := errors.Join(os.MkdirAll(filepath.Dir(socket), 0o700), os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(socket, link))
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	return listener, os.Chmod(socket, 0o600)
}

func (s *server) obey(o order) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.command = o.AwaitApprovalOf
	if s.state.command != "" {
		s.state.requestID++
		s.state.askedAt = time.Now()
	}
	for c := range s.clients {
		c.send(s.state.announce(c))
	}
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	c := &client{conn: conn}
	defer s.drop(c)
	for {
		var next request
		if wsjson.Read(r.Context(), conn, &next) != nil {
			return
		}
		s.handle(c, next)
	}
}

func (s *server) handle(c *client, r request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clients[c] = struct{}{}
	c.send(s.state.answer(c, r))
}

func (s *server) drop(c *client) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.clients, c)
	_ = c.conn.CloseNow() // the client has left, or spoke nonsense
}

func (c *client) send(messages []string) {
	for _, message := range messages {
		// A failure closes the connection, and its reader then drops the client.
		_ = c.conn.Write(context.Background(), websocket.MessageText, []byte(message))
	}
}
