package proc

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"time"
)

// kernel is the calls of macOS that the reader makes. Those with a buffer return how many bytes they wrote.
type kernel interface {
	listPIDs(buffer []byte) int
	pidInfo(pid, flavor int, buffer []byte) int
	descriptorInfo(pid, descriptor, flavor int, buffer []byte) int
	pidPath(pid int, buffer []byte) int
	hostInfo(flavor int, buffer []byte) int
	// kinfo is kern.proc.pid, which is empty for a pid that no process has.
	kinfo(pid int) ([]byte, error)
	procargs(pid int) ([]byte, error)
	session(pid int) int
	// device returns the number of a device file, or noDevice.
	device(path string) int
	kill(pid int, signal Signal) error
	// jobs is the output of `launchctl list`.
	jobs() (string, error)
}

// macos is the reader for macOS. It has no build tag, so it is tested everywhere, on a made-up kernel.
type macos struct {
	kernel
	user     int
	base     timebase
	pageSize int64
	load     Load // the sums so far

	buffer    []byte
	times     [timesSize / 4]uint32 // as last read
	terminals map[int]string
	listing   string // of launchd's jobs, until the next call of PIDs
}

// macosDomain is the one space of pids that a Mac has.
const macosDomain = "darwin"

// MacOS reports whether these are the pids of a Mac.
func (d Domain) MacOS() bool { return d.Namespace == macosDomain }

func (*macos) Domain() Domain { return Domain{Namespace: macosDomain} }

func (m *macos) PIDs(dst []int) ([]int, error) {
	m.listing = ""
	pids := m.list(m.listPIDs)
	if len(pids) == 0 {
		return dst, errors.New("proc_listpids failed")
	}
	for at := 0; at+4 <= len(pids); at += 4 {
		if pid := pids.int32(at); pid > 0 { // 0 is the kernel
			dst = append(dst, pid)
		}
	}
	return dst, nil
}

// list makes a call again with more room, for as long as it may have run out of that.
func (m *macos) list(call func(buffer []byte) int) cStruct {
	const first = 16 << 10
	for size := max(len(m.buffer), first); ; size *= 2 {
		if len(m.buffer) < size {
			m.buffer = make([]byte, size)
		}
		if n := call(m.buffer); n < size {
			return m.buffer[:max(n, 0)]
		}
	}
}

func (m *macos) entry(pid int) (cStruct, error) {
	switch raw, err := m.kinfo(pid); {
	case err != nil:
		return nil, err
	case len(raw) == 0:
		return nil, ErrGone
	case len(raw) != kinfoSize || cStruct(raw).int32(kinfoPIDAt) != pid:
		return nil, errLayout
	default:
		return raw, nil
	}
}

// refusal tells why a call about a process failed.
func (m *macos) refusal(pid int, what string) error {
	if entry, err := m.entry(pid); errors.Is(err, ErrGone) || err == nil && entry[kinfoStateAt] == stateZombie {
		return ErrGone
	}
	return fmt.Errorf("macOS does not tell the %s of pid %d", what, pid)
}

func (m *macos) Stat(pid int) (Stat, error) {
	entry, err := m.entry(pid)
	if err != nil {
		return Stat{}, err
	}
	stat := decodeKinfo(entry, m.terminal)
	stat.Session = m.session(pid)
	if entry.int32(kinfoUserAt) == m.user { // only root is told of another's
		if task := make(cStruct, taskSize); m.pidInfo(pid, flavorTask, task) == taskSize {
			stat.CPU, stat.RSS = decodeTask(task, m.base)
		}
	}
	return stat, nil
}

// terminal names a device. The major number of pseudo-terminals is chosen at
// boot (bsd/kern/tty_ptmx.c), so the name is guessed from the minor and checked.
func (m *macos) terminal(device int) string {
	if name := m.terminals[device]; name != "" {
		return name
	}
	major, minor := device>>24&0xff, device&0xffffff // bsd/sys/types.h
	for _, name := range []string{fmt.Sprintf("/dev/ttys%03d", minor), "/dev/console"} {
		if m.device(name) == device {
			m.terminals[device] = name
			return name
		}
	}
	return fmt.Sprintf("/dev/char/%d:%d", major, minor)
}

func (*macos) Resident(stat Stat) int64 { return stat.RSS }

func (m *macos) Mine(pid int) bool {
	entry, err := m.entry(pid)
	return err == nil && entry.int32(kinfoUserAt) == m.user
}

