package stream

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// lastWords is how long a command that has closed its output may take to say why, and to exit.
const lastWords = 300 * time.Millisecond

// child is a host's command. Neither it nor what it starts outlives this process, however that ends.
type child struct {
	command *exec.Cmd
	stdin   io.WriteCloser
	stdout  io.Reader
	remarks tail
	end     func() // any goroutine may call it, any number of times
}

func start(argv []string) (*child, error) {
	program, err := exec.LookPath(argv[0])
	if err != nil {
		return nil, fmt.Errorf("cannot run %s on this machine: %w", argv[0], errors.Unwrap(err))
	}
	c := &child{command: exec.Command(program, argv[1:]...)}
	// A jump host's ssh is not told of BatchMode, and would ask in a window at each try.
	c.command.Env = append(os.Environ(), "SSH_ASKPASS_REQUIRE=never")
	c.command.Stderr, c.command.WaitDelay = &c.remarks, lastWords
	if c.stdin, err = c.command.StdinPipe(); err != nil {
		return nil, err
	}
	stdout, err := c.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	cut, err := startTethered(c.command)
	if err != nil {
		return nil, fmt.Errorf("cannot run %s on this machine: %w", argv[0], err)
	}
	c.stdout, c.end = stdout, sync.OnceFunc(func() {
		cut()
		// Something outside its group may hold the other ends, and leaves when its input closes.
		c.stdin.Close()
		stdout.Close()
	})
	return c, nil
}

// wait ends the command unless it does so by itself. The exit code is then -1.
func (c *child) wait() (exitCode int, remarks string) {
	late := time.AfterFunc(lastWords, c.end)
	defer late.Stop()
	_ = c.command.Wait() // the exit code and the remarks say more
	c.end()
	return c.command.ProcessState.ExitCode(), decodeConsole(c.remarks)
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const kept = 4096
	if *t = append(*t, p...); len(*t) > kept {
		*t = append(tail(nil), (*t)[len(*t)-kept:]...)
	}
	return len(p), nil
}
