package proc

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"testing"
	"time"
)

// fakeKernel answers by the numbers in xnu's headers.
type fakeKernel struct {
	processes map[int]*fakeProcess
	ticks     [4]uint32
	listing   string
	sent      []string
}

type fakeProcess struct {
	cKinfoProc
	sid         int
	task        cTaskInfo
	procargs    []byte
	cwd, exe    string
	descriptors [][]byte
}

const (
	testUser  = 501
	testStart = 1788635387
	ttys007   = 16<<24 | 7
)

func newMac() (*macos, *fakeKernel) {
	k := &fakeKernel{processes: map[int]*fakeProcess{}, listing: "PID\tStatus\tLabel\n"}
	return &macos{kernel: k, user: testUser, base: timebase{125, 3}, pageSize: 16 << 10, terminals: map[int]string{}}, k
}

func (k *fakeKernel) add(pid int, name string) *fakeProcess {
	p := &fakeProcess{sid: pid}
	p.pid, p.ppid, p.pgid, p.stat, p.tdev, p.ucred.uid = int32(pid), 1, int32(pid), 2, -1, testUser
	p.starttime, p.flag = cTimeval{testStart, 871000}, 0x4004 // P_EXEC and P_LP64
	copy(p.comm[:16], name)
	k.processes[pid] = p
	return p
}

// readable returns a process if libproc would tell of it.
func (k *fakeKernel) readable(pid int) *fakeProcess {
	if p := k.processes[pid]; p != nil && p.ucred.uid == testUser && p.stat != 5 {
		return p
	}
	return nil
}

// whole fails, as the kernel does, if the struct does not fit.
func whole(buffer, answer []byte) int {
	if len(buffer) < len(answer) {
		return 0
	}
	return copy(buffer, answer)
}

func (k *fakeKernel) listPIDs(buffer []byte) int {
	var all []byte
	for pid := range k.processes {
		all = append(all, bytesOf(int32(pid))...)
	}
	return copy(buffer, all)
}

func (k *fakeKernel) pidInfo(pid, flavor int, buffer []byte) int {
	switch p := k.readable(pid); {
	case p == nil:
	case flavor == 1:
		var all []byte
		for fd, info := range p.descriptors {
			kind := map[int]int32{len(bytesOf(cFileWithPath{})): 1, len(bytesOf(cSocketFDInfo{})): 2, 0: 6}[len(info)]
			all = append(all, bytesOf(cFDInfo{int32(fd), kind})...)
		}
		return copy(buffer, all)
	case flavor == 4:
		return whole(buffer, bytesOf(p.task))
	case flavor == 9:
		return whole(buffer, bytesOf(cVnodePathInfo{cPath(p.cwd), cPath("/root")}))
	}
	return 0
}

func (k *fakeKernel) descriptorInfo(pid, descriptor, flavor int, buffer []byte) int {
	info := k.readable(pid).descriptors[descriptor]
	if isFile := len(info) == len(bytesOf(cFileWithPath{})); flavor != map[bool]int{true: 2, false: 3}[isFile] {
		return 0
	}
	return whole(buffer, info)
}

func (k *fakeKernel) pidPath(pid int, buffer []byte) int { return copy(buffer, k.processes[pid].exe) }

func (k *fakeKernel) hostInfo(flavor int, buffer []byte) int {
	pages := cVMStatistics{
		free: 1, active: 2, inactive: 3, wire: 400, purgeable: 30, speculative: 5, compressor: 2000, throttled: 6, external: 7, anonymous: 10030,
	}
	return whole(buffer, map[int][]byte{3: bytesOf(k.ticks), 4: bytesOf(pages)}[flavor])
}

func (k *fakeKernel) kinfo(pid int) ([]byte, error) {
	if p := k.processes[pid]; p != nil {
		return bytesOf(p.cKinfoProc), nil
	}
	return nil, nil
}

func (k *fakeKernel) procargs(pid int) ([]byte, error) {
	if p := k.readable(pid); p != nil {
		return append([]byte{}, p.procargs...), nil
	}
	return nil, errors.New("invalid argument")
}

func (k *fakeKernel) session(pid int) int   { return k.processes[pid].sid }
func (k *fakeKernel) jobs() (string, error) { return k.listing, nil }

