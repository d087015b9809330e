package family

import (
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
)

const shellTool = "run_shell_command"

// Describe puts a tool call as "Tool: its subject", under the name that the screen gives the tool.
func Describe(tool string, input []byte) agent.Description {
	c := skim.New(input)
	field := func(name string) string { return c.Find(name).Text() }
	switch tool {
	case shellTool:
		return agent.Description{Text: "Shell: " + field("command"), Detail: field("description")}
	case "ask_user", "ask_user_question":
		return questions(c)
	case "exit_plan_mode":
		plan := field("plan") + field("plan_filename") + field("plan_path")
		return agent.Description{Text: strings.TrimSuffix("Plan: "+plan, ": "), Asks: board.Plan}
	case "write_file":
		return agent.Description{Text: "WriteFile: " + field("file_path"), Detail: agent.Marked("+ ", field("content"))}
	case "replace", "edit":
		return agent.Description{Text: "Edit: " + field("file_path"), Detail: agent.Marked("- ", field("old_string")) + agent.Marked("+ ", field("new_string"))}
	case "invoke_agent":
		return agent.Description{Text: "Agent: " + field("agent_name"), Detail: field("prompt")}
	case "agent", "task":
		return agent.Description{Text: "Agent: " + field("description"), Detail: field("prompt")}
	}
	d := agent.Description{Text: tool}
	if string(input) != "{}" {
		d.Detail = string(input)
	}
	for _, name := range [...]string{"file_path", "pattern", "url", "query", "dir_path", "path", "prompt"} {
		if subject := field(name); subject != "" {
			d.Text += ": " + subject
			break
		}
	}
	return d
}

// questions adds the options that Gemini's yes-or-no questions leave unsaid.
func questions(input *skim.Cursor) agent.Description {
	d := agent.Questions(input)
	list := input.Find("questions")
	for i := range list.Elements() {
		if string(list.Find("type").Word()) == "yesno" && i < len(d.Questions) {
			d.Questions[i].Options = []board.Option{{ID: "1", Label: "Yes"}, {ID: "2", Label: "No"}}
		}
	}
	return d
}

func isSpawn(tool string) bool { return tool == "invoke_agent" || tool == "agent" || tool == "task" }

// Called opens a tool call, and notes a to-do list.
func (c *Chat) Called(id, tool, input []byte) {
	c.Conversation.Called(id, tool, input)
	if string(tool) == "write_todos" || string(tool) == "todo_write" {
		c.Todo = agent.Progress(skim.New(input).Find("todos"))
	}
}
