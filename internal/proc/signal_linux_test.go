package proc

import (
	"errors"
	"os/exec"
	"syscall"
	"testing"
)

func TestASignalGoesOnlyToTheVeryProcess(t *testing.T) {
	child := exec.CommandContext(t.Context(), "sleep", "600")
	if err := child.Start(); err != nil {
		t.Skip(err)
	}
	system, err := Native()
	if err != nil {
		t.Fatal(err)
	}
	stat, err := system.Stat(child.Process.Pid)
	if err != nil {
		t.Fatal(err)
	}
	if err := system.Signal(ID{stat.PID, stat.Start - 1}, Kill); !errors.Is(err, ErrGone) {
		t.Errorf("a signal to an earlier process with this pid gave %v", err)
	}
	if err := system.Signal(stat.ID, Terminate); err != nil {
		t.Fatal(err)
	}
	_ = child.Wait()
	if got := child.ProcessState.Sys().(syscall.WaitStatus).Signal(); got != syscall.SIGTERM {
		t.Errorf("it died of %v, want the second signal", got)
	}
	if err := system.Signal(stat.ID, Kill); !errors.Is(err, ErrGone) {
		t.Errorf("a signal after its end gave %v", err)
	}
}
