// Package bustest runs a real nats-server, inside a sandbox, for tests and the benchmark.
package bustest

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/flocktop/flocktop/internal/sandbox"
)

// Program returns the server's path. Debian puts it where an ordinary user's PATH does not look.
func Program() (string, error) {
	for _, name := range []string{"nats-server", "/usr/sbin/nats-server"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("nats-server is missing. Install it, for example with: apt-get install nats-server")
}

// Server is a nats-server on loopback. It keeps its address from one start to the next.
type Server struct {
	Address string
	dir     string
	cmd     *exec.Cmd
}

// Start runs a server in dir, with a configuration. Its address and its store are set over that.
func Start(dir, configuration string) (*Server, error) {
	s := &Server{Address: "127.0.0.1:-1", dir: dir}
	if err := os.WriteFile(filepath.Join(dir, "server.conf"), []byte(configuration), 0o600); err != nil {
		return nil, err
	}
	return s, s.Resume()
}

// Resume starts a server that was killed, and returns once it takes clients.
func (s *Server) Resume() error {
	program, err := Program()
	if err != nil {
		return err
	}
	host, port, _ := strings.Cut(s.Address, ":")
	s.cmd = sandbox.Exec(context.Background(), program, "-c", "server.conf", "-a", host, "-p", port, "-sd", "store")
	s.cmd.Dir = s.dir
	log, err := s.cmd.StderrPipe()
	if err == nil {
		err = s.cmd.Start()
	}
	if err != nil {
		return err
	}
	var said strings.Builder
	for lines := bufio.NewScanner(log); lines.Scan(); {
		fmt.Fprintln(&said, lines.Text())
		if _, address, listens := strings.Cut(lines.Text(), "Listening for client connections on "); listens {
			s.Address = address
			go io.Copy(io.Discard, log) //nolint:errcheck // it ends with the server
			return nil
		}
	}
	s.Kill()
	return fmt.Errorf("nats-server did not start:\n%s", &said)
}

// PID is the server's process id.
func (s *Server) PID() int { return s.cmd.Process.Pid }

// Kill ends the server as a crash would. It may be called again.
func (s *Server) Kill() {
	_ = s.cmd.Process.Kill() // it may have ended
	_ = s.cmd.Wait()         // it reports the kill
}

// LoseStore deletes all that a killed server had kept.
func (s *Server) LoseStore() error { return os.RemoveAll(filepath.Join(s.dir, "store")) }
