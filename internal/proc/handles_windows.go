package proc

import (
	"errors"
	"maps"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/sys/windows"
)

var errNamingStuck = errors.New("one of its files does not tell its name")

// Files returns only those that are open for writing, as locks, transcripts and databases are.
// A handle for reading may be waiting for a folder to change, and a question would queue behind that.
func (n *nt) Files(pid int) ([]string, error) {
	const patience = 2 * time.Second
	maps.DeleteFunc(n.naming, func(_ int, done *atomic.Bool) bool { return done.Load() })
	if n.naming[pid] != nil {
		return nil, errNamingStuck
	}
	kind, err := n.fileKind()
	if err != nil {
		return nil, err
	}
	handles, err := n.handlesOf(pid)
	if err != nil {
		return nil, err
	}
	var paths []string
	done, finished := new(atomic.Bool), make(chan error, 1)
	go func() {
		var err error
		paths, err = withProcess(pid, windows.PROCESS_DUP_HANDLE, func(process windows.Handle) ([]string, error) {
			return writtenFiles(process, handles, kind), nil
		})
		done.Store(true)
		finished <- err
	}()
	select {
	case err := <-finished:
		return paths, err
	case <-time.After(patience):
		n.naming[pid] = done
		return nil, errNamingStuck
	}
}

func writtenFiles(process windows.Handle, handles []ntHandle, fileKind uint64) (paths []string) {
	name := make([]uint16, windows.MAX_LONG_PATH)
	for _, h := range handles {
		if h.kind != fileKind || h.access&(windows.FILE_WRITE_DATA|windows.FILE_APPEND_DATA) == 0 {
			continue
		}
		if path := borrow(process, h.value, func(file windows.Handle) string { return pathOf(file, name) }); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

func pathOf(file windows.Handle, name []uint16) string {
	if kind, _ := windows.GetFileType(file); kind != windows.FILE_TYPE_DISK { // a pipe's name could take for ever
		return ""
	}
	size, err := windows.GetFinalPathNameByHandle(file, &name[0], uint32(len(name)), 0)
	if err != nil || int(size) >= len(name) {
		return ""
	}
	return ntPath(windows.UTF16ToString(name[:size]))
}

// borrow lends use a copy of another process's handle, with no right to read or write.
func borrow[T any](process windows.Handle, handle uint64, use func(windows.Handle) T) (none T) {
	var ours windows.Handle
	if windows.DuplicateHandle(process, windows.Handle(handle), windows.CurrentProcess(), &ours, 0, false, 0) != nil {
		return none
	}
	defer func() { _ = windows.CloseHandle(ours) }()
	return use(ours)
}

func (n *nt) handlesOf(pid int) ([]ntHandle, error) {
	return withProcess(pid, windows.PROCESS_QUERY_INFORMATION, func(process windows.Handle) ([]ntHandle, error) {
		table, err := n.queryProcess(process, windows.ProcessHandleInformation)
		if err == nil {
			return parseNTHandles(table)
		}
		if !errors.Is(err, windows.STATUS_INVALID_INFO_CLASS) && !errors.Is(err, windows.STATUS_NOT_IMPLEMENTED) {
			return nil, err
		}
		// Wine has only the list of all processes' handles.
		if table, err = n.querySystem(windows.SystemExtendedHandleInformation); err != nil {
			return nil, err
		}
		return parseNTSystemHandles(table, pid)
	})
}

// findFileKind returns the number that stands for a file in the tables of handles. It differs between versions.
func (n *nt) findFileKind() (uint64, error) {
	file, err := os.Open(os.DevNull)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	handles, err := n.handlesOf(os.Getpid())
	if err != nil {
		return 0, err
	}
	for _, h := range handles {
		if h.value == uint64(file.Fd()) {
			return h.kind, nil
		}
	}
	return 0, errNTLayout
}
