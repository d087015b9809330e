package proc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

func TestOffsetsAgreeWithXSys(t *testing.T) {
	var (
		entry  windows.SYSTEM_PROCESS_INFORMATION
		peb    windows.PEB
		block  windows.RTL_USER_PROCESS_PARAMETERS
		basic  windows.PROCESS_BASIC_INFORMATION
		ours   basics
		layout = ntLayoutFor(true)
	)
	for i, pair := range [][2]uintptr{
		{ntThreadsAt, unsafe.Offsetof(entry.NumberOfThreads)}, {ntCreatedAt, unsafe.Offsetof(entry.CreateTime)},
		{ntUserAt, unsafe.Offsetof(entry.UserTime)}, {ntKernelAt, unsafe.Offsetof(entry.KernelTime)},
		{ntImageAt, unsafe.Offsetof(entry.ImageName)}, {ntPIDAt, unsafe.Offsetof(entry.UniqueProcessID)},
		{ntParentAt, unsafe.Offsetof(entry.InheritedFromUniqueProcessID)}, {ntWorkingSetAt, unsafe.Offsetof(entry.WorkingSetSize)},
		{ntEntrySize, unsafe.Sizeof(entry)}, {uintptr(layout.inPEB), unsafe.Offsetof(peb.ProcessParameters)},
		{uintptr(layout.standard), unsafe.Offsetof(block.StandardInput)}, {uintptr(layout.folder), unsafe.Offsetof(block.CurrentDirectory)},
		{uintptr(layout.commandLine), unsafe.Offsetof(block.CommandLine)}, {uintptr(layout.environment), unsafe.Offsetof(block.Environment)},
		{uintptr(layout.environmentSize), unsafe.Offsetof(block.EnvironmentSize)}, {unsafe.Sizeof(ours), unsafe.Sizeof(basic)},
		{unsafe.Offsetof(ours.peb), unsafe.Offsetof(basic.PebBaseAddress)}, {unsafe.Offsetof(ours.parent), unsafe.Offsetof(basic.InheritedFromUniqueProcessId)},
	} {
		if pair[0] != pair[1] {
			t.Errorf("pair %d: ours is %#x, and theirs %#x", i, pair[0], pair[1])
		}
	}
}

func TestCommandLinesSplitAsTheSystemDoes(t *testing.T) {
	for line, ours := range commandLines {
		if theirs, err := windows.DecomposeCommandLine(line); err != nil || !slices.Equal(ours, theirs) {
			t.Errorf("%s: the system gives %q, %v", line, theirs, err)
		}
	}
}

// serve is the child: it holds a port and two files until its input closes.
func serve(t *testing.T) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	written, errWrite := os.Create("held.lock")
	read, errRead := os.Open(os.Args[0])
	if err := errors.Join(err, errWrite, errRead); err != nil {
		t.Fatal(err)
	}
	// Wine knows whose a socket is only once that process has read one of its options, after it began to listen.
	if conn, err := listener.SyscallConn(); err == nil {
		_ = conn.Control(func(socket uintptr) {
			_, _ = windows.GetsockoptInt(windows.Handle(socket), windows.SOL_SOCKET, windows.SO_KEEPALIVE)
		})
	}
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	_, _ = io.Copy(io.Discard, os.Stdin)
	_ = errors.Join(listener.Close(), written.Close(), read.Close())
}

func TestAChildIsReadAndEnded(t *testing.T) {
	if os.Getenv("PROC_TEST_CHILD") != "" {
		serve(t)
		return
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	self, err := os.Executable()
	must(err)
	folder, err := filepath.EvalSymlinks(t.TempDir())
	must(err)
	child := exec.CommandContext(t.Context(), self, "-test.run=^"+t.Name()+"$", `two "words"\`, "", "日本")
	child.Dir, child.Env = folder, append(os.Environ(), "proc_test_child=é")
	_, err = child.StdinPipe()
	must(err)
	out, err := child.StdoutPipe()
	must(err)
	must(child.Start())
	t.Cleanup(func() { _ = child.Wait() })
	var port int
	_, err = fmt.Fscanln(bufio.NewReader(out), &port)
	must(err)

	system, err := Native()
	must(err)
	pid := child.Process.Pid
	stat, err := system.Stat(pid)
	if err != nil || stat.PID != pid || stat.PPID != os.Getpid() || stat.Name != Program(self) || stat.TTY != "" || stat.RSS < 1<<20 ||
		time.Since(stat.StartedAt).Abs() > time.Hour || !system.Mine(pid) {
		t.Errorf("stat: %+v, %v", stat, err)
	}
	_, err = system.PIDs(nil)
	must(err)
	if listed, err := system.(lister).listed(pid); err != nil || listed.ID != stat.ID || listed.PPID != stat.PPID || listed.Name != stat.Name {
		t.Errorf("the table has %+v, %v", listed, err)
	}
	if args, err := system.Args(pid); !slices.Equal(args, child.Args) {
		t.Errorf("arguments: %q, %v", args, err)
	}
	if environ, err := system.Environ(pid); !bytes.Contains(environ, []byte("PROC_TEST_CHILD=é\x00")) {
		t.Errorf("the variable is missing: %v", err)
	}
	if cwd, err := system.Cwd(pid); cwd != folder {
		t.Errorf("folder: %s, %v", cwd, err)
	}
	if exe, err := system.Exe(pid); !strings.EqualFold(filepath.Base(exe), filepath.Base(self)) || !filepath.IsAbs(exe) {
		t.Errorf("executable: %s, %v", exe, err)
	}
	if open, err := system.Files(pid); !slices.Equal(open, []string{filepath.Join(folder, "held.lock")}) {
		t.Errorf("files: %q, %v", open, err)
	}
	if ports, err := system.Ports([]ID{stat.ID}); !slices.Equal(ports[stat.ID], []int{port}) {
		t.Errorf("ports: %v, %v; want %d", ports, err, port)
	}
	if load, err := system.Load(); err != nil || load.Cores < 1 || load.Busy <= 0 || load.Busy > load.Total || load.MemoryUsed <= 0 || load.MemoryUsed > load.MemoryTotal {
		t.Errorf("load: %+v, %v", load, err)
	}

	for _, other := range []ID{{pid, stat.Start - 1}, {pid + 1, stat.Start}} {
		if err := system.Signal(other, Kill); !errors.Is(err, ErrGone) {
			t.Errorf("a signal to %v: %v", other, err)
		}
	}
	must(system.Signal(stat.ID, Continue))
	_, err = system.Stat(pid)
	must(err)
	// Our handle keeps the pid in use after the exit.
	handle, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	must(err)
	defer func() { _ = windows.CloseHandle(handle) }()
	exits := system.(ExitNotifier).Exits([]int{pid, os.Getpid()})
	must(system.Signal(stat.ID, Terminate))
	<-exits
	must(system.(io.Closer).Close())
	if _, err := system.Stat(pid); !errors.Is(err, ErrGone) || !errors.Is(system.Signal(stat.ID, Kill), ErrGone) {
		t.Errorf("after its exit: %v", err)
	}
}
