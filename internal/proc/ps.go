//go:build linux || darwin

package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// psFresh is how long one run of ps answers for every process.
	psFresh = 100 * time.Millisecond
	// psPatience ends an lsof that hangs on a network disk.
	psPatience = 20 * time.Second
)

// dialect is what ps and lsof differ in from one system to the other, and what neither tells.
type dialect struct {
	ps, lsof  string
	lsofFlags []string
	withEnv   string // the option that adds the environment
	locale    string // without UTF-8, other bytes are mangled
	// hides means that an empty environment may be a hidden one.
	hides bool
	// settle gives a row the ID that the native reader would, or fails.
	settle func(*Stat) error
	cell   func(Stat) (Cell, error)
	domain Domain
	closer io.Closer
}

// ps reads processes through the programs ps and lsof.
type ps struct {
	dialect
	user   int
	rows   map[int]psRow
	readAt time.Time

	// These are read for all of the user's processes on first use, and hold until the next listing.
	commands, environs map[int][]byte
	places             map[string]map[int][]lsofEntry
}

func throughPS() (System, error) {
	d, err := ownDialect()
	return &ps{dialect: d, user: unix.Geteuid()}, err
}

// run returns a program's output and its pid. Exit code 1 without a complaint only says that nothing matched.
func run(env []string, program string, args ...string) (output []byte, pid int, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), psPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.WaitDelay = append([]string{"TZ=UTC"}, env...), time.Second
	output, err = cmd.Output()
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		if complaint, _, _ := bytes.Cut(exit.Stderr, []byte("\n")); len(complaint) > 0 {
			err = fmt.Errorf("%w: %s", err, complaint)
		} else if exit.ExitCode() == 1 {
			err = nil
		}
	}
	if err != nil {
		return nil, 0, fmt.Errorf("cannot run %s: %w", program, err)
	}
	return output, cmd.Process.Pid, nil
}

func (s *ps) ask(columns string, options ...string) ([]byte, int, error) {
	options = append(options, "-ww")
	for column := range strings.FieldsSeq(columns) {
		options = append(options, "-o", column+"=")
	}
	return run([]string{"LC_CTYPE=" + s.locale}, s.ps, options...)
}

func (s *ps) table(selection ...string) (map[int]psRow, error) {
	output, probe, err := s.ask(psColumns, selection...)
	rows := map[int]psRow{}
	for line := range strings.Lines(string(output)) {
		if row, ok := parsePSRow(line); ok && row.PID > 0 && row.PID != probe && s.settle(&row.Stat) == nil {
			row.Session = sessionOf(row.PID) // the ps of macOS prints 0
			rows[row.PID] = row
		}
	}
	return rows, err
}

func (s *ps) refresh() error {
	rows, err := s.table("-A")
	if _, listed := rows[unix.Getpid()]; err == nil && !listed {
		err = errors.New("what ps prints is not as flocktop expects")
	}
	if err == nil {
		s.rows, s.readAt = rows, time.Now()
	}
	return err
}

func (s *ps) PIDs(dst []int) ([]int, error) {
	s.forget()
	err := s.refresh()
	for pid := range s.rows {
		dst = append(dst, pid)
	}
	return dst, err
}

func (s *ps) forget() {
	for _, line := range s.environs {
		clear(line)
	}
	s.commands, s.environs, s.places = nil, nil, nil
}

func (s *ps) Close() error {
	if s.forget(); s.closer != nil {
		return s.closer.Close()
	}
	return nil
}

func (s *ps) Stat(pid int) (Stat, error) {
	if pid <= 0 || errors.Is(unix.Kill(pid, 0), unix.ESRCH) {
		return Stat{}, ErrGone
	}
	if _, listed := s.rows[pid]; !listed || time.Since(s.readAt) > psFresh {
		if err := s.refresh(); err != nil {
			return Stat{}, err
		}
	}
	if row, listed := s.rows[pid]; listed {
		return row.Stat, nil
	}
	return Stat{}, ErrGone
}

func (*ps) Resident(stat Stat) int64 { return stat.RSS }

func (s *ps) Mine(pid int) bool {
	row, listed := s.rows[pid]
	return listed && row.user == s.user
}

// line returns a process's line of a listing of commands, which it reads into *lines first.
func (s *ps) line(lines *map[int][]byte, pid int, options ...string) ([]byte, error) {
	if *lines == nil {
		output, _, err := s.ask("pid args", append(options, "-U", strconv.Itoa(s.user))...)
		if *lines = parseCommands(output); err != nil {
			return nil, err
		}
	}
	// A command that ps cannot read is the name in brackets.
	if line := (*lines)[pid]; len(line) > 0 && line[0] != '[' && line[0] != '(' {
		return line, nil
	}
	return nil, fmt.Errorf("ps does not tell the command of pid %d", pid)
}

