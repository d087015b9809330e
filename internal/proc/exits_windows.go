package proc

import (
	"sync"

	"golang.org/x/sys/windows"
)

// waiters has a goroutine asleep in the kernel for each process whose exit is awaited.
type waiters struct {
	exits   chan struct{}
	closing windows.Handle // an event that wakes them all
	awaited sync.Map       // their pids
	asleep  sync.WaitGroup
}

// Exits implements ExitNotifier. If the system refuses, the next poll finds the exit.
func (w *waiters) Exits(pids []int) <-chan struct{} {
	if w.exits == nil {
		var err error
		if w.closing, err = windows.CreateEvent(nil, 1, 0, nil); err != nil {
			return nil
		}
		w.exits = make(chan struct{}, 1)
	}
	for _, pid := range pids {
		if _, known := w.awaited.LoadOrStore(pid, true); !known {
			w.asleep.Go(func() { w.await(pid) })
		}
	}
	return w.exits
}

func (w *waiters) await(pid int) {
	event, err := withProcess(pid, windows.SYNCHRONIZE, func(process windows.Handle) (uint32, error) {
		return windows.WaitForMultipleObjects([]windows.Handle{process, w.closing}, false, windows.INFINITE)
	})
	if w.awaited.Delete(pid); err == nil && event == windows.WAIT_OBJECT_0 {
		select {
		case w.exits <- struct{}{}:
		default:
		}
	}
}

func (w *waiters) Close() error {
	if w.exits == nil {
		return nil
	}
	if err := windows.SetEvent(w.closing); err != nil {
		return err
	}
	w.asleep.Wait()
	w.exits = nil
	return windows.CloseHandle(w.closing)
}
