package hook

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/proc"
)

// exchangePatience bounds one request to a waiting hook, at both ends.
const exchangePatience = 3 * time.Second

// request is an answer on its way to a waiting hook.
type request struct {
	Call   string `json:"call"`
	Option string `json:"option"`
}

// receipt says whether the hook passed it on.
type receipt struct {
	Taken bool   `json:"taken"`
	Why   string `json:"why,omitzero"`
}

func (f Folder) sockets() string { return f.join("held") }

// socketName has the pid and the start time of the hook that listens.
const socketName = "%d-%d"

func (f Folder) socketOf(holder Process) string {
	return filepath.Join(f.sockets(), fmt.Sprintf(socketName, holder.PID, holder.Start))
}

// Held returns the record's calls whose hooks are waiting now.
func (f Folder) Held(r *Record, alive func(proc.ID) bool) []agent.HeldCall {
	var held []agent.HeldCall
	for _, call := range r.Calls {
		if call.Holder == (Process{}) || !alive(proc.ID(call.Holder)) {
			continue
		}
		call.Asks.Digest = call.Digest
		held = append(held, agent.HeldCall{
			Call: agent.Call{ID: call.ID, Tool: call.Tool, Description: call.Asks}, Owner: proc.ID(call.Owner),
			Answer: func(ctx context.Context, option string) error {
				if err := send(ctx, f.socketOf(call.Holder), request{call.ID, option}); err != nil {
					return fmt.Errorf("the hook did not take the answer: %w", err)
				}
				return nil
			},
		})
	}
	return held
}

func send(ctx context.Context, socket string, r request) error {
	conn, err := reach(socket, func(address string) (net.Conn, error) { return new(net.Dialer).DialContext(ctx, "unix", address) })
	if err != nil {
		return errors.New("it is no longer waiting")
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(exchangePatience))
	if err := json.MarshalWrite(conn, r); err != nil {
		return err
	}
	var got receipt
	if err := json.UnmarshalDecode(jsontext.NewDecoder(conn), &got); err != nil {
		return errors.New("it gave no reply")
	}
	if !got.Taken {
		return errors.New(got.Why)
	}
	return nil
}

// serve handles one request, and reports whether it was taken.
func serve(conn net.Conn, take func(request) error) bool {
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(exchangePatience))
	var r request
	err := json.UnmarshalDecode(jsontext.NewDecoder(conn), &r)
	if err == nil {
		err = take(r)
	}
	reply := receipt{Taken: err == nil}
	if err != nil {
		reply.Why = err.Error()
	}
	_ = json.MarshalWrite(conn, reply) // the answer stands, whether or not its sender hears so
	return reply.Taken
}

func listen(socket string) (net.Listener, error) {
	if err := os.MkdirAll(filepath.Dir(socket), 0o700); err != nil {
		return nil, err
	}
	listener, err := reach(socket, func(address string) (*net.UnixListener, error) {
		return net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: address})
	})
	if err != nil {
		return nil, fmt.Errorf("cannot wait for an answer: %w", err)
	}
	listener.SetUnlinkOnClose(false) // its address may not outlive reach
	return listener, nil
}

func accept(ctx context.Context, listener net.Listener) <-chan net.Conn {
	conns := make(chan net.Conn)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			select {
			case conns <- conn:
			case <-ctx.Done():
				_ = conn.Close()
			}
		}
	}()
	return conns
}

// reach calls use with a socket's address. On Linux a path that is too long for
// one is reached through a descriptor of its folder.
func reach[T any](socket string, use func(address string) (T, error)) (T, error) {
	const maxAddress = 103
	if len(socket) > maxAddress {
		if folder, err := os.Open(filepath.Dir(socket)); err == nil {
			defer folder.Close()
			socket = fmt.Sprintf("/proc/self/fd/%d/%s", folder.Fd(), filepath.Base(socket))
		}
	}
	return use(socket)
}
