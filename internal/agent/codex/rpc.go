package codex

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/skim"
)

const (
	// callTimeout is far beyond the few milliseconds that a healthy daemon takes.
	callTimeout = 1500 * time.Millisecond
	maxMessage  = 16 << 20
	// lateAnswers is room for the answers to calls that were given up.
	lateAnswers = 64
)

// message is JSON-RPC, which the daemon speaks over a WebSocket without the "jsonrpc" member.
type message struct {
	ID     jsontext.Value `json:"id,omitzero"`
	Method string         `json:"method,omitzero"`
	Params jsontext.Value `json:"params,omitzero"`
	Result jsontext.Value `json:"result,omitzero"`
	Error  *refusal       `json:"error,omitzero"`
}

// refusal is the daemon's error answer to one call. The connection is still good.
type refusal struct {
	Message string `json:"message"`
}

func (r *refusal) Error() string { return r.Message }

// connection is a client of the daemon's socket. Calls are made one at a time.
type connection struct {
	socket  *websocket.Conn
	calls   int
	answers chan message
	closed  chan struct{}
	hangUp  func()
}

// dial connects and introduces us. notify is given every message that is not
// an answer, and gone is called when the connection ends; both from another goroutine.
func dial(path string, notify func(message), gone func()) (*connection, error) {
	// The link's own path may be longer than a socket address can be.
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	transport := &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", path)
	}}
	socket, _, err := websocket.Dial(ctx, "ws://localhost/", &websocket.DialOptions{HTTPClient: &http.Client{Transport: transport}}) //nolint:bodyclose // the library owns it
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("connecting timed out")
	}
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(maxMessage)
	c := &connection{socket: socket, answers: make(chan message, lateAnswers), closed: make(chan struct{})}
	c.hangUp = sync.OnceFunc(func() { _ = socket.CloseNow() })
	go c.listen(notify, gone)

	const hello = `{"clientInfo":{"name":"flocktop","version":"1"},"capabilities":{"experimentalApi":true}}`
	if _, err = c.call("initialize", jsontext.Value(hello)); err == nil {
		err = c.send(ctx, message{Method: "initialized"})
	}
	if err != nil {
		c.hangUp()
		return nil, err
	}
	return c, nil
}

func (c *connection) listen(notify func(message), gone func()) {
	defer gone()
	defer close(c.closed)
	defer c.hangUp()
	for {
		_, data, err := c.socket.Read(context.Background())
		if err != nil {
			return
		}
		var m message
		switch {
		case skim.Decode(data, &m) != nil: // not ours to understand
		case m.Method != "":
			notify(m)
		default:
			select {
			case c.answers <- m:
			default: // nobody asked
			}
		}
	}
}

func (c *connection) alive() bool {
	select {
	case <-c.closed:
		return false
	default:
		return true
	}
}

func (c *connection) send(ctx context.Context, m message) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return c.socket.Write(ctx, websocket.MessageText, data)
}

// call returns a method's result. After any error but a refusal, the connection is closed.
func (c *connection) call(method string, params jsontext.Value) (jsontext.Value, error) {
	return c.callUnless(nil, method, params)
}

// callUnless is call, but takes it as a refusal if giveUp comes before the answer.
func (c *connection) callUnless(giveUp <-chan time.Time, method string, params jsontext.Value) (jsontext.Value, error) {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	c.calls++
	id := fmt.Appendf(nil, "%d", c.calls)
	err := c.send(ctx, message{ID: id, Method: method, Params: params})
	for err == nil {
		select {
		case answer := <-c.answers:
			if string(answer.ID) != string(id) {
				continue
			}
			if answer.Error != nil {
				return nil, fmt.Errorf("%s: %w", method, answer.Error)
			}
			return answer.Result, nil
		case <-giveUp:
			return nil, &refusal{method + " has no answer yet"}
		case <-c.closed:
			err = errors.New("the daemon hung up")
		case <-ctx.Done():
			err = errors.New("timed out")
		}
	}
	c.hangUp()
	return nil, fmt.Errorf("%s: %w", method, err)
}

// threadParams are the parameters of every call that we make about a thread.
type threadParams struct {
	ThreadID     string `json:"threadId"`
	ExcludeTurns bool   `json:"excludeTurns,omitzero"`
	ServerName   string `json:"serverName,omitzero"`
	TurnID       string `json:"turnId,omitzero"`
	Limit        int    `json:"limit,omitzero"`
}

func (p threadParams) encode() jsontext.Value {
	encoded, _ := json.Marshal(p, jsontext.AllowInvalidUTF8(true)) // strings and numbers always encode
	return encoded
}

func (c *connection) callThread(method string, params threadParams) (jsontext.Value, error) {
	return c.call(method, params.encode())
}
