//go:build linux

package lookalike

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/flocktop/flocktop/internal/sandbox"
)

// Verb is the first argument of a copy of the program that must call Become with the second.
const Verb = "become-lookalike"

// Become turns this process into the one described. It returns only on failure, or from a
// description without Argv, which serves to leave its children to process 1.
func Become(description string) error {
	if !sandbox.Inside() {
		return sandbox.ErrOutside
	}
	var p Process
	err := json.Unmarshal([]byte(description), &p)
	if err == nil {
		err = p.become()
	}
	if err != nil {
		return errors.Join(err, sign(signature{Error: fmt.Sprintf("%q: %v", p.Argv, err)}))
	}
	return nil
}

func (p Process) become() error {
	for _, variable := range p.Env {
		name, value, _ := strings.Cut(variable, "=")
		if err := os.Setenv(name, strings.ReplaceAll(value, ParentPID, strconv.Itoa(os.Getppid()))); err != nil {
			return err
		}
	}
	for _, child := range p.Children {
		cmd, err := child.command()
		if err != nil {
			return err
		}
		if err := cmd.Start(); err != nil {
			return err
		}
	}
	if p.Argv == nil {
		return nil
	}
	if p.Port != 0 {
		if err := listen(p.Port); err != nil {
			return fmt.Errorf("listen on port %d: %w", p.Port, err)
		}
	}
	for _, path := range p.Holds {
		if err := Hold(path); err != nil {
			return err
		}
	}
	if err := sign(signature{PID: os.Getpid(), Label: p.Label}); err != nil {
		return err
	}
	return unix.Exec(p.Program(), p.Argv, os.Environ())
}

// command returns the copy of this program that will become p.
func (p Process) command() (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	description, err := json.Marshal(p)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, Verb, string(description))
	cmd.Dir = p.Cwd
	if p.Detached {
		cmd.SysProcAttr = &unix.SysProcAttr{Setsid: true}
	} else {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	}
	return cmd, nil
}

// Hold opens a file for as long as the process lives, exec included, and locks it if it is a lock file.
func Hold(path string) error {
	fd, err := unix.Open(path, unix.O_WRONLY|unix.O_APPEND|unix.O_CREAT, 0o600)
	if err == nil && strings.HasSuffix(path, ".lock") {
		err = unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB)
	}
	if err != nil {
		return fmt.Errorf("hold %s: %w", path, err)
	}
	return nil
}

// listen avoids package net, whose sockets close on exec.
func listen(port int) error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	if err := unix.Bind(fd, &unix.SockaddrInet4{Port: port, Addr: [4]byte{127, 0, 0, 1}}); err != nil {
		return err
	}
	return unix.Listen(fd, 1)
}

func sign(s signature) error {
	roll, err := os.OpenFile(rollPath(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(roll).Encode(s), roll.Close())
}
