package monitor_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
)

// TestDamageCostsNothingThatWasKnown damages one of two sessions between two runs.
func TestDamageCostsNothingThatWasKnown(t *testing.T) {
	file := transcriptOf(idA)
	for name, c := range map[string]struct {
		damage func(m *machine)
		tokens int64
		cause  string
	}{
		"a torn line":                            {func(m *machine) { m.append(file, m.answer("torn", "値")[:90]+"\n"+m.answer("next", "On.")) }, 220, "1 damaged line"},
		"a torn line that ends like a whole one": {func(m *machine) { m.append(file, `{"message":{"usage":{"input_tokens":5}`+"\n") }, 110, "1 damaged line"},
		"a half-written line":                    {func(m *machine) { m.append(file, m.answer("half", "x")[:150]); m.pass(time.Minute) }, 110, "half-written"},
		"invalid UTF-8":                          {func(m *machine) { m.append(file, strings.Replace(m.answer("bad", "x y"), "x y", "\xff\xc3(", 1)) }, 220, ""},
		"a 20 MB result":                         {func(m *machine) { m.append(file, result("t", strings.Repeat(`\"é`, 5<<20))+m.answer("next", "On.")) }, 220, ""},
		"a 20 MB reply":                          {func(m *machine) { m.append(file, m.answer("huge", strings.Repeat("word\n", 4<<20))) }, 220, ""},
		"20 MB of junk":                          {func(m *machine) { m.append(file, strings.Repeat("[", 20<<20)+"\n"+m.answer("next", "On.")) }, 220, "1 damaged line"},
		"an unknown type":                        {func(m *machine) { m.append(file, `{"type":"hologram"}`+"\n"+m.answer("next", "On.")) }, 220, "hologram"},
		"a BOM and CRLF": {func(m *machine) {
			m.write(file, "\ufeff"+strings.ReplaceAll(m.answer("one", "1")+m.answer("two", "2"), "\n", "\r\n"))
		}, 220, "was replaced"},
		"an emptied transcript":           {func(m *machine) { m.write(file, "") }, 110, "shrank"},
		"a rewritten transcript":          {func(m *machine) { m.write(file, m.answer("a", "1")+m.answer("b", "2")+m.answer("c", "3")) }, 330, "was replaced"},
		"a deleted transcript":            {func(m *machine) { m.remove(file) }, 110, syscall.ENOENT.Error()},
		"a folder in its place":           {func(m *machine) { m.remove(file); m.write(file+"/x", "") }, 110, "not a regular file"},
		"an empty session file":           {func(m *machine) { m.write(sessionFileOf(10), "") }, 110, "half-written"},
		"a torn session file":             {func(m *machine) { m.write(sessionFileOf(10), `{"pid":10,"sessi`) }, 110, "half-written"},
		"old bytes behind a session file": {func(m *machine) { m.append(sessionFileOf(10), `on prompt"}`) }, 110, ""},
		"a damaged cache": {func(m *machine) {
			data, err := os.ReadFile(m.path("cache/claude"))
			check(m.t, err)
			m.write("cache/claude", strings.Replace(string(data), ".jsonl", ".jsonx", 1))
		}, 110, "damaged, and is being rebuilt"},
		"a cache that cannot be written": {func(m *machine) { m.remove("cache"); m.write("cache", "") }, 110, ""},
		"a damaged marks file":           {func(m *machine) { m.write("state/marks.json", "{") }, 110, "marks.json is damaged"},
		"a hung terminal":                {func(m *machine) { m.terminal.Broken = errors.New("list-panes timed out") }, 110, "timed out"},
		"a process that cannot be read":  {func(m *machine) { m.system.Processes[10].Denied = fs.ErrPermission }, 110, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, noon)
			m.terminal.Show(m.claude(10, idA), "", "")
			m.claude(11, idB)
			other := *m.session(idB)
			m.pass(time.Millisecond)
			c.damage(m)

			b := m.list()
			s := find(t, b, idA)
			equal(t, "state, tokens, pid", fmt.Sprint(standing(s), " ", s.Usage.Total(), s.PID), fmt.Sprint("idle/done ", c.tokens, 10))
			other.CPUPercent = find(t, b, idB).CPUPercent
			equal(t, "the other session", *find(t, b, idB), other)
			if c.cause == "" {
				equal(t, "problems", b.Problems, nil)
			} else {
				mentions(t, append(b.Problems, b.Notes...), c.cause)
			}
		})
	}
}

