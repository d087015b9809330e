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

// Story implements agent.Narrator. Like the board, it passes over the edits: what they take from the model's history did happen.
func (*Gemini) Story(ctx context.Context, ref board.StoryRef) (story.Source, error) {
	if filepath.Ext(ref.Transcript) != ".json" {
		return story.OpenRewritten(ctx, ref.Transcript, draftsIn, func(line []byte, rec *story.Record) error {
			return walk(skim.New(line), eachMessage(func(r *record) { r.tell(rec) }))
		})
	}
	data, _, err := readWhole(ref.Transcript)
	if err != nil {
		return nil, err
	}
	loaded := &story.Loaded{Revision: uint64(len(data))}
	return loaded, walk(skim.New(data), eachMessage(func(r *record) { loaded.Records = append(loaded.Records, *r.told()) }))
}

// draftsIn returns the messages in a line. One is written again as its calls go on, and only those change.
func draftsIn(line []byte) (drafts []story.Draft) {
	if rest, alone := bytes.CutPrefix(line, []byte(`{"id":"`)); alone {
		id, _, _ := bytes.Cut(rest, []byte(`"`))
		return []story.Draft{{ID: string(id), Revises: bytes.Contains(rest, []byte(`"toolCalls":`))}}
	}
	_ = walk(skim.New(line), eachMessage(func(r *record) { // a line that cannot be read tells nothing
		drafts = append(drafts, story.Draft{ID: string(r.id), Revises: r.calls != nil, Told: r.told()})
	}))
	return drafts
}

// eachMessage is a listener that has no use for headers.
type eachMessage func(*record)

func (eachMessage) header([]byte, *skim.Cursor) {}

func (take eachMessage) message(r *record) error {
	take(r)
	return nil
}

func (r *record) told() *story.Record {
	rec := new(story.Record)
	r.tell(rec)
	return rec
}

func (r *record) tell(rec *story.Record) {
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
	// The older format's records are all held at once, and only an output's end is shown.
	told.Output = strings.Clone(told.Output[max(len(told.Output)-story.OutputNeeded, 0):])
	e.Join([]board.CallResult{{ID: e.Call.ID, At: c.Find("timestamp").Time(), Told: told}})
	return e
}
