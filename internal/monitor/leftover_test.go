package monitor_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

// run adds a process with a session and a group of its own. Words such as NAME=value go in its environment.
func (m *machine) run(pid, parent int, command string) *proctest.Process {
	words, env := strings.Fields(command), map[string]string{}
	for ; strings.Contains(words[0], "="); words = words[1:] {
		name, value, _ := strings.Cut(words[0], "=")
		env[name] = value
	}
	p := m.start(pid, parent, "/work/api", words...)
	p.Env, p.Session, p.Group = env, pid, pid
	return p
}

// whose says what has become of each process: "100 left", "100 unsure", "100 of 10".
func (m *machine) whose() string {
	m.t.Helper()
	base := m.open()
	options := base.Options
	base.Close()
	options.StateDir = m.path("state")
	mon := monitor.New(options)
	defer mon.Close()
	b, err := mon.Snapshot(m.t.Context(), monitor.Query{Haste: monitor.Hasty})
	check(m.t, err)
	var all []string
	pids := func(processes []board.Process) (list string) {
		for _, p := range processes {
			list += fmt.Sprint(p.PID, " ")
		}
		return list
	}
	for _, s := range b.Sessions {
		if len(s.Processes) > 0 {
			all = append(all, fmt.Sprint(pids(s.Processes), "of ", s.PID))
		}
	}
	for _, l := range b.Leftovers {
		all = append(all, pids(l.Processes)+map[bool]string{true: "", false: "perhaps "}[l.Certain()]+string(l.Reason))
	}
	return strings.Join(all, "; ")
}

const (
	dead = "CLAUDE_PID=50 CLAUDE_CODE_SESSION_ID=" + idB + " "
)

