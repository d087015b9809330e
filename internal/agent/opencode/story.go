package opencode

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/sqlite"
	"github.com/flocktop/flocktop/internal/story"
)

// Story implements agent.Narrator.
func (*OpenCode) Story(_ context.Context, ref board.StoryRef) (story.Source, error) {
	return rows{path: ref.Transcript, session: cmp.Or(ref.Subagent, ref.Session)}, nil
}

// rows is a session's story. A record is a message with its parts, and a position is how many messages come before.
type rows struct{ path, session string }

// batch is how many messages are read at once, which bounds both memory and the time that the database is held.
const batch = 32

func (rows) Close() error { return nil }

func (r rows) Extent(context.Context) (extent story.Extent, err error) {
	// Rows are updated in place, but only the last few.
	const query = `WITH last AS (SELECT id, time_updated FROM message WHERE session_id = ?1 ORDER BY time_created DESC, id DESC LIMIT ?2)
		SELECT (SELECT count(*) FROM message WHERE session_id = ?1),
			coalesce((SELECT sum(time_updated) FROM last), 0) + coalesce((SELECT sum(time_updated) FROM part WHERE message_id IN (SELECT id FROM last)), 0)`
	err = sqlite.Read(r.path, func(tx *sqlite.Tx) error {
		return tx.Query(query, func(row sqlite.Row) { extent = story.Extent{End: row.Int(0), Revision: uint64(row.Int(1))} }, r.session, batch)
	})
	return extent, err
}

func (r rows) Backward(ctx context.Context, from, to int64, rec *story.Record, yield func(int64) bool) error {
	for more := true; more && to > from; to -= batch {
		first := max(to-batch, from)
		loaded, err := r.load(first, to-first)
		if err == nil {
			err = loaded.Backward(ctx, 0, int64(len(loaded.Records)), rec, func(at int64) bool {
				more = yield(first + at)
				return more
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r rows) Forward(ctx context.Context, _ func([]byte) bool, rec *story.Record, yield func() bool) error {
	for first, more := int64(0), true; more; first += batch {
		loaded, err := r.load(first, batch)
		if more = len(loaded.Records) == batch; err == nil {
			err = loaded.Forward(ctx, nil, rec, func() bool {
				wanted := yield()
				more = more && wanted
				return wanted
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r rows) load(first, count int64) (loaded story.Loaded, err error) {
	err = sqlite.Read(r.path, func(tx *sqlite.Tx) error {
		var messages []message
		err := tx.Query("SELECT id, time_created, data"+inOrder, func(row sqlite.Row) { messages = append(messages, readMessage(row)) }, r.session, count, first)
		loaded.Records = make([]story.Record, len(messages))
		for i := 0; i < len(messages) && err == nil; i++ {
			m, rec := &messages[i], &loaded.Records[i]
			var seen parts
			err = tx.Query(partsOf, func(row sqlite.Row) { m.tellPart(row, &seen, rec) }, m.id)
			m.tellEnd(seen, rec)
		}
		return err
	})
	return loaded, err
}

func (m *message) tellPart(row sqlite.Row, seen *parts, rec *story.Record) {
	part, e := skim.New(row.Bytes(2)), board.Entry{Kind: board.EntryReply, At: m.reply.At}
	switch {
	case isText(part) && !m.compacts:
		if e.Text = part.Find("text").Text(); m.fromUser {
			e.Kind = board.EntryPrompt
		}
		rec.Add(e)
	case string(part.Find("type").Word()) == "tool":
		if state := part.Find("state"); seen.call(state) {
			rec.Add(callEntry(row.Text(0), part.Find("tool").Text(), state))
		}
	}
}

func (m *message) tellEnd(seen parts, rec *story.Record) {
	e := board.Entry{At: cmp.Or(m.completedAt, m.reply.At)}
	switch phase := m.leaves(seen); {
	case phase == agent.Interrupted:
		e.Kind = board.EntryInterrupt
	case phase == agent.Failed:
		e.Kind, e.Text = board.EntryError, cmp.Or(m.why, m.failure)
	case phase == agent.Done && m.compacts:
		e.Kind = board.EntryCompaction
	case phase == agent.Done:
		e.Kind = board.EntryTurnEnd
	default:
		return
	}
	rec.Add(e)
}

// statusOf returns how far a tool part has come.
func statusOf(state *skim.Cursor) board.CallStatus {
	switch string(state.Find("status").Word()) {
	case "completed":
		code := state.Find("metadata", "exit")
		if code.Peek() == 'n' { // null: it was aborted, or ran out of time
			return board.CallStopped
		}
		return agent.Exited(agent.ExitCode(code), "").Status
	case "error":
		why := state.Find("error").Text()
		switch {
		case strings.HasPrefix(why, "The user "): // has rejected or dismissed it, or has a rule against it
			return board.CallDeclined
		case why == "Tool execution aborted", why == "Task cancelled":
			return board.CallStopped
		}
		return board.CallFailed
	}
	return board.CallRunning
}

func callEntry(id, tool string, state *skim.Cursor) board.Entry {
	input, account := state.Find("input"), state.Find("metadata")
	call := &board.ToolCall{ID: id, Tool: tool, Status: statusOf(state)}
	if call.Status != board.CallDeclined {
		call.Output = cmp.Or(state.Find("output").Text(), state.Find("error").Text(), account.Find("output").Text())
	}
	switch path := input.Find("filePath").Text(); tool {
	case "bash":
		call.Command, call.ExitCode = input.Find("command").Text(), agent.ExitCode(account.Find("exit"))
		call.Output = strings.TrimPrefix(call.Output, "(no output)")
	case "write":
		if call.Files = append(call.Files, agent.Replaced(path, "", input.Find("content").Text())); !account.Find("exists").Bool() {
			call.Files[0].Change = board.FileAdded
		}
	case "edit":
		call.Files = append(call.Files, agent.Diffed(path, account.Find("diff").Text()))
	case "apply_patch":
		call.Files = patched(account.Find("files"))
	case "todowrite":
		call.Todo = slices.DeleteFunc(agent.TodoItems(input.Find("todos"), "content"), func(item board.TodoItem) bool { return item.Status == "cancelled" })
		if call.Status == board.CallDone {
			call.Output = "" // the list again
		}
	case "task":
		call.Subagent, call.Output = account.Find("sessionId").Text(), cmp.Or(agent.Between(call.Output, "<task_result>", "</task_result>"), call.Output)
	}
	began, ended := state.Find("time", "start").Count(), state.Find("time", "end").Count()
	e := describe(tool, input.Raw()).Entry(timeOf(began), call)
	e.Took = timeOf(max(ended, began)).Sub(e.At)
	return e
}

func patched(list *skim.Cursor) (files []board.FileChange) {
	for range list.Elements() {
		file := board.FileChange{
			Path: cmp.Or(list.Find("movePath").Text(), list.Find("filePath").Text()), Change: board.FileModified,
			Added: int(list.Find("additions").Count()), Removed: int(list.Find("deletions").Count()),
		}
		switch string(list.Find("type").Word()) {
		case "add":
			file.Change = board.FileAdded
		case "delete":
			file.Change = board.FileDeleted
		}
		files = append(files, file)
	}
	return files
}
