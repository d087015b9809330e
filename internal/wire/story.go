package wire

import (
	"math"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// Shown is what `show --json` prints. A part that was not asked for, or could not be read, is null.
type Shown struct {
	Detail
	SubagentOf   *string      `json:"subagent_of"`
	Goal         *string      `json:"goal"`
	Conversation []Entry      `json:"conversation"`
	Timeline     []Entry      `json:"timeline"`
	Commands     []Run        `json:"commands"`
	Files        []FileChange `json:"files"`
	TodoItems    []TodoItem   `json:"todo_items"`
	FinalAnswer  *string      `json:"final_answer"`
	Team         *Team        `json:"team"`
	// Omitted names the keys above that were not read, or hold only their last entries.
	Omitted []string `json:"omitted"`
}

// Entry is one thing that happened in a session.
type Entry struct {
	Key     *string         `json:"key"`
	Kind    board.EntryKind `json:"kind"`
	At      *string         `json:"at"`
	Text    *string         `json:"text"`
	Seconds *float64        `json:"seconds"`
	Call    *ToolCall       `json:"call"`
	Message *MessageEnds    `json:"message"`
}

// MessageEnds is who sent a message to whom. A null end is the story's own agent.
type MessageEnds struct {
	From      *string `json:"from"`
	To        *string `json:"to"`
	Encrypted bool    `json:"encrypted"`
}

// ToolCall is a use of a tool, with what came of it.
type ToolCall struct {
	ID         *string          `json:"id"`
	Tool       string           `json:"tool"`
	Status     board.CallStatus `json:"status"`
	Output     *string          `json:"output"`
	Command    *string          `json:"command"`
	ExitCode   *int             `json:"exit_code"`
	Background bool             `json:"background"`
	Files      []string         `json:"files"`
	Subagent   *string          `json:"subagent"`
	Steps      []Entry          `json:"steps"`
}

// Run is a command that a session ran.
type Run struct {
	At         *string          `json:"at"`
	Command    string           `json:"command"`
	Status     board.CallStatus `json:"status"`
	ExitCode   *int             `json:"exit_code"`
	Background bool             `json:"background"`
	Task       *string          `json:"task"`
	Seconds    *float64         `json:"seconds"`
	Output     *string          `json:"output"`
}

// FileChange is what a session did to a file.
type FileChange struct {
	Path         string       `json:"path"`
	Change       board.Change `json:"change"`
	LinesAdded   int          `json:"lines_added"`
	LinesRemoved int          `json:"lines_removed"`
	Edits        int          `json:"edits"`
	At           *string      `json:"at"`
}

// TodoItem is one line of a to-do list.
type TodoItem struct {
	Text   string           `json:"text"`
	Status board.TodoStatus `json:"status"`
}

// Team is a session's subagents in depth.
type Team struct {
	Started   int      `json:"started"`
	Running   int      `json:"running"`
	Finished  int      `json:"finished"`
	Capacity  *int     `json:"capacity"`
	Subagents []Member `json:"subagents"`
}

// Member is a subagent in depth.
type Member struct {
	ID         string         `json:"id"`
	Name       *string        `json:"name"`
	Task       *string        `json:"task"`
	Goal       *string        `json:"goal"`
	State      board.State    `json:"state"`
	Outcome    *board.Outcome `json:"outcome"`
	Model      *string        `json:"model"`
	StartedAt  *string        `json:"started_at"`
	LastActive *string        `json:"last_active"`
	Usage      *Usage         `json:"usage"`
	Messages   []Entry        `json:"messages"`
	Result     *string        `json:"result"`
	Problem    *string        `json:"problem"`
	Subagents  []Member       `json:"subagents"`
}

// FromDepth converts a session with what was read of it.
func FromDepth(s *board.Session, d *board.Depth) Shown {
	return Shown{
		Detail: FromSession(s), SubagentOf: known(s.SubagentOf), Goal: known(d.Goal), FinalAnswer: known(d.Answer),
		Conversation: each(d.Conversation, FromEntry), Timeline: each(d.Timeline, FromEntry), Commands: each(d.Commands, fromRun),
		Files: each(d.Files, fromFileChange), TodoItems: each(d.Todo, fromTodoItem),
		Team: FromTeam(s, d.Team), Omitted: omitted(d.Whole),
	}
}

func fromFileChange(f *board.FileChange) FileChange {
	return FileChange{f.Path, f.Change, f.Added, f.Removed, f.Edits, moment(f.At)}
}

func fromTodoItem(item *board.TodoItem) TodoItem { return TodoItem(*item) }

// Files is what a session has changed.
type Files struct {
	Files []FileChange `json:"files"`
}

// FromFiles converts them.
func FromFiles(files []board.FileChange) Files { return Files{all(files, fromFileChange)} }

// TodoList is a session's to-do list.
type TodoList struct {
	Items []TodoItem `json:"todo_items"`
}

// FromTodo converts it.
func FromTodo(items []board.TodoItem) TodoList { return TodoList{all(items, fromTodoItem)} }

// StoryPage is a run of a story's entries.
type StoryPage struct {
	Entries []Entry `json:"entries"`
	Older   *string `json:"older"`
	Fresh   bool    `json:"fresh"` // it is the last page
}

// FromStory converts a page.
func FromStory(s board.Story) StoryPage {
	return StoryPage{all(s.Entries, FromEntry), known(string(s.Older)), s.Fresh}
}

func omitted(whole board.Parts) []string {
	keys := []string{}
	for _, part := range []struct {
		key   string
		whole bool
	}{
		{"conversation", whole.Conversation}, {"timeline", whole.Timeline}, {"commands", whole.Commands}, {"files", whole.Files},
		{"todo_items", whole.Todo}, {"final_answer", whole.Answer}, {"team", whole.Subagents},
	} {
		if !part.whole {
			keys = append(keys, part.key)
		}
	}
	return keys
}

// FromEntry converts an entry of a story.
func FromEntry(e *board.Entry) Entry {
	out := Entry{Key: known(e.Key), Kind: e.Kind, At: moment(e.At), Text: known(e.Text), Seconds: took(e.Took)}
	if e.Kind == board.EntryMessage {
		out.Message = &MessageEnds{known(e.From), known(e.To), e.Sealed}
	}
	if c := e.Call; c != nil {
		out.Call = &ToolCall{
			known(c.ID), c.Tool, c.Status, known(c.Output), known(c.Command), c.ExitCode, c.Background,
			all(c.Files, func(f *board.FileChange) string { return f.Path }), known(c.Subagent), all(c.Steps, FromEntry),
		}
	}
	return out
}

func fromRun(e *board.Entry) Run {
	c := e.Call
	return Run{moment(e.At), c.Command, c.Status, c.ExitCode, c.Background, known(c.Task), took(e.Took), known(c.Output)}
}

func took(d time.Duration) *float64 { return known(math.Round(d.Seconds()*1000) / 1000) }

// FromTeam converts a session's subagents. It is nil if the team was not read.
func FromTeam(s *board.Session, team board.Team) *Team {
	if team.Delegations == nil {
		return nil
	}
	var member func(*board.Subagent) Member
	member = func(sub *board.Subagent) Member {
		d := team.Delegations[sub.ID]
		return Member{
			ID: sub.ID, Name: known(sub.Name), Task: known(sub.Task), Goal: known(d.Goal), State: sub.State, Outcome: known(sub.Outcome),
			Model: known(sub.Model), StartedAt: moment(sub.StartedAt), LastActive: moment(sub.LastActive), Usage: fromUsage(sub.Usage),
			Messages: all(d.Messages, FromEntry), Result: known(d.Result), Problem: known(d.Problem), Subagents: all(sub.Subagents, member),
		}
	}
	counts := board.CountTeam(s.Subagents)
	return &Team{counts.Started, counts.Running, counts.Finished, team.Capacity, all(s.Subagents, member)}
}