func TestWhoseEachProcessIs(t *testing.T) {
	for name, tc := range map[string]struct {
		arrange func(m *machine)
		want    string
	}{
		"a dead session's tree":              {func(m *machine) { m.run(100, 1, dead+"npm"); m.run(101, 100, "vite") }, "100 101 session-ended"},
		"an MCP server":                      {func(m *machine) { m.run(100, 1, "CLAUDE_CODE_MESSAGING_SOCKET=/run/cc-socks/50.sock node") }, "100 session-ended"},
		"the user's own, in the same folder": {func(m *machine) { m.run(100, 1, "vite") }, ""},
		"an editor's CLAUDECODE":             {func(m *machine) { m.run(100, 1, "CLAUDECODE=1 vite") }, ""},
		"detached, and after /clear":         {func(m *machine) { m.run(100, 1, "CLAUDE_PID=10 CLAUDE_CODE_SESSION_ID="+idB+" vite") }, "100 of 10"},
		"the agent's pid used again later":   {func(m *machine) { m.run(100, 1, "CLAUDE_PID=200 vite"); m.claude(200, idC) }, "100 session-ended"},
		"an agent that is not recognised":    {func(m *machine) { m.run(50, 1, "renamed"); m.run(100, 1, dead+"vite") }, ""},
		"a resumed session":                  {func(m *machine) { m.run(100, 1, "CLAUDE_PID=50 CLAUDE_CODE_SESSION_ID="+idA+" vite") }, "100 perhaps session-ended"},
		"moved to the background": {func(m *machine) {
			m.write(transcriptOf(idB), m.typed("Go")+`{"type":"continued-in","continuedInSessionId":"`+idA+`"}`+"\n")
			m.run(100, 1, dead+"vite")
		}, "100 of 10"},
		"moved to a session that has yet to appear": {func(m *machine) {
			m.write(transcriptOf(idB), m.typed("Go")+`{"type":"continued-in","continuedInSessionId":"`+idC+`"}`+"\n")
			m.run(100, 1, dead+"vite")
		}, "100 perhaps session-ended"},
		"a dead agent's child inside a live one": {func(m *machine) { m.run(100, 1, "CLAUDE_PID=10 CODEX_THREAD_ID="+idB+" vite") }, "100 of 10"},
		"a Codex that cannot be read": {func(m *machine) {
			m.run(20, 1, "codex").Denied = errors.New("denied")
			m.run(100, 1, "CODEX_THREAD_ID="+idB+" vite")
		}, ""},
		"below a Codex daemon": {func(m *machine) { m.codexDaemon(); m.run(2000, daemonPID, dead+"mcp") }, ""},

		"adopted by systemd": {func(m *machine) {
			m.run(5, 1, "systemd --user").Denied = errors.New("denied")
			m.run(100, 5, dead+"vite")
		}, "100 session-ended"},
		"adopted by an unknown program": {func(m *machine) { m.run(5, 1, "wrapper"); m.run(100, 5, dead+"vite") }, "100 session-ended"},
		"adopted, as its session shows": {func(m *machine) {
			m.run(5, 1, "wrapper").Foreign = true
			m.run(6, 5, "wrapper").Foreign = true
			m.system.Processes[6].Session = 5
			m.run(100, 6, dead+"vite").Session = 99
		}, "100 session-ended"},
		"given the marks by a script":  {func(m *machine) { m.run(5, 1, "bash job.sh"); m.run(100, 5, dead+"vite") }, ""},
		"given the marks by an editor": {func(m *machine) { m.run(5, 1, "code"); m.run(100, 5, dead+"vite") }, ""},

		"another user's":           {func(m *machine) { m.run(100, 1, dead+"vite").Foreign = true }, ""},
		"another user's below one": {func(m *machine) { m.run(100, 1, dead+"make"); m.run(101, 100, dead+"sudo").Foreign = true }, "100 session-ended"},
		"unreadable":               {func(m *machine) { m.run(100, 1, dead+"vite").Denied = errors.New("denied") }, ""},
		"a flocktop":               {func(m *machine) { m.run(100, 1, dead+"flocktop watch"); m.run(101, 100, dead+"curl") }, ""},
		"the shell around a hook that still waits": {func(m *machine) {
			m.run(100, 1, dead+"sh -c script")
			m.run(101, 100, dead+"flocktop hook --provider claude")
		}, ""},
		"a script that reports through a hook": {func(m *machine) {
			m.run(100, 1, dead+"sh job.sh")
			m.run(101, 100, dead+"flocktop hook")
			m.run(102, 100, dead+"vite")
		}, "100 102 session-ended"},
		"a script that polls the board": {func(m *machine) {
			m.run(100, 1, dead+"sh poll.sh")
			m.run(101, 100, dead+"flocktop list")
		}, "100 session-ended"},
		"above a live agent": {func(m *machine) {
			m.run(9, 1, dead+"wrapper")
			m.system.Processes[10].PPID = 9
			m.run(100, 9, dead+"vite")
		}, ""},
		"a tmux with the user's shell": {func(m *machine) {
			m.run(100, 1, dead+"tmux")
			m.run(101, 100, dead+"bash").TTY = "/dev/pts/1"
			m.run(102, 100, dead+"vite").TTY = "/dev/pts/2"
		}, ""},
		"a tmux with a client": {func(m *machine) { m.run(100, 1, dead+"tmux"); m.run(101, 1, "tmux attach").TTY = "/dev/pts/1" }, ""},
		"a tmux with only a server": {func(m *machine) {
			m.run(100, 1, dead+"tmux")
			m.run(101, 100, dead+"sh -c vite").TTY = "/dev/pts/1"
		}, "100 101 perhaps session-ended"},
		"under pm2": {func(m *machine) { m.run(100, 1, dead+"pm2"); m.run(101, 100, dead+"vite") }, ""},
		"a service": {func(m *machine) { m.run(100, 1, dead+"vite").Cell.Group = "/user.slice/web.service" }, ""},
		"in the unit of its terminal": {func(m *machine) {
			m.run(5, 1, "sshd").Cell.Group = "/system.slice/ssh.service"
			m.run(100, 1, dead+"vite").Cell.Group = "/system.slice/ssh.service"
		}, "100 session-ended"},
		"in a container": {func(m *machine) {
			m.system.Space.Namespace = "pid:[1]"
			m.run(100, 1, dead+"vite").Cell.Namespace = "pid:[2]"
		}, ""},

		"a key agent":              {func(m *machine) { m.run(100, 1, dead+"ssh-agent") }, "100 perhaps session-ended"},
		"a model server below one": {func(m *machine) { m.run(100, 1, dead+"sh run.sh"); m.run(101, 100, "ollama serve") }, "100 101 perhaps session-ended"},
		"a build daemon":           {func(m *machine) { m.run(100, 1, dead+"java GradleDaemon") }, "100 perhaps session-ended"},
		"the user's browser":       {func(m *machine) { m.run(100, 1, dead+"firefox http://localhost") }, "100 perhaps session-ended"},
		"a headless browser":       {func(m *machine) { m.run(100, 1, dead+"chrome --headless") }, "100 session-ended"},

		"detached by the user, in a tmux that the session started": {func(m *machine) {
			m.run(90, 1, dead+"tsc").Start--
			m.run(100, 1, dead+"tmux")
			m.run(101, 100, dead+"bash").TTY = "/dev/pts/1"
			m.run(102, 1, dead+"vite")
		}, "90 session-ended; 102 perhaps session-ended"},
		"detached by an agent that the session started": {func(m *machine) {
			m.run(20, 1, dead+"codex")
			m.run(100, 1, dead+"vite")
			m.run(101, 1, "CLAUDE_PID=51 jest")
		}, "100 perhaps session-ended; 101 session-ended"},
		"started by the session's build daemon": {func(m *machine) { m.run(100, 1, dead+"watchman"); m.run(101, 1, dead+"make") }, "100 perhaps session-ended; 101 perhaps session-ended"},
		"beside the session's key agent":        {func(m *machine) { m.run(100, 1, dead+"gpg-agent"); m.run(101, 1, dead+"make") }, "100 perhaps session-ended; 101 session-ended"},

		"below a program that may have Codex built in": {func(m *machine) { m.run(5, 1, "bridge"); m.run(100, 5, "CODEX_THREAD_ID="+idB+" vite") }, "100 perhaps session-ended"},

		"adopted by the shell that is a container's first process": {func(m *machine) {
			m.run(1, 0, "bash").TTY = "/dev/pts/0"
			m.run(100, 1, dead+"vite")
			m.run(101, 1, dead+"jest").TTY = "/dev/pts/0"
		}, "100 session-ended"},
		"adopted by a program in a terminal": {func(m *machine) {
			m.run(5, 1, "bash").TTY = "/dev/pts/0"
			wrapper := m.run(6, 5, "wrapper")
			wrapper.TTY, wrapper.Session = "/dev/pts/0", 5
			m.run(100, 6, dead+"vite").Session = 99
			m.run(101, 6, dead+"jest") // it may have started this one itself
		}, "100 session-ended"},

		"while a live session cannot be read": {func(m *machine) {
			m.write(".claude/sessions/10.json", `{"pid":`)
			m.run(100, 1, "CLAUDE_PID=50 CLAUDE_CODE_SESSION_ID="+idA+" vite")
		}, "100 perhaps session-ended"},

		"of a thread that an unknown program holds": {func(m *machine) {
			bridge := m.run(5, 1, "bridge")
			bridge.RSS = 50 << 20
			m.thread(bridge, threadID(80), "In an editor")
			m.run(100, 1, "CODEX_THREAD_ID="+threadID(80)+" vite")
			m.run(101, 1, "CODEX_THREAD_ID="+idB+" jest")
		}, "101 session-ended"},

		"in a worktree": {func(m *machine) {
			m.write("api/.claude/worktrees/x/file", "")
			m.run(100, 1, "vite").Cwd = m.path("api/.claude/worktrees/x/src")
			m.run(101, 1, "vite").Cwd = m.path("api/.claude/worktrees/y")
		}, "100 perhaps no-live-session; 101 perhaps worktree-deleted"},
		"in a leftover's group": {func(m *machine) { m.run(100, 1, dead+"vite"); m.run(101, 1, "nginx").Group = 100 }, "100 session-ended; 101 perhaps session-ended"},
		"in a group that an agent is in too": {func(m *machine) {
			m.run(100, 1, dead+"vite")
			m.run(101, 1, "nginx").Group, m.system.Processes[10].Group = 100, 100
		}, "100 session-ended"},
		"by its snapshot": {func(m *machine) {
			m.write(".claude/shell-snapshots/snapshot-bash-here.sh", "")
			for pid, name := range map[int]string{100: "gone", 101: "here"} {
				m.run(pid, 1, "bash").Args = []string{"bash", "-c", "source " + m.path(".claude/shell-snapshots/snapshot-bash-"+name+".sh") + " && eval x"}
			}
		}, "100 session-ended"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, noon)
			m.run(1, 0, "init")
			m.claude(10, idA)
			tc.arrange(m)
			equal(t, "owners", m.whose(), tc.want)
		})
	}
}

