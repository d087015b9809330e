package proc

import (
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// These compile only if the offsets in xnu.go are those that x/sys took from the system's headers.
var (
	sample unix.KinfoProc

	_ [kinfoSize]byte         = [unix.SizeofKinfoProc]byte{}
	_ [kinfoStartAt]byte      = [unsafe.Offsetof(sample.Proc.P_starttime)]byte{}
	_ [kinfoMicrosAt]byte     = [unsafe.Offsetof(sample.Proc.P_starttime.Usec)]byte{}
	_ [kinfoFlagsAt]byte      = [unsafe.Offsetof(sample.Proc.P_flag)]byte{}
	_ [kinfoStateAt]byte      = [unsafe.Offsetof(sample.Proc.P_stat)]byte{}
	_ [kinfoPIDAt]byte        = [unsafe.Offsetof(sample.Proc.P_pid)]byte{}
	_ [kinfoNameAt]byte       = [unsafe.Offsetof(sample.Proc.P_comm)]byte{}
	_ [kinfoNameSize]byte     = [len(sample.Proc.P_comm)]byte{}
	_ [kinfoUserAt]byte       = [eproc + unsafe.Offsetof(sample.Eproc.Ucred) + unsafe.Offsetof(sample.Eproc.Ucred.Uid)]byte{}
	_ [kinfoParentAt]byte     = [eproc + unsafe.Offsetof(sample.Eproc.Ppid)]byte{}
	_ [kinfoGroupAt]byte      = [eproc + unsafe.Offsetof(sample.Eproc.Pgid)]byte{}
	_ [kinfoTerminalAt]byte   = [eproc + unsafe.Offsetof(sample.Eproc.Tdev)]byte{}
	_ [kinfoForegroundAt]byte = [eproc + unsafe.Offsetof(sample.Eproc.Tpgid)]byte{}
)

const eproc = unsafe.Offsetof(sample.Eproc)

// libSystem has the functions of libproc.h and mach/mach_host.h, which x/sys lacks.
type libSystem struct {
	listpids, pidinfo, pidfdinfo, pidpath, statistics uintptr

	host uintptr // our port to it
	base timebase
}

var bind = sync.OnceValues(func() (*libSystem, error) {
	library, err := purego.Dlopen("/usr/lib/libSystem.B.dylib", purego.RTLD_LAZY|purego.RTLD_LOCAL)
	if err != nil {
		return nil, err
	}
	l := new(libSystem)
	var hostSelf, timebaseInfo uintptr
	for name, function := range map[string]*uintptr{
		"proc_listpids": &l.listpids, "proc_pidinfo": &l.pidinfo, "proc_pidfdinfo": &l.pidfdinfo, "proc_pidpath": &l.pidpath,
		"host_statistics64": &l.statistics, "mach_host_self": &hostSelf, "mach_timebase_info": &timebaseInfo,
	} {
		if *function, err = purego.Dlsym(library, name); err != nil {
			return nil, err
		}
	}
	l.host = uintptr(uint32(cInt(purego.SyscallN(hostSelf))))
	if status := cInt(purego.SyscallN(timebaseInfo, uintptr(unsafe.Pointer(&l.base)))); status != 0 || l.base.denom == 0 {
		return nil, fmt.Errorf("mach_timebase_info failed with %d", status)
	}
	return l, nil
})

// Native returns this machine's system.
func Native() (System, error) {
	l, err := bind()
	if err != nil {
		return nil, fmt.Errorf("cannot read the process table: %w", err)
	}
	m := &macos{kernel: l, user: unix.Geteuid(), base: l.base, pageSize: int64(unix.Getpagesize()), terminals: map[int]string{}}
	// Rosetta tells a program the units of an Intel Mac, while the kernel counts in its own.
	if translated, _ := unix.SysctlUint32("sysctl.proc_translated"); translated == 1 {
		m.base, m.pageSize = timebase{125, 3}, 16<<10
	}
	memory, _ := unix.SysctlUint64("hw.memsize")
	m.load = Load{Cores: runtime.NumCPU(), MemoryTotal: int64(memory)}
	return &noticing{macos: m}, nil
}

// cInt takes the int that a C function returned. The rest of its register is undefined.
func cInt(result, _, _ uintptr) int { return int(int32(result)) }

func (l *libSystem) listPIDs(buffer []byte) int {
	const all = 1 // PROC_ALL_PIDS
	return cInt(purego.SyscallN(l.listpids, all, 0, uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer))))
}

func (l *libSystem) pidInfo(pid, flavor int, buffer []byte) int {
	return cInt(purego.SyscallN(l.pidinfo, uintptr(pid), uintptr(flavor), 0, uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer))))
}

func (l *libSystem) descriptorInfo(pid, descriptor, flavor int, buffer []byte) int {
	return cInt(purego.SyscallN(l.pidfdinfo, uintptr(pid), uintptr(descriptor), uintptr(flavor), uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer))))
}

func (l *libSystem) pidPath(pid int, buffer []byte) int {
	return cInt(purego.SyscallN(l.pidpath, uintptr(pid), uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer))))
}

// hostInfo needs one function, as host_statistics64 hands the flavors that it lacks to host_statistics (osfmk/kern/host.c).
func (l *libSystem) hostInfo(flavor int, buffer []byte) int {
	const word = 4
	count := uint32(len(buffer) / word)
	if cInt(purego.SyscallN(l.statistics, l.host, uintptr(flavor), uintptr(unsafe.Pointer(&buffer[0])), uintptr(unsafe.Pointer(&count)))) != 0 {
		return 0
	}
	return int(count) * word
}

func (*libSystem) kinfo(pid int) ([]byte, error)     { return unix.SysctlRaw("kern.proc.pid", pid) }
func (*libSystem) procargs(pid int) ([]byte, error)  { return unix.SysctlRaw("kern.procargs2", pid) }
func (*libSystem) session(pid int) int               { return sessionOf(pid) }
func (*libSystem) kill(pid int, signal Signal) error { return kill(pid, signal) }
func (*libSystem) jobs() (string, error)             { return launchdJobs() }

func (*libSystem) device(path string) int {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return noDevice
	}
	return int(stat.Rdev)
}

func launchdJobs() (string, error) {
	listing, _, err := run(nil, "/bin/launchctl", "list")
	return string(listing), err
}
