package agent

import (
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// Archivist is a Historian that can list its ended sessions without reading them. One that is not is searched all the same, but slower.
type Archivist interface {
	// Archive is called after Observe. It may list records that Ended would leave out.
	Archive(pass *Pass, query History) []Filed
}

// Filed is a session's record, unread.
type Filed struct {
	board.StoryRef
	Written time.Time // nothing in it is later
	Titles  []string  // those that are known without reading it
	// TitleIn, if set, returns the title that a line of it gives, or "". Any goroutine may call it.
	TitleIn func(line []byte) string
}
