package proc

import (
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"time"
)

// Check asks a system about this very process, and fails if an answer is not what we know to be true.
// A part that cannot be set up, as in a deleted folder or without a network, is left out.
func Check(system System) error {
	return check(system, checkArgs, checkFolder, checkFile, checkListener)
}

func check(system System, parts ...func(System, ID) error) (err error) {
	defer func() {
		if crash := recover(); crash != nil {
			err = fmt.Errorf("it crashed: %v", crash)
		}
	}()
	self, err := checkEntry(system)
	if err != nil {
		return err
	}
	for _, part := range parts {
		if err := part(system, self); err != nil {
			return err
		}
	}
	return nil
}

// wrong never quotes the answer, which could be any part of our memory.
func wrong(what string, cause error) error {
	if cause != nil {
		return fmt.Errorf("it cannot read flocktop's own %s: %w", what, cause)
	}
	return errors.New("it gets flocktop's own " + what + " wrong")
}

func checkEntry(system System) (ID, error) {
	pid, parent := os.Getpid(), os.Getppid()
	if pids, err := system.PIDs(nil); !slices.Contains(pids, pid) {
		return ID{}, wrong("pid", err)
	}
	switch stat, err := system.Stat(pid); {
	case stat.PID != pid:
		return ID{}, wrong("pid", err)
	case stat.PPID != parent && stat.PPID != os.Getppid(): // it may have exited meanwhile
		return ID{}, wrong("parent", nil)
	case stat.Start == 0 || time.Since(stat.StartedAt).Abs() > 365*24*time.Hour: // the clock may have been set since
		return ID{}, wrong("start time", nil)
	case !system.Mine(pid):
		return ID{}, wrong("user", nil)
	case stat.Defunct || stat.Stopped || stat.RSS <= 0:
		return ID{}, wrong("state", nil)
	default:
		return stat.ID, nil
	}
}

func checkArgs(system System, self ID) error {
	args, err := system.Args(self.PID)
	// A reader may drop last arguments that could be padding, or the environment's.
	kept := func(arg string) bool { return arg != "" && !isAssignment(arg) }
	if len(args) > len(os.Args) || !slices.Equal(args, os.Args[:len(args)]) || slices.ContainsFunc(os.Args[len(args):], kept) {
		return wrong("arguments", err)
	}
	return nil
}

func checkFolder(system System, self ID) error {
	known, _ := os.Getwd()
	if here, _ := os.Stat(known); here != nil {
		if folder, err := system.Cwd(self.PID); !names(folder, here) {
			return wrong("folder", err)
		}
	}
	return nil
}

func checkFile(system System, self ID) error {
	program, _ := os.Executable()
	file, _ := os.Open(program)
	if file == nil {
		return nil
	}
	defer file.Close()
	info, _ := file.Stat()
	if open, err := system.Files(self.PID); !slices.ContainsFunc(open, func(path string) bool { return names(path, info) }) {
		return wrong("open files", err)
	}
	return nil
}

// checkListener listens on loopback alone, which the firewall does not ask the user about.
func checkListener(system System, self ID) error {
	listener, _ := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if listener == nil {
		return nil
	}
	defer listener.Close()
	if ports, err := system.Ports([]ID{self}); !slices.Contains(ports[self], listener.Addr().(*net.TCPAddr).Port) {
		return wrong("port", err)
	}
	return nil
}

// names compares files, not paths: /tmp is also /private/tmp.
func names(path string, file os.FileInfo) bool {
	info, err := os.Stat(path)
	return err == nil && os.SameFile(info, file)
}
