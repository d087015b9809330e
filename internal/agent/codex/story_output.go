package codex

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
)

// outcome reads a tool's output, which has no field for a failure. In a rollout
// without completed items, its heading is all that tells of one.
func outcome(output *skim.Cursor) board.ToolCall {
	said := cmp.Or(output.Find("content").Text(), output.Find().Text(), allText(output))
	told := board.ToolCall{Status: board.CallDone, Output: said}
	heading, body, _ := strings.Cut(said, "\nOutput:\n")
	body = strings.TrimPrefix(body, "\n")
	starts := func(prefix string) bool { return strings.HasPrefix(said, prefix) }
	switch {
	case starts("Script running with cell ID "):
		id, _, _ := strings.Cut(strings.TrimPrefix(heading, "Script running with cell ID "), "\n")
		told.Status, told.Task, told.Output = board.CallRunning, cell(id), body
	case starts("Script completed"):
		told.Output = body
		readObject(body, &told)
	case starts("Script failed"):
		told.Status = board.CallFailed
		told.Output, _, _ = strings.Cut(body, "\n    at exec_main") // the script's stack
	case starts("Script terminated"), starts("aborted"), strings.HasSuffix(heading, "aborted by user"):
		told.Status, told.Output = board.CallStopped, body
	case starts("Chunk ID: "), starts("Wall time: "), starts("Exit code: "):
		told.Output = body
		ran(&told, cmp.Or(agent.NumberAfter(heading, "exited with code "), agent.NumberAfter(heading, "Exit code: ")),
			agent.NumberAfter(heading, "running with session ID "))
	case starts(`{"answers":`):
		told.Output = cmp.Or(answersIn(said), said)
	case starts("{"):
		readObject(said, &told)
	case starts("exec command rejected"), starts("patch rejected"):
		told.Status = board.CallDeclined
	case starts("apply_patch verification failed"), starts("exec_command failed"), starts("write_stdin failed"),
		starts("failed to parse function arguments"), starts("unsupported call"), starts("execution error"),
		starts("update_plan is a TODO/checklist tool"): // refused in Plan mode
		told.Status = board.CallFailed
	}
	return told
}

// answersIn returns what the user chose, with a line for each question.
func answersIn(said string) string {
	var lines []string
	questions := skim.New([]byte(said)).Find("answers")
	for range questions.Members() {
		var chosen []string
		answers := questions.Find("answers")
		for range answers.Elements() {
			chosen = append(chosen, answers.Text())
		}
		lines = append(lines, strings.Join(chosen, ", "))
	}
	return strings.Join(lines, "\n")
}

// readObject takes an output that is the JSON of one command's result, or of a new subagent.
func readObject(said string, told *board.ToolCall) {
	c := skim.New([]byte(said))
	if len(c.Find().Raw()) != len(strings.TrimSpace(said)) {
		return
	}
	told.Subagent = c.Find("agent_id").Text()
	code, session := cmp.Or(number(c.Find("exit_code")), number(c.Find("metadata", "exit_code"))), number(c.Find("session_id"))
	if output := c.Find("output"); output.Peek() == '"' && (code != nil || session != nil) {
		told.Output = output.Text()
		ran(told, code, session)
	}
}

func ran(told *board.ToolCall, code, session *int) {
	switch told.ExitCode = code; {
	case code != nil && *code != 0:
		told.Status = board.CallFailed
	case code == nil && session != nil:
		told.Status, told.Task = board.CallBackground, strconv.Itoa(*session)
	}
}
