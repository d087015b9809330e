package proc

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// The calls that x/sys lacks. Each is looked up on first use.
var (
	kernel32             = windows.NewLazySystemDLL("kernel32.dll")
	getSystemTimes       = kernel32.NewProc("GetSystemTimes")
	globalMemoryStatus   = kernel32.NewProc("GlobalMemoryStatusEx")
	getProcessMemoryInfo = kernel32.NewProc("K32GetProcessMemoryInfo")
	getExtendedTCPTable  = windows.NewLazySystemDLL("iphlpapi.dll").NewProc("GetExtendedTcpTable")
	queryVolume          = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtQueryVolumeInformationFile")
)

// nt reads the table in one call, and a process's details through a handle to it.
type nt struct {
	buffer   []byte
	table    map[int]Stat // as of the last PIDs
	consoles map[ID]console
	user     *windows.SID
	fileKind func() (uint64, error)
	naming   map[int]*atomic.Bool // the processes whose files are still being named
	waiters
}

// Native returns this machine's system.
func Native() (System, error) {
	if unsafe.Sizeof(uintptr(0)) != 8 {
		return nil, errors.New("a 32-bit flocktop cannot read the process table: install the 64-bit one")
	}
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, fmt.Errorf("cannot tell who you are: %w", err)
	}
	n := &nt{table: map[int]Stat{}, consoles: map[ID]console{}, user: user.User.Sid, naming: map[int]*atomic.Bool{}}
	n.fileKind = sync.OnceValues(n.findFileKind)
	return n, nil
}

func (n *nt) PIDs(dst []int) ([]int, error) {
	table, err := n.list()
	if err != nil {
		return dst, err
	}
	n.table = table
	maps.DeleteFunc(n.consoles, func(id ID, _ console) bool { return table[id.PID].ID != id })
	return slices.AppendSeq(dst, maps.Keys(table)), nil
}

func (n *nt) list() (map[int]Stat, error) {
	data, err := n.querySystem(windows.SystemProcessInformation)
	if err != nil {
		return nil, err
	}
	table := make(map[int]Stat, len(n.table))
	return table, parseNTProcesses(data, addressOf(data), table)
}

func (n *nt) listed(pid int) (Stat, error) { return n.pick(n.table, pid) }

func (n *nt) pick(table map[int]Stat, pid int) (Stat, error) {
	stat, ok := table[pid]
	if !ok {
		return Stat{}, ErrGone
	}
	return n.withConsole(stat), nil
}

// Stat asks the process itself. Only for one that refuses is the whole table read.
func (n *nt) Stat(pid int) (Stat, error) {
	stat, err := withProcess(pid, windows.SYNCHRONIZE, statOf)
	if err == nil {
		return n.withConsole(stat), nil
	}
	if errors.Is(err, ErrGone) {
		return Stat{}, err
	}
	table, err := n.list()
	if err != nil {
		return Stat{}, err
	}
	return n.pick(table, pid)
}

// statOf needs the right to wait on the handle.
func statOf(process windows.Handle) (Stat, error) {
	if hasExited(process) {
		return Stat{}, ErrGone
	}
	var created, exited, kernel, user windows.Filetime
	if err := windows.GetProcessTimes(process, &created, &exited, &kernel, &user); err != nil {
		return Stat{}, err
	}
	basic, err := basicsOf(process)
	if err != nil {
		return Stat{}, err
	}
	exe, err := exeOf(process)
	if err != nil {
		return Stat{}, err
	}
	var memory struct { // PROCESS_MEMORY_COUNTERS
		size, faults     uint32
		peak, workingSet uint64
		_                [6]uint64
	}
	_, _, _ = getProcessMemoryInfo.Call(uintptr(process), uintptr(unsafe.Pointer(&memory)), unsafe.Sizeof(memory))
	return ntStat(ID{int(basic.pid), ticksOf(created)}, int(basic.parent), exe, ticksOf(kernel)+ticksOf(user), memory.workingSet), nil
}

func hasExited(process windows.Handle) bool {
	event, err := windows.WaitForSingleObject(process, 0)
	return err == nil && event == windows.WAIT_OBJECT_0
}

func ticksOf(t windows.Filetime) uint64 { return uint64(t.HighDateTime)<<32 | uint64(t.LowDateTime) }

func (*nt) Resident(stat Stat) int64 { return stat.RSS }

