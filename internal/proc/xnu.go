package proc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"path"
	"strconv"
	"strings"
	"time"
)

// This file decodes what macOS says. It has no build tag, so it is tested everywhere.
// Headers are named by their path in xnu. Layouts are the same on amd64 and arm64.

// struct kinfo_proc, in bsd/sys/sysctl.h. kernel_darwin.go has the compiler compare these with x/sys.
const (
	kinfoSize                          = 648
	kinfoStartAt, kinfoMicrosAt        = 0, 8
	kinfoFlagsAt                       = 32
	kinfoStateAt, kinfoPIDAt           = 36, 40
	kinfoNameAt, kinfoNameSize         = 243, 17
	kinfoUserAt                        = 420
	kinfoParentAt, kinfoGroupAt        = 560, 564
	kinfoTerminalAt, kinfoForegroundAt = 572, 576
	stateStopped, stateZombie          = 4, 5   // SSTOP and SZOMB, in bsd/sys/proc.h
	flagExec                           = 0x4000 // P_EXEC, there too
	noDevice                           = -1     // NODEV, in bsd/sys/param.h
)

// From bsd/sys/proc_info.h.
const (
	flavorDescriptors = 1 // PROC_PIDLISTFDS: a struct proc_fdinfo for each
	descriptorSize    = 8
	typeFile          = 1 // PROX_FDTYPE_VNODE
	typeSocket        = 2 // PROX_FDTYPE_SOCKET

	flavorTask                               = 4 // PROC_PIDTASKINFO: struct proc_taskinfo
	taskSize                                 = 96
	taskResidentAt, taskUserAt, taskSystemAt = 8, 16, 24

	flavorFolders             = 9 // PROC_PIDVNODEPATHINFO: struct proc_vnodepathinfo
	foldersSize, foldersCwdAt = 2352, 152

	flavorFile           = 2 // PROC_PIDFDVNODEPATHINFO: struct vnode_fdinfowithpath
	fileSize, filePathAt = 1200, 176

	flavorSocket                              = 3 // PROC_PIDFDSOCKETINFO: struct socket_fdinfo
	socketSize                                = 792
	socketKindAt, socketPortAt, socketStateAt = 256, 268, 344
	kindTCP, stateListening                   = 2, 1 // SOCKINFO_TCP, TSI_S_LISTEN

	pathSize = 1024 // MAXPATHLEN
)

// From osfmk/mach/host_info.h, machine.h and vm_statistics.h.
const (
	flavorTimes, timesSize = 3, 16 // HOST_CPU_LOAD_INFO: struct host_cpu_load_info
	stateIdle              = 2     // CPU_STATE_IDLE
	hostTick               = 10 * time.Millisecond

	flavorPages, pagesSize                                         = 4, 152 // HOST_VM_INFO64: struct vm_statistics64
	pagesWiredAt, pagesPurgeableAt, pagesCompressedAt, pagesAnonAt = 12, 88, 128, 140
)

var errLayout = errors.New("the kernel's answer is not laid out as flocktop expects")

// cStruct is the bytes of a C struct.
type cStruct []byte

func (s cStruct) int32(at int) int     { return int(int32(s.uint32(at))) }
func (s cStruct) uint32(at int) uint32 { return binary.LittleEndian.Uint32(s[at:]) }
func (s cStruct) uint64(at int) uint64 { return binary.LittleEndian.Uint64(s[at:]) }

func (s cStruct) text(at, size int) string {
	text, _, _ := bytes.Cut(s[at:at+size], []byte{0})
	return string(text)
}

