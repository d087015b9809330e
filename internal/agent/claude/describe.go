package claude

import (
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
)

// describe puts a tool call as "Tool: its subject", with what a dialog would show under it.
func describe(tool string, input []byte) agent.Description {
	c := skim.New(input)
	field := func(name string) string { return c.Find(name).Text() }
	d := agent.Description{Text: tool}
	switch tool {
	case "AskUserQuestion":
		return agent.Questions(c)
	case "ExitPlanMode":
		return describePlan(field("plan"))
	case "Bash", "PowerShell":
		d.Detail = field("description")
	case "Edit":
		d.Detail = agent.Marked("- ", field("old_string")) + agent.Marked("+ ", field("new_string"))
	case "Write":
		d.Detail = agent.Marked("+ ", field("content"))
	case "Agent", "Task":
		return agent.Description{Text: tool + ": " + field("description"), Detail: field("prompt")}
	default:
		if string(input) != "{}" {
			d.Detail = string(input)
		}
	}
	for _, name := range [...]string{"command", "file_path", "notebook_path", "pattern", "url", "query", "skill", "subject", "path"} {
		if subject := field(name); subject != "" {
			d.Text += ": " + subject
			break
		}
	}
	return d
}

func describePlan(plan string) agent.Description {
	return agent.Description{Text: strings.TrimSuffix("Plan: "+plan, ": "), Asks: board.Plan}
}

// rarelyAsks reports whether a tool nearly always runs without a dialog.
func rarelyAsks(tool string) bool {
	switch tool {
	case "Agent", "Task", "Read", "Glob", "Grep", "ToolSearch", "TodoWrite", "TaskOutput", "Workflow":
		return true
	}
	return false
}
