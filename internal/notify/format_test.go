package notify

import (
	"os"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// testdata/format1 is what the first version wrote after it had announced one wait. Never make it again.
func TestFormat1StaysReadable(t *testing.T) {
	state := t.TempDir()
	if err := os.CopyFS(state, os.DirFS("testdata/format1")); err != nil {
		t.Fatal(err)
	}
	folder, channel := folderIn(state), &Channel{Name: "command"}
	since := time.Date(2026, 12, 25, 14, 49, 19, 104547988, time.UTC)
	b := &board.Board{Sessions: []board.Session{
		{ID: "deployer:2", Host: "vm", Agent: "deployer", State: board.Waiting, Since: since, Prompt: &board.Prompt{ID: "d3e23bfb8327", Text: "Deploy?"}},
		asks("new", "ls", 0),
	}}
	l := folder.openLedger()
	for _, after := range []time.Duration{10 * time.Second, 20 * time.Second} {
		l.advance(rules{}, moment{now: since.Add(after), board: b, watched: func(*board.Session) bool { return false }}, []*Channel{channel})
	}
	if letters := l.queueOf(channel).Letters; len(letters) != 1 || len(letters[0].Alert.Subjects) != 1 || letters[0].Alert.Subjects[0].ID != "new" {
		t.Errorf("only the new wait should be announced: %+v", letters)
	}
	if history, err := folder.history(channel).Read(); err != nil || history.SentAt.Second() != 19 {
		t.Errorf("the channel's history is %+v, %v", history, err)
	}
	if holder, err := folder.holder().Read(); err != nil || holder.PID != 16 || holder.Command != "watch" {
		t.Errorf("the holder is %+v, %v", holder, err)
	}
}
