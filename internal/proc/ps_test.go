//go:build linux || darwin

package proc

import (
	"errors"
	"os/exec"
	"syscall"
	"testing"
)

// This asks ps about its own child and no other process. An end-to-end story covers the rest.
func TestPSSignalsOnlyWhatItConfirms(t *testing.T) {
	reader := ok(throughPS()).(*ps)
	defer reader.Close()
	if _, err := exec.LookPath(reader.ps); err != nil {
		t.Skip("ps is missing. Install it, for example with: apt-get install procps")
	}
	child := exec.CommandContext(t.Context(), "sleep", "600")
	same(t, "start", child.Start(), nil)
	id := ok(ok(Native()).Stat(child.Process.Pid)).ID // both readers must agree on it

	same(t, "an earlier process", reader.Signal(ID{id.PID, id.Start - 1}, Kill), ErrGone)
	program := reader.ps
	for _, reader.ps = range []string{"/no/such/ps", "true", "false", "echo"} {
		if err := reader.Signal(id, Kill); err == nil || errors.Is(err, ErrGone) {
			t.Errorf("with %s for ps: %v", reader.ps, err)
		}
	}
	reader.ps = program
	same(t, "this process", reader.Signal(id, Terminate), nil)
	_ = child.Wait()
	same(t, "what it died of", child.ProcessState.Sys().(syscall.WaitStatus).Signal(), syscall.SIGTERM)
	same(t, "after its end", reader.Signal(id, Kill), ErrGone)
}
