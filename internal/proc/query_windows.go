package proc

import (
	"errors"
	"math"
	"unsafe"

	"golang.org/x/sys/windows"
)

// withProcess opens a process with some rights besides the least, for as long as use runs.
func withProcess[T any](pid int, rights uint32, use func(windows.Handle) (T, error)) (none T, err error) {
	// Windows ignores a pid's last two bits, and would open its neighbour.
	if pid <= 0 || pid > math.MaxUint32 || pid%4 != 0 {
		return none, ErrGone
	}
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|rights, false, uint32(pid))
	if errors.Is(err, windows.ERROR_INVALID_PARAMETER) {
		return none, ErrGone
	}
	if err != nil {
		return none, err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	return use(process)
}

// ask returns a fact of a fixed size. T holds no pointers, as the addresses in it are another process's.
func ask[T any](process windows.Handle, class int32) (fact T, err error) {
	err = windows.NtQueryInformationProcess(process, class, unsafe.Pointer(&fact), uint32(unsafe.Sizeof(fact)), nil)
	return fact, err
}

// basics is PROCESS_BASIC_INFORMATION.
type basics struct{ _, peb, _, _, pid, parent uint64 }

func basicsOf(process windows.Handle) (basics, error) {
	return ask[basics](process, windows.ProcessBasicInformation)
}

// fill repeats a call until the buffer is large enough. The result is valid until the next fill.
func (n *nt) fill(call func(buffer unsafe.Pointer, size uint32, needed *uint32) error) ([]byte, error) {
	const least, most = 64 << 10, 256 << 20
	for size := max(len(n.buffer), least); ; {
		if size > len(n.buffer) {
			n.buffer = make([]byte, size)
		}
		var needed uint32
		err := call(unsafe.Pointer(&n.buffer[0]), uint32(size), &needed)
		small := errors.Is(err, windows.STATUS_INFO_LENGTH_MISMATCH) || errors.Is(err, windows.ERROR_INSUFFICIENT_BUFFER)
		if size = max(size, int(needed)) * 5 / 4; !small || size > most {
			return n.buffer, err
		}
	}
}

func (n *nt) querySystem(class int32) ([]byte, error) {
	return n.fill(func(buffer unsafe.Pointer, size uint32, needed *uint32) error {
		return windows.NtQuerySystemInformation(class, buffer, size, needed)
	})
}

func (n *nt) queryProcess(process windows.Handle, class int32) ([]byte, error) {
	return n.fill(func(buffer unsafe.Pointer, size uint32, needed *uint32) error {
		return windows.NtQueryInformationProcess(process, class, buffer, size, needed)
	})
}

func addressOf(data []byte) uint64 { return uint64(uintptr(unsafe.Pointer(&data[0]))) }
