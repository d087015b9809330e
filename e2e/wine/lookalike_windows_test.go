package wine

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

const partVariable = "LOOKALIKE_PART"

// part is what a copy of this program does under another name.
type part struct {
	Label   string   // names the file in which it tells of itself
	Args    []string // the first is the name of the copy
	Env     []string // {parent} is the pid of the one that starts it
	Folder  string
	Console bool   // its parent gives it the console, and not NUL
	Hold    string // a file to keep locked
	Listen  bool
	Leave   bool // it exits once it has started its children
	Starts  []part
}

// told is what a look-alike says of itself.
type told struct {
	PID, Port int
	Start     uint64
	Args      []string
	Folder    string
}

func TestMain(m *testing.M) {
	encoded := os.Getenv(partVariable)
	if encoded == "" {
		m.Run()
		return
	}
	var p part
	if err := errors.Join(json.Unmarshal([]byte(encoded), &p), p.play()); err != nil {
		_ = os.WriteFile(reportOf(p.Label), []byte(err.Error()), 0o600)
		os.Exit(1)
	}
}

func reportOf(label string) string { return filepath.Join(os.Getenv("USERPROFILE"), label+".told") }

func (p *part) play() error {
	var created, unused windows.Filetime
	if err := windows.GetProcessTimes(windows.CurrentProcess(), &created, &unused, &unused, &unused); err != nil {
		return err
	}
	self := told{PID: os.Getpid(), Start: uint64(created.HighDateTime)<<32 | uint64(created.LowDateTime), Args: os.Args[1:]}
	self.Folder, _ = os.Getwd()
	if p.Listen {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return err
		}
		defer listener.Close()
		// Wine knows whose a socket is only once that process has read one of its options, after it began to listen.
		if conn, err := listener.SyscallConn(); err == nil {
			_ = conn.Control(func(socket uintptr) {
				_, _ = windows.GetsockoptInt(windows.Handle(socket), windows.SOL_SOCKET, windows.SO_KEEPALIVE)
			})
		}
		self.Port = listener.Addr().(*net.TCPAddr).Port
	}
	if p.Hold != "" {
		lock, err := os.OpenFile(p.Hold, os.O_RDWR|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		defer lock.Close()
		if err := windows.LockFileEx(windows.Handle(lock.Fd()), windows.LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, new(windows.Overlapped)); err != nil {
			return err
		}
	}
	for _, child := range p.Starts {
		if err := child.start(0); err != nil {
			return err
		}
	}
	data, _ := json.Marshal(self)
	err := os.WriteFile(reportOf(p.Label), data, 0o600)
	if !p.Leave {
		time.Sleep(time.Hour) // the sandbox ends it sooner
	}
	return err
}

func (p *part) start(flags uint32) error {
	command := exec.Command(filepath.Join(os.Getenv("USERPROFILE"), "bin", p.Args[0]), p.Args[1:]...)
	command.Dir, command.Env, command.SysProcAttr = p.Folder, append(os.Environ(), p.variable()), &syscall.SysProcAttr{CreationFlags: flags}
	for _, pair := range p.Env {
		command.Env = append(command.Env, strings.ReplaceAll(pair, "{parent}", strconv.Itoa(os.Getpid())))
	}
	if p.Console {
		console, err := os.OpenFile("CONIN$", os.O_RDWR, 0)
		if err != nil {
			return fmt.Errorf("open the console: %w", err)
		}
		defer console.Close()
		command.Stdin = console
	}
	if err := command.Start(); err != nil {
		return err
	}
	return command.Process.Release()
}

func (p *part) variable() string {
	encoded, _ := json.Marshal(p)
	return partVariable + "=" + string(encoded)
}
