package monitor_test

import (
	"io/fs"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/monitor"
)

func TestAPlainProcessIsReadAgainOnlyWhenItIsAnother(t *testing.T) {
	m := newMachine(t, noon)
	m.start(1, 0, "/", "init")
	server := m.start(10, 1, m.home, "node", "server.js")
	m.start(11, 1, m.home, "sh", "start.sh")
	equal(t, "sessions at first", len(m.list().Sessions), 0)

	server.Args = []string{"node", "/usr/lib/node_modules/@google/gemini-cli/bundle/gemini.js"}
	equal(t, "sessions while it is the same process", len(m.list().Sessions), 0)
	server.Start++
	equal(t, "sessions once its pid is used again", len(m.list().Sessions), 1)
	m.start(11, 1, m.home, "aider")
	equal(t, "sessions after an exec", len(m.list().Sessions), 2)

	unread := m.start(12, 1, m.home, server.Args...)
	unread.Denied = fs.ErrPermission
	m.list()
	unread.Denied = nil
	equal(t, "sessions once it can be read", len(m.list().Sessions), 3)
}

func TestPlainProcessesAreForgottenAtABoot(t *testing.T) {
	m := newMachine(t, noon)
	m.start(1, 0, "/", "init")
	m.start(10, 1, m.home, "node", "server.js")
	equal(t, "sessions at first", len(m.list().Sessions), 0)

	m.pass(time.Hour)
	m.start(1, 0, "/", "init")
	m.start(10, 1, m.home, "node", "/usr/lib/node_modules/@google/gemini-cli/bundle/gemini.js")
	equal(t, "sessions with the same pid, tick and name", len(m.list().Sessions), 1)
}

func TestCountingReadsBystandersOnlyNowAndThen(t *testing.T) {
	m := newMachine(t, noon)
	count := func() int {
		opened := m.open()
		defer opened.Close()
		b, err := opened.Snapshot(t.Context(), monitor.Query{Haste: monitor.CountsOnly})
		check(t, err)
		return len(b.Sessions)
	}
	m.start(1, 0, "/", "init")
	m.start(10, 1, m.home, "sh", "nightly.sh")
	m.start(11, 1, m.home, "bash").TTY = "/dev/pts/1"
	equal(t, "sessions at first", count(), 0)

	m.start(11, 1, m.home, "aider").TTY = "/dev/pts/1"
	equal(t, "sessions after an exec in a terminal", count(), 1)
	m.start(12, 10, m.home, "aider")
	equal(t, "sessions after a bystander started one", count(), 2)
	delete(m.system.Processes, 12)
	m.start(10, 1, m.home, "aider")
	equal(t, "sessions just after a bystander's exec", count(), 1)
	equal(t, "sessions in a whole list meanwhile", len(m.list().Sessions), 2)
	m.pass(30 * time.Second)
	equal(t, "sessions half a minute later", count(), 2)
}
