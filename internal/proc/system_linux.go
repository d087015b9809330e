package proc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// linux reads /proc through one descriptor and one buffer.
type linux struct {
	root   int
	buffer []byte
	boots  boots
	domain func() Domain

	listing   listing
	listeners listeners
	ports     map[ID][]int // holds while the listeners stay the same
}

// Native returns this machine's system.
func Native() (System, error) {
	root, err := unix.Open("/proc", unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot read the process table: open /proc: %w", err)
	}
	l := &linux{root: root, buffer: make([]byte, 16<<10)}
	l.domain = sync.OnceValue(l.readDomain)
	if self, _ := l.link("self"); self != strconv.Itoa(os.Getpid()) {
		_ = unix.Close(root)
		return nil, errors.New("cannot read the process table: /proc is not mounted for this PID namespace")
	}
	return l, l.readClocks()
}

func (l *linux) readClocks() error {
	var uptime unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime); err != nil {
		return fmt.Errorf("cannot read the boot time: %w", err)
	}
	l.boots.note(time.Now(), time.Duration(uptime.Nano()))
	return nil
}

func (l *linux) Close() error { return unix.Close(l.root) }

// listing is the pids as they were last listed.
type listing struct {
	pids  []int
	tally string
	at    time.Time
}

// PIDs lists /proc only if a task has begun or ended since the last time, and now and then in case a fork was met halfway.
func (l *linux) PIDs(dst []int) ([]int, error) {
	const longest = 10 * time.Second
	if err := l.readClocks(); err != nil {
		return dst, err
	}
	if tally := l.tally(); tally == "" || tally != l.listing.tally || time.Since(l.listing.at) > longest {
		_, err := unix.Seek(l.root, 0, unix.SEEK_SET)
		if l.listing.tally = ""; err == nil {
			l.listing.pids, err = l.numbersIn(l.root, l.listing.pids[:0])
		}
		if err != nil {
			return dst, err
		}
		l.listing.tally, l.listing.at = tally, time.Now()
	}
	return append(dst, l.listing.pids...), nil
}

// tally is the kernel's count of tasks and the last pid that it gave out. It is "" where a container fakes those.
func (l *linux) tally() string {
	if !tallyIsTrue() {
		return ""
	}
	line, _ := l.read("loadavg")
	return parseTally(line)
}

var tallyIsTrue = sync.OnceValue(func() bool {
	var mount unix.Statfs_t
	return unix.Statfs("/proc/loadavg", &mount) == nil && mount.Type == unix.PROC_SUPER_MAGIC
})

func (l *linux) Stat(pid int) (Stat, error) {
	line, err := l.read(entry(pid, "stat"))
	if err != nil {
		return Stat{}, err
	}
	return parseStat(line, l.boots, int64(os.Getpagesize()))
}

// Resident reads statm for a small process. The kernel counts pages for each
// processor, and stat leaves out those that have not been added up yet.
func (l *linux) Resident(stat Stat) int64 {
	const small = 32 << 20
	if stat.RSS < small {
		statm, _ := l.read(entry(stat.PID, "statm"))
		if fields := bytes.Fields(statm); len(fields) > 1 {
			pages, _ := strconv.ParseInt(string(fields[1]), 10, 64)
			return pages * int64(os.Getpagesize())
		}
	}
	return stat.RSS
}

// Mine looks at the folder's owner, which stays the user's even when the
// process has made itself undumpable.
func (l *linux) Mine(pid int) bool {
	var stat unix.Stat_t
	return unix.Fstatat(l.root, strconv.Itoa(pid), &stat, 0) == nil && int(stat.Uid) == os.Geteuid()
}

func (l *linux) Args(pid int) ([]string, error) {
	cmdline, err := l.read(entry(pid, "cmdline"))
	return parseArgs(cmdline), err
}

func (l *linux) Environ(pid int) ([]byte, error) { return l.read(entry(pid, "environ")) }

func (l *linux) Cwd(pid int) (string, error) { return l.link(entry(pid, "cwd")) }

func (l *linux) Exe(pid int) (string, error) { return l.link(entry(pid, "exe")) }

func (l *linux) Files(pid int) ([]string, error) {
	targets, err := l.descriptors(pid)
	return slices.DeleteFunc(targets, func(target string) bool { return !strings.HasPrefix(target, "/") }), err
}

func (l *linux) Cell(pid int) (Cell, error) {
	namespace, err := l.link(entry(pid, "ns/pid"))
	if err != nil {
		return Cell{}, err
	}
	groups, _ := l.read(entry(pid, "cgroup")) // a kernel may have none
	return Cell{Group: parseCgroup(groups), Namespace: namespace}, nil
}

func (l *linux) Load() (load Load, err error) {
	stat, err := l.read("stat")
	if err != nil {
		return load, err
	}
	load.addTimes(stat)
	meminfo, err := l.read("meminfo")
	load.addMemory(meminfo)
	return load, err
}

func (l *linux) Domain() Domain { return l.domain() }

func (l *linux) readDomain() Domain {
	machine, _ := os.ReadFile("/etc/machine-id")
	namespace, _ := l.link("self/ns/pid")
	return Domain{Machine: string(bytes.TrimSpace(machine)), Namespace: namespace}
}

// descriptors returns what each of a process's descriptors points to.
func (l *linux) descriptors(pid int) ([]string, error) {
	folder, err := unix.Openat(l.root, entry(pid, "fd"), unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, classify(err)
	}
	defer func() { _ = unix.Close(folder) }()
	numbers, err := l.numbersIn(folder, nil)
	targets := make([]string, 0, len(numbers))
	for _, number := range numbers {
		if target, err := l.linkAt(folder, strconv.Itoa(number)); err == nil {
			targets = append(targets, target)
		}
	}
	return targets, classify(err)
}

// numbersIn appends the entries of a folder whose names are numbers.
func (l *linux) numbersIn(folder int, dst []int) ([]int, error) {
	const lengthAt, nameAt = 16, 19 // in struct linux_dirent64
	for {
		n, err := unix.Getdents(folder, l.buffer)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if n <= 0 {
			return dst, err
		}
		for entries := l.buffer[:n]; len(entries) > 0; entries = entries[binary.NativeEndian.Uint16(entries[lengthAt:]):] {
			number, name := 0, entries[nameAt:]
			for ; name[0] >= '0' && name[0] <= '9'; name = name[1:] {
				number = number*10 + int(name[0]-'0')
			}
			if name[0] == 0 {
				dst = append(dst, number)
			}
		}
	}
}

// read returns a file below /proc. It is valid until the next call.
func (l *linux) read(name string) ([]byte, error) {
	file, err := unix.Openat(l.root, name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, classify(err)
	}
	defer func() { _ = unix.Close(file) }()
	// These files fill as much of the buffer as they can, so a short read is the last.
	for data := l.buffer[:0]; ; data = slices.Grow(data, len(data)) {
		n, err := unix.Read(file, data[len(data):cap(data)])
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil {
			return nil, classify(err)
		}
		if data = data[:len(data)+n]; len(data) < cap(data) {
			return data, nil
		}
	}
}

func (l *linux) link(name string) (string, error) { return l.linkAt(l.root, name) }

func (l *linux) linkAt(folder int, name string) (string, error) {
	n, err := unix.Readlinkat(folder, name, l.buffer)
	if err != nil {
		return "", classify(err)
	}
	return string(bytes.TrimSuffix(l.buffer[:n], []byte(" (deleted)"))), nil
}

func entry(pid int, name string) string { return strconv.Itoa(pid) + "/" + name }

func classify(err error) error {
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ESRCH) {
		return ErrGone
	}
	return err
}
