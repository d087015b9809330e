package copilot

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/text"
)

// request is an open dialog. One call can raise several, as for a path and then for its command.
type request struct {
	agent.Call        // its ID is the request's, and its Tool the kind of dialog
	Agent      string // the subagent that asks
	Subject    string // what the dialog must show
}

// The kinds of dialog that need their own handling.
const (
	forCommand = "commands"
	forEdit    = "write"
	forPath    = "path"
)

func requestOf(ev *event) request {
	asked, shown := ev.data.Find("permissionRequest"), ev.data.Find("promptRequest")
	field := func(name string) string { return asked.Find(name).Text() }
	r := request{Agent: string(ev.agent), Call: agent.Call{ID: ev.field("requestId"), Tool: cmp.Or(shown.Find("kind").Text(), field("kind")), At: ev.at}}
	switch r.Detail = field("intention"); field("kind") {
	case "shell":
		r.Subject = field("fullCommandText")
		r.Text = "Shell: " + r.Subject
	case forEdit:
		r.Subject = field("fileName")
		r.Text, r.Detail = "Edit: "+r.Subject, field("diff")
	default:
		r.Subject = cmp.Or(field("path"), field("url"), field("toolName"))
		r.Text = strings.TrimSuffix(field("kind")+": "+r.Subject, ": ")
		r.Detail = cmp.Or(r.Detail, string(asked.Find("args").Raw()))
	}
	if r.Tool == forPath {
		var paths []string
		list := shown.Find("paths")
		for range list.Elements() {
			paths = append(paths, list.Text())
		}
		r.Subject = strings.Join(paths, "\n")
		r.Text, r.Detail = "Access: "+r.Subject, r.Text
	}
	r.Text, r.Detail, r.Subject = text.Block(r.Text, agent.MaxPrompt), text.Block(r.Detail, agent.MaxPrompt), text.Block(r.Subject, agent.MaxPrompt)
	return r
}

// describe puts a tool call as "Tool: its subject".
func describe(tool string, input []byte) agent.Description {
	c := skim.New(input)
	field := func(name string) string { return c.Find(name).Text() }
	switch tool {
	case "ask_user":
		return describeForm(field("message"), c.Find("requestedSchema", "properties"))
	case "exit_plan_mode":
		return agent.Description{Text: strings.TrimSuffix("Plan: "+field("summary"), ": "), Asks: board.Plan}
	case "bash", "powershell":
		tool = "Shell"
	case "create", "edit":
		tool = "Edit"
	case "task":
		tool = "Subagent"
	}
	subject := cmp.Or(field("command"), field("pattern"), field("path"), field("url"), field("query"), field("description"))
	return agent.Description{Text: strings.TrimSuffix(tool+": "+subject, ": ")}
}

// describeForm gives options only to a form of one field, which is a list to pick from.
func describeForm(message string, fields *skim.Cursor) agent.Description {
	var (
		choice = board.Choice{Text: message}
		count  int
	)
	for range fields.Members() {
		count++
		values := fields.Find("enum")
		for i := range values.Elements() {
			choice.Options = append(choice.Options, board.Option{ID: strconv.Itoa(i + 1), Label: values.Text()})
		}
	}
	d := agent.Description{Text: cmp.Or(message, "A question"), Asks: board.Question}
	if count == 1 && len(choice.Options) > 0 {
		d.Questions = []board.Choice{choice}
	}
	return d
}