func TestAnEarlierScanTellsWhoseAnUnmarkedOrphanIs(t *testing.T) {
	m := newMachine(t, noon)
	m.run(1, 0, "init")
	m.claude(10, idA)
	m.run(100, 10, "bash")
	m.run(101, 100, "vite")
	m.run(102, 100, "jest")
	equal(t, "at first", m.whose(), "100 101 102 of 10")
	m.system.End(100)
	equal(t, "once detached", m.whose(), "101 102 of 10")
	m.system.End(10)
	m.run(102, 1, "jest").Start++ // its pid is used again
	equal(t, "after a crash", m.whose(), "101 session-ended")
	m.system.Processes[101].StartedAt = noon.Add(time.Hour) // the same pid and ticks, after a reboot
	equal(t, "after a reboot", m.whose(), "")
}

func TestACodexKeepsItsProcessesThroughNew(t *testing.T) {
	m := newMachine(t, noon.Add(-30*time.Second))
	m.run(1, 0, "init")
	codex, old := m.run(10, 1, "codex --no-daemon"), threadID(80)
	m.thread(codex, old, "Old")
	m.run(100, 1, "CODEX_SESSION_ID="+old+" vite")
	codex.Files = nil
	m.remove(".codex/thread-writer-locks/" + old + ".lock")
	m.pass(30 * time.Second)
	m.thread(codex, threadID(0), "New")
	equal(t, "with nothing recorded", m.whose(), "100 of 10")
	m.system.End(10)
	equal(t, "after its exit", m.whose(), "100 session-ended")
}

