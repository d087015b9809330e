package proc

import (
	"encoding/binary"
	"errors"
	"strings"
	"time"
	"unicode/utf16"
)

// This file decodes what 64-bit Windows returns. It has no build tag, so that its tests run everywhere.

var errNTLayout = errors.New("the system's answer is not laid out as expected")

// ntTick is the unit of a FILETIME.
const ntTick = 100 * time.Nanosecond

// Offsets in SYSTEM_PROCESS_INFORMATION.
const (
	ntThreadsAt    = 4
	ntCreatedAt    = 32
	ntUserAt       = 40
	ntKernelAt     = 48
	ntImageAt      = 56
	ntPIDAt        = 80
	ntParentAt     = 88
	ntWorkingSetAt = 144
	ntEntrySize    = 256
)

func nt32(data []byte, at int) uint64 { return uint64(binary.LittleEndian.Uint32(data[at:])) }

func nt64(data []byte, at int) uint64 { return binary.LittleEndian.Uint64(data[at:]) }

// parseNTProcesses adds a chain of SYSTEM_PROCESS_INFORMATION to a map. The names
// lie in the same buffer, and are pointed to by their addresses: base is the buffer's.
func parseNTProcesses(data []byte, base uint64, into map[int]Stat) error {
	for entry := data; len(entry) >= ntEntrySize; {
		name, ok := ntSpanAt(entry, ntImageAt, 8).within(data, base)
		if !ok {
			break
		}
		// One without threads has exited, and stays only because someone has a handle to it.
		if pid := int(nt32(entry, ntPIDAt)); pid != 0 && nt32(entry, ntThreadsAt) > 0 {
			into[pid] = ntStat(ID{pid, nt64(entry, ntCreatedAt)}, int(nt32(entry, ntParentAt)), ntText(name),
				nt64(entry, ntUserAt)+nt64(entry, ntKernelAt), nt64(entry, ntWorkingSetAt))
		}
		next := nt32(entry, 0)
		if next == 0 {
			return nil
		}
		entry = entry[min(next, uint64(len(entry))):]
	}
	return errNTLayout
}

// ntStat names a process as the other systems would: "node" for NODE.EXE.
//
//nolint:gosec // no count of ticks or bytes nears 2^63
func ntStat(id ID, parent int, image string, ticks, workingSet uint64) Stat {
	const secondsTo1970, perSecond = 11644473600, uint64(time.Second / ntTick)
	return Stat{
		ID: id, PPID: parent, FixedParent: true, Name: Program(image), CPU: time.Duration(ticks) * ntTick, RSS: int64(workingSet),
		StartedAt: time.Unix(int64(id.Start/perSecond)-secondsTo1970, int64(id.Start%perSecond)*int64(ntTick)).UTC(),
	}
}

// ntSpan is some bytes in a process's memory.
type ntSpan struct{ address, size uint64 }

// ntSpanAt reads a UNICODE_STRING.
func ntSpanAt(data []byte, at, word int) ntSpan {
	return ntSpan{ntWord(data, at+word, word), uint64(binary.LittleEndian.Uint16(data[at:]))}
}

func ntWord(data []byte, at, word int) uint64 {
	if word == 4 {
		return nt32(data, at)
	}
	return nt64(data, at)
}

func (s ntSpan) within(data []byte, base uint64) ([]byte, bool) {
	if s.size == 0 {
		return nil, true
	}
	at := s.address - base
	if at > uint64(len(data)) || s.size > uint64(len(data))-at {
		return nil, false
	}
	return data[at : at+s.size], true
}

func ntText(data []byte) string { return string(utf16.Decode(ntUnits(data))) }

func ntUnits(data []byte) []uint16 {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	return units
}

// ntLayout has the offsets in RTL_USER_PROCESS_PARAMETERS, and that of the pointer to them in the PEB.
type ntLayout struct {
	word, inPEB                                                 int
	standard, folder, commandLine, environment, environmentSize int
}

// ntLayoutFor returns the layout of a 64-bit or a 32-bit process.
func ntLayoutFor(wide bool) ntLayout {
	if wide {
		return ntLayout{8, 0x20, 0x20, 0x38, 0x70, 0x80, 0x3f0}
	}
	return ntLayout{4, 0x10, 0x18, 0x24, 0x40, 0x48, 0x290}
}

func (l ntLayout) size() int { return l.environmentSize + l.word }

// ntParameters says where a process keeps what it was started with.
type ntParameters struct {
	standard                         [3]uint64 // its handles for input, output and errors
	folder, commandLine, environment ntSpan
}

// parse takes size bytes.
func (l ntLayout) parse(data []byte) ntParameters {
	p := ntParameters{
		folder: ntSpanAt(data, l.folder, l.word), commandLine: ntSpanAt(data, l.commandLine, l.word),
		environment: ntSpan{ntWord(data, l.environment, l.word), ntWord(data, l.environmentSize, l.word)},
	}
	for i := range p.standard {
		p.standard[i] = ntWord(data, l.standard+i*l.word, l.word)
	}
	return p
}

// ntPath returns a path as a program would print it: without \\?\ in front, or a backslash after a folder.
func ntPath(path string) string {
	if share, ok := strings.CutPrefix(path, `\\?\UNC\`); ok {
		path = `\\` + share
	}
	if path = strings.TrimPrefix(path, `\\?\`); len(path) > len(`C:\`) {
		return strings.TrimSuffix(path, `\`)
	}
	return path
}

// parseNTListeners adds a table from GetExtendedTcpTable to the ports of each pid.
func parseNTListeners(table []byte, ipv6 bool, into map[int][]int) error {
	size, portAt, pidAt := 24, 8, 20 // MIB_TCPROW_OWNER_PID
	if ipv6 {
		size, portAt, pidAt = 56, 20, 52
	}
	return ntRows(table, 4, size, func(row []byte) {
		pid := int(nt32(row, pidAt))
		into[pid] = append(into[pid], int(binary.BigEndian.Uint16(row[portAt:])))
	})
}

// ntHandle is an entry in a process's table of handles.
type ntHandle struct{ value, access, kind uint64 }

// parseNTHandles decodes PROCESS_HANDLE_SNAPSHOT_INFORMATION.
func parseNTHandles(table []byte) (handles []ntHandle, err error) {
	err = ntRows(table, 16, 40, func(row []byte) {
		handles = append(handles, ntHandle{nt64(row, 0), nt32(row, 24), nt32(row, 28)})
	})
	return handles, err
}

// parseNTSystemHandles picks one process's handles from SYSTEM_HANDLE_INFORMATION_EX.
func parseNTSystemHandles(table []byte, pid int) (handles []ntHandle, err error) {
	err = ntRows(table, 16, 40, func(row []byte) {
		if int(nt32(row, 8)) == pid {
			handles = append(handles, ntHandle{nt64(row, 16), nt32(row, 24), uint64(binary.LittleEndian.Uint16(row[30:]))})
		}
	})
	return handles, err
}

// ntRows walks a table whose header begins with the count of its rows.
func ntRows(table []byte, header, size int, each func(row []byte)) error {
	if len(table) < header || int(nt32(table, 0)) > (len(table)-header)/size {
		return errNTLayout
	}
	for i := range int(nt32(table, 0)) {
		each(table[header+i*size:][:size])
	}
	return nil
}
