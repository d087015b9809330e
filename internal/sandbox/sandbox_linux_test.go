package sandbox_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/sandbox"
)

const patience = 20 * time.Second

func needSandbox(t *testing.T) {
	t.Helper()
	if err := sandbox.Available(); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
}

// again returns a command that runs the calling test in a sandbox.
func again(t *testing.T, opts sandbox.Options) *exec.Cmd {
	t.Helper()
	needSandbox(t)
	return sandbox.Command(t.Context(), opts, "-test.run=^"+t.Name()+"$")
}

func passInside(t *testing.T, opts sandbox.Options) {
	t.Helper()
	if out, err := again(t, opts).CombinedOutput(); err != nil {
		t.Fatalf("inside: %v\n%s", err, out)
	}
}

func TestItIsAnEmptyMachine(t *testing.T) {
	if !sandbox.Inside() {
		t.Setenv("SECRET", "outside")
		passInside(t, sandbox.Options{Env: []string{"GIVEN=yes"}})
		return
	}
	if pids, _ := filepath.Glob("/proc/[0-9]*"); len(pids) != 2 {
		t.Errorf("processes = %v, want process 1 and this one", pids)
	}
	if os.Getenv("SECRET") != "" || os.Getenv("GIVEN") != "yes" {
		t.Errorf("environment = %q", os.Environ())
	}
	if files, err := os.ReadDir(os.Getenv("HOME")); err != nil || len(files) != 0 {
		t.Errorf("home holds %v, %v", files, err)
	}
	if me, err := user.Current(); err != nil || me.Uid == "0" || me.HomeDir != sandbox.Home {
		t.Errorf("user = %+v, %v", me, err)
	}
	if status, _ := os.ReadFile("/proc/self/status"); !strings.Contains(string(status), "CapEff:\t0000000000000000") {
		t.Errorf("capabilities remain:\n%s", status)
	}
	if all, err := net.Interfaces(); err != nil || all[0].Flags&net.FlagUp == 0 || all[0].Flags&net.FlagLoopback == 0 {
		t.Errorf("interfaces = %v, %v; want loopback, up", all, err)
	}
}

func TestOnlySharedFilesCrossTmp(t *testing.T) {
	if sandbox.Inside() {
		dir := os.Getenv("DIR")
		if _, err := os.Stat(dir + "/shared"); err != nil {
			t.Error(err)
		}
		if _, err := os.Stat(dir + "/private"); err == nil {
			t.Error("a file that was not shared is visible")
		}
		writeFile(t, dir+"/litter")
		return
	}
	dir, err := os.MkdirTemp("/tmp", "sandbox-test")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	writeFile(t, dir+"/shared")
	writeFile(t, dir+"/private")
	passInside(t, sandbox.Options{Share: []string{dir + "/shared"}, Env: []string{"DIR=" + dir}})
	if _, err := os.Stat(dir + "/litter"); err == nil {
		t.Error("a file written inside is left outside")
	}
}

func writeFile(t *testing.T, path string) {
	t.Helper()
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestOrphansAreReaped(t *testing.T) {
	if !sandbox.Inside() {
		passInside(t, sandbox.Options{})
		return
	}
	pid, err := sandbox.Exec(t.Context(), "/bin/sh", "-c", "sleep 0.1 & printf $!").Output()
	if err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat("/proc/" + string(pid)); err != nil {
			return
		}
	}
	t.Errorf("process %s is still there", pid)
}

func TestTheExitCodeIsThePrograms(t *testing.T) {
	if sandbox.Inside() {
		os.Exit(7)
	}
	var exit *exec.ExitError
	if err := again(t, sandbox.Options{}).Run(); !errors.As(err, &exit) || exit.ExitCode() != 7 {
		t.Errorf("got %v, want exit status 7", err)
	}
}

// The test runs three times over: as itself, as the parent that is killed, and in that parent's sandbox.
func TestItDiesWithItsParent(t *testing.T) {
	switch {
	case sandbox.Inside():
		fmt.Println("running")
		time.Sleep(2 * patience)
		return
	case os.Getenv("ROLE") == "parent":
		t.Fatal(sandbox.Run(t.Context(), sandbox.Options{}, os.Args[1:]...))
	}
	needSandbox(t)
	output, input, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env, parent.Stdout = append(os.Environ(), "ROLE=parent"), input
	if err := errors.Join(parent.Start(), input.Close(), output.SetDeadline(time.Now().Add(patience))); err != nil {
		t.Fatal(err)
	}
	if line, err := bufio.NewReader(output).ReadString('\n'); line != "running\n" {
		t.Fatalf("read %q, %v", line, err)
	}
	if err := parent.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = parent.Wait() // it reports the kill
	if _, err := io.ReadAll(output); err != nil {
		t.Errorf("something in the sandbox still holds the pipe: %v", err)
	}
}

func TestExecRefusesOutside(t *testing.T) {
	if err := sandbox.Exec(t.Context(), "true").Run(); !errors.Is(err, sandbox.ErrOutside) {
		t.Errorf("got %v, want ErrOutside", err)
	}
}
