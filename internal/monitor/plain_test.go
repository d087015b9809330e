package monitor_test

import (
	"io/fs"
	"testing"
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
