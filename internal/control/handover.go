package control

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/flocktop/flocktop/internal/terminal"
)

// TakeOverVerb is the hidden command that runs TakeOver.
const TakeOverVerb = "take-over"

// handover is a command on its way into a new pane. It goes through a private socket: a tmux server has
// an environment of its own, parses and bounds what it is told, and shows that to every user in ps.
// Its strings are bytes, as they need not be UTF-8.
type handover struct {
	Path, Dir []byte
	Args, Env [][]byte
}

func convert[To, From string | []byte](words []From) []To {
	converted := make([]To, len(words))
	for i, word := range words {
		converted[i] = To(word)
	}
	return converted
}

// inNewSession has a command become the process of a new tmux session. After a failure, that session ends by itself.
func inNewSession(ctx context.Context, self, name string, command *exec.Cmd) (session terminal.NewSession, err error) {
	folder, err := os.MkdirTemp("", "flocktop")
	if err != nil {
		return session, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	address := &net.UnixAddr{Name: filepath.Join(folder, "s"), Net: "unix"}
	listener, err := net.ListenUnix(address.Net, address)
	if err != nil {
		return session, err
	}
	defer listener.Close()
	if session, err = terminal.OpenSession(ctx, name, command.Dir, self, TakeOverVerb, address.Name); err != nil {
		return session, err
	}
	deadline := time.Now().Add(2 * patience)
	_ = listener.SetDeadline(deadline)
	conn, err := listener.AcceptUnix()
	if err != nil {
		return session, errors.New("the new tmux session did not last; is its option destroy-unattached on?")
	}
	defer conn.Close()
	_ = conn.SetDeadline(deadline)
	h := handover{[]byte(command.Path), []byte(command.Dir), convert[[]byte](command.Args), convert[[]byte](command.Env)}
	if err := errors.Join(json.MarshalWrite(conn, h), conn.CloseWrite()); err != nil {
		return session, err
	}
	// A successful exec closes the other end without a word.
	failure, err := io.ReadAll(conn)
	if len(failure) > 0 {
		err = fmt.Errorf("cannot start %s: %s", command.Path, failure)
	}
	return session, err
}

// TakeOver is the pane's side: it becomes the command that waits at a socket.
func TakeOver(ctx context.Context, socket string, become func(*exec.Cmd) error) error {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if err != nil {
		return err
	}
	defer conn.Close()
	var h handover
	if err := json.UnmarshalRead(conn, &h); err != nil {
		return err
	}
	ofPane := func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(terminal.PaneVariables(), name)
	}
	env := slices.Concat(slices.DeleteFunc(convert[string](h.Env), ofPane), slices.DeleteFunc(os.Environ(), func(pair string) bool { return !ofPane(pair) }))
	if err = become(&exec.Cmd{Path: string(h.Path), Dir: string(h.Dir), Args: convert[string](h.Args), Env: env}); err != nil {
		_, _ = io.WriteString(conn, err.Error())
	}
	return err
}