func (s *ps) Args(pid int) ([]string, error) {
	command, err := s.line(&s.commands, pid)
	return splitCommand(string(command), s.rows[pid].Name), err
}

func (s *ps) Environ(pid int) ([]byte, error) {
	command, err := s.line(&s.commands, pid)
	if err != nil {
		return nil, err
	}
	line, err := s.line(&s.environs, pid, s.withEnv)
	switch environ, same := splitEnviron(line, command); {
	case err != nil:
		return nil, err
	case !same:
		return nil, fmt.Errorf("pid %d has changed its command meanwhile", pid)
	case len(environ) == 0 && s.hides:
		return nil, ErrHidden
	default:
		return environ, nil
	}
}

func (s *ps) open(selection ...string) (map[int][]lsofEntry, error) {
	args := slices.Concat([]string{"-nPw", "-F0pfn", "-a", "-u", strconv.Itoa(s.user)}, s.lsofFlags, selection)
	output, _, err := run([]string{"LC_CTYPE=" + s.locale}, s.lsof, args...)
	return parseLsof(output), err
}

// place returns a process's "cwd", or its first "txt", which is the executable.
func (s *ps) place(pid int, descriptor string) (string, error) {
	if s.places == nil {
		s.places = map[string]map[int][]lsofEntry{}
	}
	var err error
	if s.places[descriptor] == nil {
		s.places[descriptor], err = s.open("-d", descriptor)
	}
	if entries := s.places[descriptor][pid]; len(entries) > 0 {
		return entries[0].name, nil
	}
	return "", errors.Join(fmt.Errorf("lsof does not tell the %s of pid %d", descriptor, pid), err)
}

func (s *ps) Cwd(pid int) (string, error) { return s.place(pid, "cwd") }

func (s *ps) Exe(pid int) (string, error) { return s.place(pid, "txt") }

func (s *ps) Files(pid int) (paths []string, err error) {
	open, err := s.open("-p", strconv.Itoa(pid))
	if err == nil && len(open[pid]) == 0 {
		err = fmt.Errorf("lsof does not tell the open files of pid %d", pid)
	}
	for _, entry := range open[pid] {
		if _, notNumber := strconv.Atoi(entry.descriptor); notNumber == nil && strings.HasPrefix(entry.name, "/") {
			paths = append(paths, entry.name)
		}
	}
	return paths, err
}

func (s *ps) Ports(ids []ID) (map[ID][]int, error) {
	all := map[ID][]int{}
	if len(ids) == 0 {
		return all, nil
	}
	listeners, err := s.open("-iTCP", "-sTCP:LISTEN")
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		ports := []int{}
		for _, entry := range listeners[id.PID] {
			if port, err := strconv.Atoi(entry.name[strings.LastIndexByte(entry.name, ':')+1:]); err == nil {
				ports = append(ports, port)
			}
		}
		if slices.Sort(ports); s.Mine(id.PID) {
			all[id] = slices.Compact(ports)
		}
	}
	return all, nil
}

func (s *ps) Cell(pid int) (Cell, error) {
	if row, listed := s.rows[pid]; listed {
		return s.cell(row.Stat)
	}
	return Cell{}, ErrGone
}

func (*ps) Load() (Load, error) { return Load{}, errors.ErrUnsupported }

func (s *ps) Domain() Domain { return s.domain }

// Signal goes only by a new run of ps, and sends nothing if that fails.
func (s *ps) Signal(id ID, signal Signal) error {
	rows, err := s.table("-p", strconv.Itoa(id.PID))
	row, listed := rows[id.PID]
	switch {
	case listed && row.ID == id:
		s.readAt = time.Time{}
		return kill(id.PID, signal)
	case listed, id.PID > 0 && errors.Is(unix.Kill(id.PID, 0), unix.ESRCH):
		return ErrGone
	}
	return errors.Join(fmt.Errorf("ps does not confirm that pid %d is still the same process", id.PID), err)
}

func kill(pid int, signal Signal) error {
	number := unix.SignalNum("SIG" + string(signal))
	if pid <= 1 || number == 0 {
		return unix.EINVAL
	}
	if err := unix.Kill(pid, number); !errors.Is(err, unix.ESRCH) {
		return err
	}
	return ErrGone
}

// sessionOf returns 0 if it cannot be told, as for a defunct process on macOS.
func sessionOf(pid int) int {
	session, _ := unix.Getsid(pid)
	return max(session, 0)
}
