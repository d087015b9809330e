package gemini

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/flocktop/flocktop/internal/agent/gemini/family"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/story"
)

// Story implements agent.Narrator. A message is written again as its calls go on, so the file is read whole.
// Like the board, it passes over the edits: what they take from the model's history did happen.
func (*Gemini) Story(ctx context.Context, ref board.StoryRef) (story.Source, error) {
	n := &narrator{places: map[string]int{}}
	if filepath.Ext(ref.Transcript) == ".json" {
		data, _, err := readWhole(ref.Transcript)
		if err == nil {
			n.Revision, err = uint64(len(data)), walk(skim.New(data), n)
		}
		return &n.Loaded, err
	}
	lines, err := story.OpenLines(ref.Transcript, nil, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = lines.Close() }()
	return &n.Loaded, lines.Each(ctx, func(line []byte) bool {
		n.Revision += uint64(len(line))
		_ = walk(skim.New(line), n) // a line that cannot be read tells nothing
		return true
	})
}

// narrator makes a record of each message.
type narrator struct {
	story.Loaded
	places map[string]int // by id
}

func (*narrator) header([]byte, *skim.Cursor) {}

func (n *narrator) message(r *record) error {
	at, known := n.places[string(r.id)]
	switch {
	case !known || r.id == nil:
		at, n.places[string(r.id)] = len(n.Records), len(n.Records)
		n.Records = append(n.Records, story.Record{})
	case r.calls == nil: // only those change
		return nil
	}
	rec := &n.Records[at]
	rec.Reset()
	add := func(kind board.EntryKind, text string) { rec.Add(board.Entry{Kind: kind, At: r.at, Text: text}) }
	switch kind, said := string(r.kind), textOf(r.content); {
	case kind == "user" && bytes.HasPrefix(said, []byte(`"`+snapshotTag)):
		add(board.EntryCompaction, "")
	case kind == "user" && isTyped(said):
		add(board.EntryPrompt, skim.Text(said))
	case kind == "error":
		add(board.EntryError, skim.Text(said))
	case r.isCancel():
		add(board.EntryInterrupt, "")
	case kind == "gemini" && !r.isMadeUp():
		add(board.EntryReply, skim.Text(said))
		calls := skim.New(r.calls)
		for range calls.Elements() {
			rec.Add(r.callEntry(calls))
		}
		if len(rec.Entries) == 1 && rec.Entries[0].Text != "" {
			add(board.EntryTurnEnd, "")
		}
	}
	return nil
}

func (r *record) callEntry(c *skim.Cursor) board.Entry {
	tool, status, args := c.Find("name").Text(), c.Find("status").Text(), c.Find("args")
	if tool == completeTool && status == "success" { // how a subagent replies
		result := args.Find("result")
		return board.Entry{Kind: board.EntryReply, At: r.at, Text: cmp.Or(result.Find("response").Text(), args.Find("result").Text(), string(args.Raw()))}
	}
	path := args.Find("file_path").Text()
	e := family.CallEntry(c.Find("id").Text(), tool, args, r.at)
	if !isOver(status) {
		return e
	}
	told := family.Result(status, c.Find("result"), false)
	told.Subagent, told.Files = c.Find("agentId").Text(), family.Edited(c.Find("resultDisplay"), path)
	// All the records are held at once, and only an output's end is shown.
	told.Output = strings.Clone(told.Output[max(len(told.Output)-story.OutputNeeded, 0):])
	e.Join([]board.CallResult{{ID: e.Call.ID, At: c.Find("timestamp").Time(), Told: told}})
	return e
}