func (m *macos) launch(pid int) (launch, error) {
	raw, err := m.procargs(pid)
	if err != nil {
		return launch{}, m.refusal(pid, "arguments")
	}
	return decodeLaunch(raw)
}

func (m *macos) Args(pid int) ([]string, error) {
	l, err := m.launch(pid)
	clear(l.environ)
	return l.args, err
}

// Environ takes an empty answer for a hidden one: for a program that System Integrity
// Protection covers, sysctl_procargsx in bsd/kern/kern_sysctl.c leaves it out without an error.
func (m *macos) Environ(pid int) ([]byte, error) {
	l, err := m.launch(pid)
	if err == nil && len(l.environ) == 0 {
		err = ErrHidden
	}
	return l.environ, err
}

func (m *macos) Cwd(pid int) (string, error) {
	folders := make(cStruct, foldersSize)
	if m.pidInfo(pid, flavorFolders, folders) != foldersSize {
		return "", m.refusal(pid, "folder")
	}
	return folders.text(foldersCwdAt, pathSize), nil
}

func (m *macos) Exe(pid int) (string, error) {
	const size = 4 * pathSize // PROC_PIDPATHINFO_MAXSIZE
	if file := make(cStruct, size); m.pidPath(pid, file) > 0 {
		return file.text(0, size), nil
	}
	// An executable that an update has deleted has no path any more.
	l, _ := m.launch(pid)
	if clear(l.environ); path.IsAbs(l.path) {
		return l.path, nil
	}
	return "", m.refusal(pid, "executable")
}

// descriptors calls use with the struct of each of a process's descriptors of one type.
func (m *macos) descriptors(pid, ofType, flavor, size int, use func(cStruct)) error {
	all := m.list(func(buffer []byte) int { return m.pidInfo(pid, flavorDescriptors, buffer) })
	if len(all) == 0 {
		return m.refusal(pid, "open files")
	}
	info := make(cStruct, size)
	for at := 0; at+descriptorSize <= len(all); at += descriptorSize {
		// One that fails was closed meanwhile.
		if all.int32(at+4) == ofType && m.descriptorInfo(pid, all.int32(at), flavor, info) == size {
			use(info)
		}
	}
	return nil
}

func (m *macos) Files(pid int) (paths []string, err error) {
	err = m.descriptors(pid, typeFile, flavorFile, fileSize, func(file cStruct) {
		if name := file.text(filePathAt, pathSize); path.IsAbs(name) {
			paths = append(paths, name)
		}
	})
	return paths, err
}

func (m *macos) Ports(ids []ID) (map[ID][]int, error) {
	all := map[ID][]int{}
	for _, id := range ids {
		ports := []int{}
		err := m.descriptors(id.PID, typeSocket, flavorSocket, socketSize, func(socket cStruct) {
			if port := decodeListener(socket); port != 0 {
				ports = append(ports, port)
			}
		})
		if slices.Sort(ports); err == nil {
			all[id] = slices.Compact(ports)
		}
	}
	return all, nil
}

func (m *macos) Cell(pid int) (Cell, error) {
	stat, err := m.Stat(pid)
	if err == nil && m.listing == "" {
		m.listing, err = m.jobs()
	}
	if err != nil {
		return Cell{}, err
	}
	return launchdCell(m.listing, stat)
}

func (m *macos) Load() (Load, error) {
	times, pages := make(cStruct, timesSize), make(cStruct, pagesSize)
	if m.hostInfo(flavorTimes, times) != timesSize || m.hostInfo(flavorPages, pages) != pagesSize {
		return Load{}, errors.New("host_statistics64 failed")
	}
	for state, before := range m.times {
		m.times[state] = times.uint32(4 * state)
		spent := time.Duration(m.times[state]-before) * hostTick // the counters wrap within weeks
		if m.load.Total += spent; state != stateIdle {
			m.load.Busy += spent
		}
	}
	m.load.MemoryUsed = decodePagesUsed(pages) * m.pageSize
	return m.load, nil
}

// Signal checks the start time just before, as macOS has no handle on a process.
func (m *macos) Signal(id ID, signal Signal) error {
	entry, err := m.entry(id.PID)
	if err != nil {
		return err
	}
	if entry.uint64(kinfoStartAt) != id.Start {
		return ErrGone
	}
	return m.kill(id.PID, signal)
}
