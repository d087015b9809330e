package proc

import (
	"slices"
	"strconv"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// console stands in for both a session and a tty.
type console struct {
	host int // the pid of its conhost.exe; 0 if there is none, or that cannot be told
	// used means that the process reads or writes it. An agent's commands get a hidden console, and pipes.
	used bool
}

func (n *nt) withConsole(stat Stat) Stat {
	c, known := n.consoles[stat.ID]
	if !known {
		// A process joins its console only after it has started.
		if c = consoleOf(stat.PID); time.Since(stat.StartedAt) > youth {
			n.consoles[stat.ID] = c
		}
	}
	switch stat.Session = c.host; {
	case c.used && c.host != 0:
		stat.TTY = "console:" + strconv.Itoa(c.host)
	case c.used:
		stat.TTY = "console"
	}
	return stat
}

func consoleOf(pid int) console {
	// Without this bit, the answer is the pid of its creator.
	const attached = 1
	host, err := withProcess(pid, 0, func(process windows.Handle) (uint64, error) {
		return ask[uint64](process, windows.ProcessConsoleHostProcess)
	})
	if err == nil && host&attached == 0 {
		return console{}
	}
	c := console{host: int(host &^ 3)}
	c.used, err = withProcess(pid, windows.PROCESS_VM_READ|windows.PROCESS_DUP_HANDLE, func(process windows.Handle) (bool, error) {
		parameters, err := parametersOf(process)
		return slices.ContainsFunc(parameters.standard[:], func(handle uint64) bool { return borrow(process, handle, isConsole) }), err
	})
	if err != nil { // it runs as administrator, most likely in a terminal
		c.used = c.host != 0
	}
	return c
}

// isConsole does not go by GetFileType, to which NUL is the same.
func isConsole(file windows.Handle) bool {
	const fsDeviceInformation, deviceConsole = 4, 0x50
	var (
		status windows.IO_STATUS_BLOCK
		device struct{ kind, _ uint32 }
	)
	failure, _, _ := queryVolume.Call(uintptr(file), uintptr(unsafe.Pointer(&status)),
		uintptr(unsafe.Pointer(&device)), unsafe.Sizeof(device), fsDeviceInformation)
	return uint32(failure) == 0 && device.kind == deviceConsole
}
