//go:build linux || darwin

package notify

import (
	"os/exec"
	"syscall"
	"testing"
)

// A suspended process cannot let go of a lock. Here a child of the test stands for the holder.
func TestASuspendedHolderLosesTheLock(t *testing.T) {
	child := exec.CommandContext(t.Context(), "sleep", "600")
	if err := child.Start(); err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { _ = child.Wait() })
	state := t.TempDir()
	watcher, standIn := &lock{folder: folderIn(state)}, &lock{folder: folderIn(state)}
	defer watcher.release()
	defer standIn.release()
	takes := func(l *lock, as Holder, want bool) {
		t.Helper()
		if got, err := l.take(as); got != want || err != nil {
			t.Fatalf("%+v took the lock: %v, %v", as, got, err)
		}
	}
	takes(watcher, Holder{PID: child.Process.Pid, Command: "watch"}, true)
	takes(standIn, Holder{StandIn: true}, false)

	if err := child.Process.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	if _, err := syscall.Wait4(child.Process.Pid, nil, syscall.WUNTRACED, nil); err != nil {
		t.Fatal(err)
	}
	if Running(state) {
		t.Error("a hook would start no watcher")
	}
	takes(standIn, Holder{StandIn: true}, true)
	if watcher.held() || !standIn.held() {
		t.Error("the first holder would go on sending when it is continued")
	}
}
