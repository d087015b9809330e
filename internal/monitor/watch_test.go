package monitor_test

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// watch starts a live monitor, and returns a function that waits for a board on
// which a session has a standing. The process table must not change meanwhile.
func (m *machine) watch() (await func(name, want string) *board.Session) {
	mon := m.open()
	mon.Now = time.Now
	ctx, stop := context.WithCancel(m.t.Context())
	boards, done := make(chan *board.Board, 1000), make(chan error)
	go func() { done <- mon.Watch(ctx, func(b *board.Board) { boards <- b }) }()
	m.t.Cleanup(func() {
		stop()
		check(m.t, <-done)
		mon.Close()
	})
	return func(name, want string) *board.Session {
		m.t.Helper()
		var last map[string]string
		for deadline := time.After(20 * time.Second); ; {
			select {
			case b := <-boards:
				if s, err := b.Find(name); err == nil && strings.TrimSpace(standing(s)+" "+promptOf(s)) == want {
					return s
				}
				last = standings(b)
			case <-deadline:
				m.t.Fatalf("%s never became %s; the last board was %v", name, want, last)
			}
		}
	}
}

func TestWatchFollowsClaudeFromBeforeItHasAnyFile(t *testing.T) {
	t.Parallel()
	m := newMachine(t, time.Now())
	p := m.start(10, 1, "/work/api", "claude")
	await := m.watch()
	await("10", "unknown")
	m.register(p, idA, "idle")
	await("10", "idle")
	m.write(transcriptOf(idA), m.typed("Go")+m.bash("t1", "make"))
	m.register(p, idA, "waiting: permission prompt")
	await("10", "waiting/permission Bash: make")
	m.append(transcriptOf(idA), result("t1", "ok")+m.answer("m", "Shall I go on?"))
	m.register(p, idA, "idle")
	equal(t, "tokens", await("10", "idle/asked").Usage.Total(), 220)
}

func TestWatchSubscribesOnlyWhileAThreadWaits(t *testing.T) {
	t.Parallel()
	m, id := newMachine(t, time.Now()), threadID(9)
	m.thread(m.codexDaemon(), id, "Name")
	d := m.serveDaemon()
	d.set(id, statusIdle, "")
	await := m.watch()
	await(id, "idle/done")
	for _, command := range []string{"make", "make install"} {
		d.set(id, statusWaiting, `{"id":7,"method":"item/commandExecution/requestApproval","params":{"threadId":"`+id+
			`","itemId":"i","command":"/bin/bash -c '`+command+`'"}}`)
		await(id, "waiting/permission Shell: "+command)
		d.set(id, statusActive, "")
		await(id, "working")
		for deadline := time.Now().Add(30 * time.Second); !strings.HasPrefix(d.called()[len(d.called())-1], "thread/unsubscribe"); {
			if runtime.Gosched(); time.Now().After(deadline) {
				t.Fatalf("it never unsubscribed: %q", d.called())
			}
		}
	}
	once := []string{"thread/resume " + id, "thread/unsubscribe " + id}
	calls := slices.DeleteFunc(d.called(), func(call string) bool { return !slices.Contains(once, call) && call != " " })
	equal(t, "subscriptions, and no answer to a request", calls, slices.Concat(once, once))
}

func TestWatchSeesAWaitThatOnlyTheTitleTells(t *testing.T) {
	t.Parallel()
	m, id := newMachine(t, time.Now()), threadID(9)
	client := m.start(10, 1, "/work/api", "codex", "--no-daemon")
	m.thread(client, id, "Name")
	m.append(rolloutOf(id), m.turnStarts()+m.escalateMake())
	m.terminal.Show(client, "⠦ Name | api", "")
	await := m.watch()
	await(id, "working/tool")
	m.terminal.Show(client, "[ ! ] Action Required | Name | api", "")
	await(id, "waiting/permission Shell: make")
}

func TestWatchAsksAgainAboutAThreadThatWasNotLoadedYet(t *testing.T) {
	t.Parallel()
	m, id := newMachine(t, time.Now()), threadID(9)
	m.thread(m.codexDaemon(), id, "Name")
	d := m.serveDaemon()
	d.set(id, `{"type":"notLoaded"}`, "")
	await := m.watch()
	await(id, "idle/done")
	d.lock.Lock()
	d.statuses[id] = statusActive // with no push
	d.lock.Unlock()
	await(id, "working")
}