// decodeKinfo reads all of a Stat but its session and its figures. Start is in whole
// seconds because that is all that ps tells, and stored ids must hold under either reader.
func decodeKinfo(k cStruct, terminal func(device int) string) Stat {
	seconds := k.uint64(kinfoStartAt)
	stat := Stat{
		ID:        ID{PID: k.int32(kinfoPIDAt), Start: seconds},
		PPID:      k.int32(kinfoParentAt),
		Group:     k.int32(kinfoGroupAt),
		Name:      k.text(kinfoNameAt, kinfoNameSize),
		Stopped:   k[kinfoStateAt] == stateStopped,
		Defunct:   k[kinfoStateAt] == stateZombie,
		Forked:    k.uint32(kinfoFlagsAt)&flagExec == 0,
		StartedAt: time.Unix(int64(seconds), int64(k.int32(kinfoMicrosAt))*int64(time.Microsecond)).UTC(),
	}
	if device := k.int32(kinfoTerminalAt); device != noDevice {
		stat.TTY, stat.Behind = terminal(device), k.int32(kinfoForegroundAt) != stat.Group
	}
	return stat
}

// timebase is struct mach_timebase_info: a tick lasts numer/denom nanoseconds.
type timebase struct{ numer, denom uint32 }

func decodeTask(task cStruct, base timebase) (cpu time.Duration, resident int64) {
	ticks := task.uint64(taskUserAt) + task.uint64(taskSystemAt)
	return time.Duration(ticks * uint64(base.numer) / uint64(base.denom)), int64(task.uint64(taskResidentAt))
}

// decodeListener returns the port of a TCP socket that listens, or 0.
func decodeListener(socket cStruct) int {
	if socket.int32(socketKindAt) != kindTCP || socket.int32(socketStateAt) != stateListening {
		return 0
	}
	return int(binary.BigEndian.Uint16(socket[socketPortAt:]))
}

// decodePagesUsed counts as Activity Monitor does: apps' memory, wired and compressed.
func decodePagesUsed(pages cStruct) int64 {
	count := func(at int) int64 { return int64(pages.uint32(at)) }
	return count(pagesAnonAt) - count(pagesPurgeableAt) + count(pagesWiredAt) + count(pagesCompressedAt)
}

// launch is what a process was started with.
type launch struct {
	path    string // as it was given to exec
	args    []string
	environ []byte // empty if the kernel left it out
}

// decodeLaunch reads kern.procargs2: argc, the path, zeros up to a multiple of
// 8, argv and the environment. See exec_extract_strings in bsd/kern/kern_exec.c.
func decodeLaunch(raw cStruct) (l launch, err error) {
	const countSize, alignment = 4, 8
	if len(raw) < countSize {
		return l, errLayout
	}
	file, rest, ended := bytes.Cut(raw[countSize:], []byte{0})
	if !ended {
		return l, errLayout
	}
	for at := len(file) + 1; at%alignment != 0 && len(rest) > 0 && rest[0] == 0; at++ {
		rest = rest[1:]
	}
	for count := raw.int32(0); len(l.args) < count && len(rest) > 0; {
		var arg []byte
		arg, rest, _ = bytes.Cut(rest, []byte{0})
		l.args = append(l.args, string(arg))
	}
	// A title that fills argv's place leaves fewer strings than argc counts, and then the last are the environment's.
	retitled := len(l.args) > 0 && path.Base(l.args[0]) != path.Base(string(file))
	for n := len(l.args); n > 0 && (l.args[n-1] == "" || retitled && n > 1 && isAssignment(l.args[n-1])); n-- {
		l.args = l.args[:n-1]
	}
	l.path, l.environ = string(file), bytes.TrimLeft(rest, "\x00")
	return l, nil
}

// isAssignment reports whether a word looks like NAME=value.
func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && name != "" && name[0] != '-' && !strings.Contains(name, " ")
}

// launchdCell tells launchd's jobs, which every app is one of, from the orphans that it has adopted.
// listing is that of `launchctl list`, whose columns are the pid or "-", the last status and the label.
func launchdCell(listing string, stat Stat) (Cell, error) {
	if !strings.HasPrefix(listing, "PID") {
		return Cell{}, errors.New("unexpected output of launchctl list")
	}
	// That has only its caller's domain, so over ssh it leaves out the desktop's. What a terminal started has left launchd's session.
	job := stat.PPID == 1 && stat.Session == 1 && stat.Group == stat.PID
	for line := range strings.Lines(listing) {
		job = job || strings.HasPrefix(line, strconv.Itoa(stat.PID)+"\t")
	}
	return Cell{Job: job}, nil
}
