//go:build linux || darwin

package proc

import (
	"errors"
	"os"
	"strings"
	"testing"
)

// broken is the native reader with one fault. It lists no process but this one.
type broken struct {
	System
	fault string
}

func (b broken) PIDs([]int) ([]int, error) {
	if b.fault == "pid" {
		return []int{1}, nil
	}
	return []int{os.Getpid()}, nil
}

func (b broken) Stat(pid int) (Stat, error) {
	stat, err := b.System.Stat(pid)
	switch b.fault {
	case "parent":
		stat.PPID++
	case "start time":
		stat.StartedAt = stat.StartedAt.AddDate(-30, 0, 0)
	case "state":
		stat.RSS = 0
	case "crashed":
		panic("out of range")
	}
	return stat, err
}

func (b broken) Mine(pid int) bool { return b.fault != "user" && b.System.Mine(pid) }

func (b broken) Args(pid int) ([]string, error) {
	args, err := b.System.Args(pid)
	switch b.fault {
	case "arguments":
		args = append(args, "KEY=secret")
	case "read flocktop's own arguments":
		return nil, errors.New("denied")
	}
	return args, err
}

func (b broken) Cwd(pid int) (string, error) {
	if b.fault == "folder" {
		return "/dev", nil
	}
	return b.System.Cwd(pid)
}

func (b broken) Files(pid int) ([]string, error) {
	if b.fault == "open files" {
		return []string{"/dev/null"}, nil
	}
	return b.System.Files(pid)
}

func (b broken) Ports(ids []ID) (map[ID][]int, error) {
	if b.fault == "port" {
		return map[ID][]int{ids[0]: {1}}, nil
	}
	return b.System.Ports(ids)
}

func TestTheNativeReaderPassesItsCheck(t *testing.T) {
	same(t, "here", Check(broken{System: ok(Native())}), nil)
	link, folder := t.TempDir()+"/link", t.TempDir()
	same(t, "link", os.Symlink(folder, link), nil)
	t.Chdir(link)
	same(t, "through a link", Check(broken{System: ok(Native())}), nil)
	same(t, "removal", os.Remove(folder), nil)
	same(t, "in a deleted folder", Check(broken{System: ok(Native())}), nil)
}

func TestEachFaultLeadsToPS(t *testing.T) {
	fallback := new(ps)
	for _, fault := range []string{
		"pid", "parent", "start time", "user", "state", "crashed", "arguments", "read flocktop's own arguments", "folder", "open files", "port",
	} {
		native := broken{ok(Native()), fault}
		choice := choose("", func() (System, error) { return native, nil }, func() (System, error) { return fallback, nil }, true)
		reader, err := choice.Reader()
		if reader != "ps" || err == nil || !strings.Contains(err.Error(), fault) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: reader %s, %v", fault, reader, err)
		}
		same(t, fault, []bool{ok(choice.Open()) == fallback, ok(choice.OpenUnchecked()) == native}, []bool{true, true})
	}
}

func TestTheVariableOverridesTheCheck(t *testing.T) {
	native, fallback := broken{fault: "pid"}, new(ps)
	for asked, want := range map[string]System{"ps": fallback, "native": native, "top": nil} {
		choice := choose(asked, func() (System, error) { return native, nil }, func() (System, error) { return fallback, nil }, true)
		if got, err := choice.Open(); got != want || (err != nil) != (want == nil) {
			t.Errorf("%s: %T, %v", asked, got, err)
		}
	}
}
