package pi

import (
	"cmp"
	"context"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/story"
)

// Story implements agent.Narrator. It has all the branches, in the order in which they happened.
func (*Pi) Story(_ context.Context, ref board.StoryRef) (story.Source, error) {
	return story.OpenLines(ref.Transcript, tell, nil)
}

func tell(line []byte, rec *story.Record) error {
	record := skim.New(line)
	kind := record.Find("type")
	switch string(kind.Word()) {
	case "message":
		tellMessage(record, rec)
	case "compaction":
		rec.Add(board.Entry{Kind: board.EntryCompaction})
	case "branch_summary":
		rec.Add(board.Entry{Kind: board.EntryNotice, Text: "The conversation went back to another branch"})
	}
	at := record.Find("timestamp").Time()
	for i := range rec.Entries {
		rec.Entries[i].At = at
	}
	for i := range rec.Results {
		rec.Results[i].At = at
	}
	return kind.Err()
}

func tellMessage(record *skim.Cursor, rec *story.Record) {
	message := record.Find("message")
	field := func(name string) string { return message.Find(name).Text() }
	switch string(message.Find("role").Word()) {
	case "user":
		rec.Add(board.Entry{Kind: board.EntryPrompt, Text: asTyped(textOf(message))})
	case "toolResult":
		rec.Tell(board.CallResult{ID: field("toolCallId"), Told: resultOf(message, rec.Brief)})
	case "bashExecution": // the user's own
		call := agent.Exited(agent.ExitCode(message.Find("exitCode")), field("output"))
		if call.Tool, call.Command = "!", field("command"); message.Find("cancelled").Bool() {
			call.Status = board.CallStopped
		}
		rec.Add(board.Entry{Kind: board.EntryCall, Text: "! " + call.Command, Call: &call})
	case "assistant":
		rec.Add(board.Entry{Kind: board.EntryReply, Text: textOf(message)})
		blocks, called := message.Find("content"), false
		for range blocks.Elements() {
			if string(blocks.Find("type").Word()) == "toolCall" {
				called = true
				rec.Add(callEntry(blocks))
			}
		}
		switch leaves(message, called) {
		case agent.Interrupted:
			rec.Add(board.Entry{Kind: board.EntryInterrupt})
		case agent.Failed:
			rec.Add(board.Entry{Kind: board.EntryError, Text: cmp.Or(field("errorMessage"), "API error")})
		case agent.Done:
			rec.Add(board.Entry{Kind: board.EntryTurnEnd})
		}
	}
}

func textOf(message *skim.Cursor) string {
	blocks := message.Find("content")
	if blocks.Peek() == '"' {
		return blocks.Text()
	}
	var parts []string
	for range blocks.Elements() {
		switch string(blocks.Find("type").Word()) {
		case "text":
			parts = append(parts, blocks.Find("text").Text())
		case "image":
			parts = append(parts, "[image]")
		}
	}
	return strings.Join(parts, "\n")
}

// asTyped puts the command back in place of the skill that it loaded.
func asTyped(prompt string) string {
	const opening = `<skill name="`
	if _, rest, closed := strings.Cut(prompt, "\n</skill>"); closed && strings.HasPrefix(prompt, opening) {
		return strings.TrimSpace("/skill:" + agent.Between(prompt, opening, `"`) + " " + strings.TrimSpace(rest))
	}
	return prompt
}

func callEntry(block *skim.Cursor) board.Entry {
	call, input := &board.ToolCall{ID: block.Find("id").Text(), Tool: block.Find("name").Text()}, block.Find("arguments")
	switch path := input.Find("path").Text(); call.Tool {
	case "bash", "powershell":
		call.Command = input.Find("command").Text()
	case "write":
		call.Files = append(call.Files, agent.Replaced(path, "", input.Find("content").Text()))
	case "edit":
		replaced := func(edit *skim.Cursor) board.FileChange {
			return agent.Replaced(path, edit.Find("oldText").Text(), edit.Find("newText").Text())
		}
		file, edits := replaced(input), input.Find("edits") // early versions take one edit
		for range edits.Elements() {
			part := replaced(edits)
			file.Added, file.Removed = file.Added+part.Added, file.Removed+part.Removed
		}
		call.Files = append(call.Files, file)
	}
	return board.Entry{Kind: board.EntryCall, Text: describe(call.Tool, input.Raw()).Text, Call: call}
}

func resultOf(message *skim.Cursor, brief bool) board.ToolCall {
	failed, output := message.Find("isError").Bool(), ""
	if failed || !brief {
		output = strings.TrimPrefix(textOf(message), "(no output)")
	}
	if !failed {
		return agent.Exited(new(0), output)
	}
	at := strings.LastIndexByte(output, '\n') + 1
	switch why := output[at:]; {
	case strings.HasPrefix(why, "Command exited with code "):
		return agent.Exited(agent.NumberAfter(why, "code "), output[:at])
	case why == "Command aborted", why == "Operation aborted":
		return board.ToolCall{Status: board.CallStopped, Output: output[:at]}
	case why == "Tool execution was blocked":
		return board.ToolCall{Status: board.CallDeclined}
	}
	return board.ToolCall{Status: board.CallFailed, Output: output}
}