func TestAReusedPidIsNotTheOldSession(t *testing.T) {
	m := newMachine(t, noon)
	m.register(m.claude(10, idA), idA, "waiting: permission prompt")
	m.list()
	m.start(10, 1, "/work/api", "claude").Start = 999
	equal(t, "sessions", standings(m.list()), map[string]string{"claude:" + idA: "ended/crashed", "claude:pid-10": "unknown"})
}

func TestADeletedFolderKeepsItsSession(t *testing.T) {
	m := newMachine(t, noon)
	m.write("api/.git/HEAD", "ref: refs/heads/feature/auth\n")
	m.write("api/.git/worktrees/w/HEAD", "ref: refs/heads/fix\n")
	m.write("w/.git", "gitdir: ../api/.git/worktrees/w\n")
	m.write("api/src/x", "")
	m.register(m.start(10, 1, m.path("api/src"), "claude"), idA, "idle")
	m.register(m.start(11, 1, m.path("w"), "claude"), idB, "idle")
	m.write(transcriptOf(idA), m.answer("m", "Done.", `,"gitBranch":"main"`))
	equal(t, "branches", []string{m.session(idA).Branch, m.session(idB).Branch}, []string{"feature/auth", "fix"})
	m.remove("api")
	s := m.session(idA)
	equal(t, "afterwards", []string{standing(s), s.Project, s.Branch}, []string{"idle/done", "src", "main"})
}

func TestAnUnreadableProcessTableIsAFailure(t *testing.T) {
	m := newMachine(t, noon)
	m.system.Broken = fs.ErrPermission
	mon := m.open()
	defer mon.Close()
	if b, err := mon.Snapshot(t.Context(), monitor.Query{}); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v, %v", b, err)
	}
}

func TestAHungDaemonFallsBackToTitles(t *testing.T) {
	t.Parallel()
	m := newMachine(t, noon)
	m.thread(m.codexDaemon(), threadID(9), "Name")
	m.append(rolloutOf(threadID(9)), m.turnStarts()+m.escalateMake())
	m.terminal.Show(m.start(10, 1, "/work/api", "codex"), "[ ! ] Action Required | Name | api", "")
	d := m.serveDaemon()
	d.lock.Lock()
	d.mute = true
	d.lock.Unlock()
	b := m.list()
	equal(t, "sessions", standings(b), map[string]string{"codex:" + threadID(9): "waiting/permission"})
	mentions(t, b.Problems, "initialize: timed out")
}

func TestAThreadIsNotEndedBecauseItsOwnerCannotBeRead(t *testing.T) {
	m := newMachine(t, noon)
	client := m.start(10, 1, "/work/api", "codex", "--no-daemon")
	m.thread(client, threadID(9), "Name")
	client.Denied = fs.ErrPermission
	b := m.list()
	equal(t, "sessions", standings(b), map[string]string{"codex:pid-10": "unknown"})
	mentions(t, b.Problems, "permission denied")
}

func TestNoControlCharacterOrSecretReachesTheBoardOrTheCache(t *testing.T) {
	const (
		noise  = `\u001b]0;x\u0007\u001b[2J\r\u009b31m\u202e`
		secret = "hunter2hunter2"
	)
	m := newMachine(t, noon)
	p := m.claude(10, idA)
	m.register(p, idA, "waiting: permission prompt", `,"name":"`+noise+`","nameSource":"user","version":"`+noise+`"`)
	m.append(transcriptOf(idA), strings.NewReplacer("NOISE", noise, "SECRET", secret).Replace(
		m.typed("NOISE use API_KEY=SECRET")+m.answer("m", "NOISE --token SECRET", `,"gitBranch":"NOISE"`)+
			m.call("t", "Bash", `{"command":"NOISE curl -H 'Authorization: Bearer SECRET'","description":"NOISE"}`)+`{"type":"NOISE"}`+"\n"))
	m.write(".claude/projects/-work-api/"+idA+"/subagents/agent-a.jsonl", m.typed("Task"))
	m.write(".claude/projects/-work-api/"+idA+"/subagents/agent-a.meta.json", `{"agentType":"`+noise+`","description":"`+noise+` --token `+secret+`"}`)
	child := m.start(11, 10, "/", "psql", "\x1b[2J", "postgres://me:"+secret+"@db/x")
	child.Env["ANTHROPIC_API_KEY"] = secret

	b := m.list()
	s := b.Sessions[0]
	shown := fmt.Sprintf("%v %v %v", s, *s.Prompt, b.Notes)
	if at := strings.IndexAny(shown, "\x1b\x07\r\u009b\u202e"); at >= 0 {
		t.Errorf("a control character in %q", shown[at:])
	}
	cache, err := os.ReadFile(m.path("cache/claude"))
	check(t, err)
	if strings.Contains(shown+string(cache), secret) {
		t.Errorf("the secret is in:\n%s\n%s", shown, cache)
	}
	equal(t, "prompt", s.Prompt.Text, "Bash: ␛]0;x␇␛[2J␍�31m� curl -H 'Authorization: Bearer ***'")
}