func (*fakeKernel) device(path string) int {
	if path == "/dev/ttys007" {
		return ttys007
	}
	return -1
}

func (k *fakeKernel) kill(pid int, signal Signal) error {
	k.sent = append(k.sent, fmt.Sprint(pid, " ", signal))
	return nil
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func ok[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestMacOSStat(t *testing.T) {
	m, k := newMac()
	p := k.add(700, "a name that is cut short")
	p.ppid, p.pgid, p.sid, p.tdev, p.tpgid = 650, 690, 640, ttys007, 690
	p.task = cTaskInfo{virtual: 1 << 38, resident: 5 << 30, user: 48e6, system: 24e6}
	want := Stat{
		ID: ID{700, testStart}, PPID: 650, Group: 690, Session: 640, Name: "a name that is c", TTY: "/dev/ttys007",
		StartedAt: time.UnixMilli(testStart*1000 + 871).UTC(), CPU: 3 * time.Second, RSS: 5 << 30,
	}
	same(t, "in front", ok(m.Stat(700)), want)

	p.stat, p.tpgid = 4, 650
	want.Stopped, want.Behind = true, true
	same(t, "suspended", ok(m.Stat(700)), want)

	p.flag, want.Forked = 0x4, true
	same(t, "only forked", ok(m.Stat(700)), want)

	p.tdev = 4<<24 | 7
	same(t, "another device with that minor", ok(m.Stat(700)).TTY, "/dev/char/4:7")

	p.stat, p.tdev = 5, -1
	want.Stopped, want.Behind, want.Defunct, want.TTY, want.CPU, want.RSS = false, false, true, "", 0, 0
	same(t, "defunct", ok(m.Stat(700)), want)

	k.add(88, "WindowServer").ucred.uid = 88
	same(t, "mine", []bool{m.Mine(700), m.Mine(88), m.Mine(5)}, []bool{true, false, false})
	for pid, gone := range map[int]bool{700: true, 88: false, 5: true} {
		_, noFolder := m.Cwd(pid)
		_, noFiles := m.Files(pid)
		_, noArgs := m.Args(pid)
		for _, err := range []error{noFolder, noFiles, noArgs} {
			if err == nil || errors.Is(err, ErrGone) != gone {
				t.Errorf("pid %d: %v", pid, err)
			}
		}
	}
}

func TestMacOSListsMoreThanFitsAtFirst(t *testing.T) {
	m, k := newMac()
	for pid := range 9000 {
		k.add(pid, "x")
	}
	same(t, "processes, less the kernel", len(ok(m.PIDs(nil))), 8999)
}

func TestMacOSFilesAndPorts(t *testing.T) {
	m, k := newMac()
	p := k.add(700, "node")
	p.cwd, p.exe, p.procargs = "/private/tmp/café", "/opt/homebrew/Cellar/node/bin/node", cProcargs(1, "/opt/homebrew/bin/node", "node\x00")
	file := func(path string) []byte { return bytesOf(cFileWithPath{cVnodePath: cPath(path)}) }
	const udp, tcp, listening, established = 1, 2, 1, 4
	p.descriptors = append(make([][]byte, 5000), // pipes
		file("/a/longer/path.lock"), file(""), file("/b"),
		cSocket(tcp, listening, 5173), cSocket(tcp, listening, 5173), cSocket(tcp, listening, 443),
		cSocket(tcp, established, 50000), cSocket(udp, listening, 53))
	k.add(701, "sleep").descriptors = [][]byte{nil}
	k.add(88, "sshd").ucred.uid = 0
	same(t, "folder", ok(m.Cwd(700)), p.cwd)
	same(t, "files", ok(m.Files(700)), []string{"/a/longer/path.lock", "/b"})
	same(t, "ports", ok(m.Ports([]ID{{PID: 700}, {PID: 701}, {PID: 88}})), map[ID][]int{{PID: 700}: {443, 5173}, {PID: 701}: {}})
	same(t, "executable", ok(m.Exe(700)), p.exe)
	p.exe = ""
	same(t, "executable that was deleted", ok(m.Exe(700)), "/opt/homebrew/bin/node")
}

func TestMacOSArgumentsAndEnvironment(t *testing.T) {
	const env = "KEY=secret\x00MARK=1\x00\x00\x00ptr_munge=\x00"
	for name, tc := range map[string]struct {
		raw    []byte
		args   []string
		hidden bool
	}{
		"plain":                       {cProcargs(4, "/opt/bin/make", "make\x00\x00a b\x00CC=cc\x00"+env), []string{"make", "", "a b", "CC=cc"}, false},
		"a path that needs no zeros":  {cProcargs(1, "/opt/xy", "xy\x00"+env), []string{"xy"}, false},
		"an empty first argument":     {cProcargs(2, "/opt/x", "\x00a\x00"+env), []string{"", "a"}, false},
		"a short title":               {cProcargs(3, "/opt/node", "pi\x00\x00\x00\x00\x00\x00\x00"+env), []string{"pi"}, false},
		"a title that fills the room": {cProcargs(2, "/opt/node", "npm exec vite\x00"+env), []string{"npm exec vite"}, false},
		"a program of the system's":   {cProcargs(2, "/bin/sleep", "/bin/sleep\x00600\x00"), []string{"/bin/sleep", "600"}, true},
	} {
		m, k := newMac()
		k.add(700, "x").procargs = tc.raw
		table := NewTable(m, []string{"MARK"})
		same(t, name, table.Scan(time.Now(), true), nil)
		p := table.Get(700)
		same(t, name, p.Args(), tc.args)
		same(t, name, []bool{p.Hidden(), p.HasEnviron(), p.Marker("MARK") == "1"}, []bool{tc.hidden, !tc.hidden, !tc.hidden})
	}
}

func FuzzDecodeLaunch(f *testing.F) {
	f.Add(cProcargs(2, "/bin/sleep", "sleep\x00600\x00A=b\x00"))
	f.Add(cProcargs(math.MaxInt32, "/x", "x"))
	f.Add([]byte{1, 0, 0, 0, 'x'})
	f.Add([]byte{1})
	f.Fuzz(func(t *testing.T, raw []byte) {
		if l, err := decodeLaunch(raw); err == nil && len(l.args) > max(cStruct(raw).int32(0), 0) {
			t.Errorf("more arguments than argc: %q", l.args)
		}
	})
}

func TestMacOSLoadOutlastsItsCounters(t *testing.T) {
	m, k := newMac()
	k.ticks = [4]uint32{1000, 500, math.MaxUint32 - 99, 0}
	before := ok(m.Load())
	k.ticks = [4]uint32{1100, 550, 700, 50}
	after := ok(m.Load())
	same(t, "busy, total", []time.Duration{after.Busy - before.Busy, after.Total - before.Total}, []time.Duration{2 * time.Second, 10 * time.Second})
	same(t, "memory", after.MemoryUsed, 12400*16<<10)
}

func TestMacOSTellsLaunchdsJobsFromOrphans(t *testing.T) {
	m, k := newMac()
	k.listing += "-\t0\tcom.apple.quicklook\n700\t0\tsh.brew.redis\n"
	k.add(700, "redis-server")
	k.add(70, "node")
	k.add(701, "Preview").sid = 1
	server := k.add(702, "node") // of an agent in an app
	server.sid, server.pgid = 1, 701
	for pid, job := range map[int]bool{700: true, 70: false, 701: true, 702: false} {
		same(t, fmt.Sprint(pid), ok(m.Cell(pid)).Job, job)
	}
	k.listing = "Could not connect"
	ok(m.PIDs(nil))
	if _, err := m.Cell(70); err == nil {
		t.Error("without launchd's list, a process passed for an orphan")
	}
}

func TestMacOSSignalsOnlyTheVeryProcess(t *testing.T) {
	m, k := newMac()
	k.add(700, "node")
	same(t, "an earlier one", m.Signal(ID{700, testStart - 1}, Kill), ErrGone)
	same(t, "none", m.Signal(ID{701, testStart}, Kill), ErrGone)
	same(t, "this one", m.Signal(ID{700, testStart}, Terminate), nil)
	same(t, "sent", k.sent, []string{"700 TERM"})
}