func (n *nt) Mine(pid int) bool {
	mine, _ := withProcess(pid, 0, func(process windows.Handle) (bool, error) {
		var token windows.Token
		if err := windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token); err != nil {
			return false, err
		}
		defer func() { _ = token.Close() }()
		owner, err := token.GetTokenUser()
		return err == nil && owner.User.Sid.Equals(n.user), err
	})
	return mine
}

func (*nt) Exe(pid int) (string, error) { return withProcess(pid, 0, exeOf) }

func exeOf(process windows.Handle) (string, error) {
	for _, size := range [...]uint32{windows.MAX_PATH, windows.MAX_LONG_PATH} {
		path := make([]uint16, size)
		if err := windows.QueryFullProcessImageName(process, 0, &path[0], &size); !errors.Is(err, windows.ERROR_INSUFFICIENT_BUFFER) {
			return ntPath(windows.UTF16ToString(path)), err
		}
	}
	return "", windows.ERROR_INSUFFICIENT_BUFFER
}

// Cell is empty: a service's processes are another user's, or have it as their parent.
func (*nt) Cell(int) (Cell, error) { return Cell{}, nil }

func (*nt) Domain() Domain { return Domain{} }

func (*nt) Load() (Load, error) {
	var idle, kernel, user uint64 // the kernel's time includes the idle
	if ok, _, err := getSystemTimes.Call(uintptr(unsafe.Pointer(&idle)), uintptr(unsafe.Pointer(&kernel)), uintptr(unsafe.Pointer(&user))); ok == 0 {
		return Load{}, err
	}
	var memory struct { // MEMORYSTATUSEX
		size, percent    uint32
		total, available int64
		_                [5]uint64
	}
	memory.size = uint32(unsafe.Sizeof(memory))
	if ok, _, err := globalMemoryStatus.Call(uintptr(unsafe.Pointer(&memory))); ok == 0 {
		return Load{}, err
	}
	return Load{
		Busy: time.Duration(kernel+user-idle) * ntTick, Total: time.Duration(kernel+user) * ntTick,
		Cores:      int(windows.GetActiveProcessorCount(windows.ALL_PROCESSOR_GROUPS)),
		MemoryUsed: memory.total - memory.available, MemoryTotal: memory.total,
	}, nil
}

func (n *nt) Ports(ids []ID) (map[ID][]int, error) {
	const ownersOfListeners = 3 // TCP_TABLE_OWNER_PID_LISTENER
	ports, byPID := map[ID][]int{}, map[int][]int{}
	if len(ids) == 0 {
		return ports, nil
	}
	for _, family := range [...]uintptr{windows.AF_INET, windows.AF_INET6} {
		table, err := n.fill(func(buffer unsafe.Pointer, size uint32, needed *uint32) error {
			*needed = size
			if code, _, _ := getExtendedTCPTable.Call(uintptr(buffer), uintptr(unsafe.Pointer(needed)), 0, family, ownersOfListeners, 0); code != 0 {
				return windows.Errno(code)
			}
			return nil
		})
		if err == nil {
			err = parseNTListeners(table, family == windows.AF_INET6, byPID)
		}
		if err != nil && family == windows.AF_INET { // IPv6 may be turned off
			return nil, err
		}
	}
	for _, id := range ids {
		ports[id] = append([]int{}, slices.Compact(slices.Sorted(slices.Values(byPID[id.PID])))...)
	}
	return ports, nil
}

// Signal ends a process at once for Terminate too. Windows has no such request for one
// process: a Ctrl-C would reach all that share its console. A pid is not used again
// while a handle is open, so the process that is checked is the one that is ended.
func (*nt) Signal(id ID, signal Signal) error {
	_, err := withProcess(id.PID, windows.PROCESS_TERMINATE|windows.SYNCHRONIZE, func(process windows.Handle) (struct{}, error) {
		var created, exited, kernel, user windows.Filetime
		err := windows.GetProcessTimes(process, &created, &exited, &kernel, &user)
		switch {
		case err != nil:
		case ticksOf(created) != id.Start || hasExited(process):
			err = ErrGone
		case signal == Terminate || signal == Kill:
			if err = windows.TerminateProcess(process, 1); err != nil && hasExited(process) {
				err = ErrGone
			}
		case signal != Continue:
			err = windows.ERROR_INVALID_PARAMETER
		}
		return struct{}{}, err
	})
	return err
}
