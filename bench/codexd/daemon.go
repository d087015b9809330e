//go:build linux

// Package codexd stands in for Codex's shared daemon, with one thread that can be made to wait for approval.
// It is a process of its own, with the real one's name, arguments, open files and socket.
package codexd

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// Verb is the first argument of a copy of the program that must call Serve.
const Verb = "app-server"

// Thread describes the one thread that the daemon has loaded.
type Thread struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Cwd      string `json:"cwd"`
	Model    string `json:"model"`
	Version  string `json:"version"`
	Rollout  string `json:"rollout"`
	Lock     string `json:"lock"`
	TUIPort  int    `json:"tuiPort"` // where its terminal client listens
	UnixTime int64  `json:"unixTime"`
}

// order is what the daemon reads on standard input, after the Thread.
type order struct {
	AwaitApprovalOf string `json:"awaitApprovalOf"` // a command, or empty to go back to work
}

// Daemon is a running stand-in.
type Daemon struct {
	cmd    *exec.Cmd
	orders io.WriteCloser
}

// Start copies this program to the given path and runs it as the daemon of a CODEX_HOME.
func Start(program, codexHome string, thread Thread) (*Daemon, error) {
	if err := copySelf(program); err != nil {
		return nil, err
	}
	cmd := exec.Command(program, Verb, "--listen", "unix://", "--analytics-default-enabled", "--managed-daemon")
	cmd.Dir, cmd.Env, cmd.Stderr = thread.Cwd, append(os.Environ(), "CODEX_HOME="+codexHome), os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	orders, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	ready, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	daemon := &Daemon{cmd: cmd, orders: orders}
	if err = json.NewEncoder(orders).Encode(thread); err == nil {
		_, err = bufio.NewReader(ready).ReadString('\n')
	}
	if err != nil {
		return nil, fmt.Errorf("start the stand-in Codex daemon: %w", errors.Join(err, daemon.Stop()))
	}
	return daemon, nil
}

// PID is the daemon's process id.
func (d *Daemon) PID() int { return d.cmd.Process.Pid }

// AwaitApproval makes the thread wait until the user allows a command.
func (d *Daemon) AwaitApproval(command string) error {
	return json.NewEncoder(d.orders).Encode(order{AwaitApprovalOf: command})
}

// Approve lets the thread go on.
func (d *Daemon) Approve() error { return json.NewEncoder(d.orders).Encode(order{}) }

// Stop ends the daemon.
func (d *Daemon) Stop() error { return errors.Join(d.orders.Close(), d.cmd.Wait()) }

func copySelf(path string) error {
	self, err := os.ReadFile("/proc/self/exe")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, self, 0o700)
}
