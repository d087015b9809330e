package board

import "time"

// SearchQuery selects sessions by what was said in them.
type SearchQuery struct {
	Text   string
	Agents []string  // empty for all
	Since  time.Time // only what was said from then on
	Limit  int       // sessions; 0 for all
}

// Found is the result of a search.
type Found struct {
	Hits     []Hit // the latest first
	More     bool  // the limit left some out
	Problems []Problem
}

// Hit is a session's last mention of a text.
type Hit struct {
	Session Session
	In      Mention
	At      time.Time
	// The snippet, on one line, is these three in a row.
	Before, Match, After string
	Count                int // the prompts and replies that hold the text
}

// Mention is where a text was found.
type Mention string

// The mentions. A title is given only if no message holds the text.
const (
	InPrompt Mention = "prompt"
	InReply  Mention = "reply"
	InTitle  Mention = "title"
)