func TestASessionIdleForADayIsDormant(t *testing.T) {
	m := newMachine(t, noon)
	m.claude(10, idA)
	m.pass(23 * time.Hour)
	equal(t, "after 23 hours", m.session(idA).Dormant, false)
	m.pass(time.Hour)
	equal(t, "after a day", m.session(idA).Dormant, true)
}

func TestARememberedProcessIsNoOrphanWhileItsParentIsInUse(t *testing.T) {
	m := newMachine(t, noon)
	m.run(1, 0, "init")
	m.claude(10, idA)
	m.run(100, 10, "wrapper")
	m.run(101, 100, "vite")
	equal(t, "at first", m.whose(), "100 101 of 10")
	m.system.End(10)
	m.claude(200, idC)
	m.system.Processes[200].PPID = 100
	equal(t, "once the wrapper runs an agent", m.whose(), "")
}

func TestACodexKeepsItsProcessesThroughResume(t *testing.T) {
	m := newMachine(t, noon.Add(-30*time.Second))
	m.run(1, 0, "init")
	codex, first, older := m.run(10, 1, "codex --no-daemon"), threadID(80), threadID(5000)
	m.thread(codex, first, "First")
	m.run(100, 1, "CODEX_SESSION_ID="+first+" vite")
	codex.Files = nil
	m.remove(".codex/thread-writer-locks/" + first + ".lock")
	m.pass(30 * time.Second)
	m.thread(codex, older, "Older")
	m.date(".codex/thread-writer-locks/"+older+".lock", m.now)
	equal(t, "owners", m.whose(), "100 of 10")
}

func TestASessionThatLetsGoOfItsIDAsItExitsIsStillKnownWhenResumed(t *testing.T) {
	m := newMachine(t, noon)
	m.run(1, 0, "init")
	codex, id := m.run(10, 1, "codex --no-daemon"), threadID(80)
	m.thread(codex, id, "First")
	m.run(100, 10, "mcp")
	equal(t, "at first", m.whose(), "100 of 10")
	codex.Files = nil
	m.remove(".codex/thread-writer-locks/" + id + ".lock")
	m.run(101, 10, "CODEX_SESSION_ID="+id+" vite")
	equal(t, "as it exits", m.whose(), "100 101 of 10")
	m.system.End(10)
	m.pass(time.Hour)
	m.thread(m.run(200, 1, "codex --no-daemon"), id, "First")
	if got := m.whose(); strings.Contains(got, "100 session-ended") || strings.Contains(got, "101 session-ended") {
		t.Errorf("once it is resumed, neither should be certain: %s", got)
	}
}

func TestWhatWasSeenBelowADeadAgentIsNotGivenToItsNeighbour(t *testing.T) {
	m, neighbours, own := newMachine(t, noon), threadID(1), threadID(9)
	m.run(1, 0, "init")
	m.thread(m.run(10, 1, "codex --no-daemon"), neighbours, "Just begun")
	m.thread(m.run(11, 1, "codex --no-daemon"), own, "Serve it")
	server := m.run(100, 11, "CODEX_THREAD_ID="+own+" vite")
	equal(t, "at first", m.whose(), "100 of 11")
	delete(m.system.Processes, 11)
	server.PPID = 1
	equal(t, "after the crash", m.whose(), "100 session-ended")
}
