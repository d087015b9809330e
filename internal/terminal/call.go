package terminal

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// answerWithin is far beyond the few milliseconds that a healthy server takes.
const answerWithin = 1500 * time.Millisecond

var (
	errNoServer = errors.New("no server is running there")
	errNoAnswer = errors.New("timed out")
)

// call is one run of a terminal's own command-line tool.
type call struct {
	program string
	args    []string
	env     []string // over ours
	stdin   string
	limit   time.Duration // if not answerWithin
}

func (c call) run(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(c.limit, answerWithin))
	defer cancel()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, c.program, c.args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if c.stdin != "" {
		command.Stdin = strings.NewReader(c.stdin)
	}
	if c.env != nil {
		command.Env = append(os.Environ(), c.env...)
	}
	// A client may hand its pipes to the server, and a hung server keeps them open.
	command.WaitDelay = 100 * time.Millisecond
	switch err := command.Run(); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return stdout.String(), nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "", fmt.Errorf("%s %w", c.program, errNoAnswer)
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("%s is not on PATH", c.program)
	default:
		return "", fmt.Errorf("%s: %s", c.program, cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
}

// decode runs the call, and reads its output as JSON.
func (c call) decode(ctx context.Context, into any) error {
	out, err := c.run(ctx)
	if err != nil {
		return err
	}
	return decode(c.program, []byte(out), into)
}

func decode(from string, data []byte, into any) error {
	if err := json.Unmarshal(data, into, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)); err != nil {
		return fmt.Errorf("%s gave an answer that does not parse: %w", from, err)
	}
	return nil
}

// exchange sends one request to a Unix socket, and has read take the answer.
func exchange(ctx context.Context, socket string, request []byte, read func(*bufio.Reader) error) error {
	ctx, cancel := context.WithTimeout(ctx, answerWithin)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) {
		return fmt.Errorf("%s: %w", socket, errNoServer)
	}
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if _, err = conn.Write(request); err == nil {
		err = read(bufio.NewReader(conn))
	}
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("%w: the server at %s does not answer", errNoAnswer, socket)
	}
	return err
}

// unlessGone drops the error of a server that is not running: it just has no panes.
func unlessGone(err error) error {
	if errors.Is(err, errNoServer) {
		return nil
	}
	return err
}

// attachCommand lasts until the user detaches. It drops the variable that
// would make a multiplexer refuse to run inside another of its kind.
func attachCommand(variable, program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...) //nolint:noctx // only the user ends it
	for _, pair := range os.Environ() {
		if !strings.HasPrefix(pair, variable+"=") {
			command.Env = append(command.Env, pair)
		}
	}
	return command
}
