package proc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strconv"
	"strings"
	"time"
)

// This file parses what Linux says. It has no build tag, so it is tested everywhere.

// tick is the unit of times in /proc: USER_HZ is 100 on every architecture.
const tick = 10 * time.Millisecond

// forkedNoExec is PF_FORKNOEXEC, in include/linux/sched.h.
const forkedNoExec = 0x40

var errBadStat = errors.New("unexpected format of /proc/PID/stat")

// parseStat reads /proc/PID/stat. See proc_pid_stat(5) for the field numbers.
func parseStat(line []byte, boots boots, pageSize int64) (Stat, error) {
	// The name may itself hold spaces and brackets.
	open, closing := bytes.IndexByte(line, '('), bytes.LastIndexByte(line, ')')
	if open < 2 || closing < open || closing+2 >= len(line) {
		return Stat{}, errBadStat
	}
	const first, last = 3, 24
	var field [last + 1]uint64
	n := first
	for _, b := range line[closing+2:] {
		if b == ' ' || b == '\n' {
			if n++; n > last {
				break
			}
		} else {
			field[n] = field[n]*10 + uint64(b-'0') // the fields that we use have no sign
		}
	}
	pid, err := strconv.Atoi(string(line[:open-1]))
	if err != nil || n <= last {
		return Stat{}, errBadStat
	}
	state := line[closing+2]
	return Stat{
		ID:        ID{PID: pid, Start: field[22]},
		PPID:      int(field[4]),
		Group:     int(field[5]),
		Session:   int(field[6]),
		Behind:    field[7] != 0 && field[8] != field[5],
		Name:      string(line[open+1 : closing]),
		Stopped:   state == 'T',
		Defunct:   (state == 'Z' || state == 'X') && field[20] <= 1, // or only its first thread has ended
		Forked:    field[9]&forkedNoExec != 0,
		TTY:       ttyPath(field[7]),
		StartedAt: boots.clockAt(time.Duration(field[22]) * tick),
		CPU:       time.Duration(field[14]+field[15]) * tick,
		RSS:       int64(field[24]) * pageSize,
	}, nil
}

// ttyPath names a terminal device. See the kernel's devices.txt.
func ttyPath(device uint64) string {
	major, minor := int(device>>8&0xfff), int(device&0xff|device>>12&0xfff00)
	switch {
	case device == 0:
		return ""
	case major >= 136 && major <= 143:
		return "/dev/pts/" + strconv.Itoa((major-136)<<8+minor)
	case major == 4 && minor < 64:
		return "/dev/tty" + strconv.Itoa(minor)
	case major == 4:
		return "/dev/ttyS" + strconv.Itoa(minor-64)
	}
	return "/dev/char/" + strconv.Itoa(major) + ":" + strconv.Itoa(minor)
}

// parseArgs reads /proc/PID/cmdline. A process that renames itself pads it with zeros.
func parseArgs(cmdline []byte) []string {
	if cmdline = bytes.TrimRight(cmdline, "\x00"); len(cmdline) == 0 {
		return nil
	}
	return strings.Split(string(cmdline), "\x00")
}

// parseCgroup reads /proc/PID/cgroup, for the hierarchy that systemd keeps.
func parseCgroup(lines []byte) (group string) {
	for line := range strings.Lines(string(lines)) {
		if parts := strings.SplitN(strings.TrimSpace(line), ":", 3); len(parts) == 3 && (parts[1] == "name=systemd" || parts[1] == "" && group == "") {
			group = parts[2]
		}
	}
	return group
}

// addTimes reads /proc/stat, whose first line sums up the processors.
func (l *Load) addTimes(stat []byte) {
	for line := range bytes.Lines(stat) {
		if !bytes.HasPrefix(line, []byte("cpu")) {
			return
		}
		if line[3] != ' ' {
			l.Cores++
			continue
		}
		const idle, iowait, guest = 4, 5, 9 // a guest's time is in the user's too
		for i, field := range bytes.Fields(line) {
			if ticks, err := strconv.ParseInt(string(field), 10, 64); err == nil && i < guest {
				if l.Total += time.Duration(ticks) * tick; i != idle && i != iowait {
					l.Busy += time.Duration(ticks) * tick
				}
			}
		}
	}
}

// parseTally returns "TASKS LASTPID" from /proc/loadavg, or "" if it has none that could be true.
func parseTally(loadavg []byte) string {
	_, tally, _ := strings.Cut(strings.TrimSpace(string(loadavg)), "/")
	if strings.HasPrefix(tally, "0 ") || strings.HasSuffix(tally, " 0") {
		return ""
	}
	return tally
}

// addMemory reads /proc/meminfo.
func (l *Load) addMemory(meminfo []byte) {
	size := func(name string) int64 {
		_, rest, _ := bytes.Cut(meminfo, []byte(name))
		digits, _, _ := bytes.Cut(bytes.TrimLeft(rest, " "), []byte(" "))
		kilobytes, _ := strconv.ParseInt(string(digits), 10, 64)
		return kilobytes << 10
	}
	l.MemoryTotal = size("MemTotal:")
	l.MemoryUsed = l.MemoryTotal - size("MemAvailable:")
}

// listeners maps the inode of each listening socket to its port.
type listeners map[uint64]int

// addTable reads /proc/net/tcp or tcp6.
func (l listeners) addTable(table []byte) {
	const listening = "0A"
	for line := range strings.Lines(string(table)) {
		fields := strings.Fields(line)
		if len(fields) < 10 || fields[3] != listening {
			continue
		}
		_, hexPort, _ := strings.Cut(fields[1], ":")
		port, portErr := strconv.ParseUint(hexPort, 16, 16)
		inode, inodeErr := strconv.ParseUint(fields[9], 10, 64)
		if portErr == nil && inodeErr == nil {
			l[inode] = int(port)
		}
	}
}

var errDiagRefused = errors.New("the kernel refused a sock_diag request")

// addDiag reads one datagram of a sock_diag(7) dump, and reports whether it was the last.
func (l listeners) addDiag(datagram []byte) (done bool, err error) {
	const (
		header, portAt, inodeAt = 16, 16 + 4, 16 + 68
		typeError, typeDone     = 2, 3
	)
	for len(datagram) >= header {
		length := int(binary.NativeEndian.Uint32(datagram))
		kind := binary.NativeEndian.Uint16(datagram[4:])
		switch {
		case length < header+4 || length > len(datagram) || kind == typeError:
			return true, errDiagRefused
		case kind == typeDone && binary.NativeEndian.Uint32(datagram[header:]) != 0:
			return true, errDiagRefused
		case kind == typeDone:
			return true, nil
		case length >= inodeAt+4:
			l[uint64(binary.NativeEndian.Uint32(datagram[inodeAt:]))] = int(binary.BigEndian.Uint16(datagram[portAt:]))
		}
		datagram = datagram[min((length+3)&^3, len(datagram)):]
	}
	return false, nil
}