// TestReadingInPiecesEqualsReadingWhole grows each recorded file in random
// steps, with a run and a reload of the cache after each.
func TestReadingInPiecesEqualsReadingWhole(t *testing.T) {
	for i, at := range append(claudeInstants(t), codexInstants(t)...) {
		if at.want.tokens == nil || at.want.pid == 0 || strings.HasSuffix(at.name, "socket") {
			continue
		}
		t.Run(at.name, func(t *testing.T) {
			t.Parallel()
			m, random := at.build(t), rand.New(rand.NewPCG(1, uint64(i)))
			whole := find(t, m.list(), at.want.id)
			content, err := os.ReadFile(whole.Transcript)
			if whole.Transcript == "" {
				return // before the first prompt
			}
			check(t, err)
			info, err := os.Stat(whole.Transcript)
			check(t, err)
			name, err := filepath.Rel(m.home, whole.Transcript)
			check(t, err)

			m.remove("cache")
			m.write(name, "")
			for rest := string(content); rest != ""; {
				piece := rest[:min(len(rest), 1+random.IntN(6000))]
				m.append(name, piece)
				m.date(name, info.ModTime())
				m.list()
				rest = rest[len(piece):]
			}
			equal(t, "session", *m.session(at.want.id), *whole)
		})
	}
}

func TestUnseenLastsUntilTheUserLooks(t *testing.T) {
	m := newMachine(t, noon)
	p := m.claude(10, idA)
	m.terminal.Show(p, "", "")
	m.register(m.claude(11, idB), idB, "busy")
	equal(t, "order", []bool{m.list().Sessions[0].Unseen, m.list().Sessions[1].State == board.Working}, []bool{true, true})

	m.terminal.Shown[0].Visible = true
	equal(t, "with its pane on show", m.session(idA).Unseen, false)
	m.terminal.Shown[0].Visible = false
	equal(t, "after that", m.session(idA).Unseen, false)

	m.pass(time.Minute)
	m.append(transcriptOf(idA), m.typed("More")+m.answer("more", "Done."))
	equal(t, "after another turn", m.session(idA).Unseen, true)
}

func TestCPUIsMeasuredSinceTheLastRun(t *testing.T) {
	m := newMachine(t, noon)
	p := m.claude(10, idA)
	p.CPU = time.Hour
	equal(t, "with no sample", m.session(idA).CPUPercent, nil)

	m.pass(2 * time.Second)
	p.CPU += time.Second
	child := m.start(11, 10, "/", "make")
	child.StartedAt, child.CPU = m.now.Add(-time.Second), 500*time.Millisecond
	equal(t, "two seconds on", m.session(idA).CPUPercent, new(75.0))
	m.pass(10 * time.Millisecond)
	equal(t, "at once again, over a span that is long enough", int(*m.session(idA).CPUPercent), 74)
	m.pass(2 * time.Minute)
	equal(t, "with an old sample", m.session(idA).CPUPercent, nil)

	m.pass(2 * time.Minute)
	mon := m.open()
	defer mon.Close()
	b, err := mon.Snapshot(t.Context(), monitor.Query{})
	check(t, err)
	equal(t, "when it may wait", b.Sessions[0].CPUPercent, new(0.0))
}
