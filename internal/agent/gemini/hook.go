package gemini

import (
	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/skim"
)

// HookSetup implements agent.HookInstaller. The hooks give an exact link, and tell of a wait where no title can be read.
func (*Gemini) HookSetup() agent.HookSetup {
	const quick = 10_000 // milliseconds
	return agent.HookSetup{Homes: homes, File: "settings.json", Events: []agent.HookEntry{
		{Event: "SessionStart", Timeout: quick},
		{Event: "BeforeAgent", Timeout: quick},
		{Event: "Notification", Timeout: quick},
		{Event: "AfterAgent", Timeout: quick},
		{Event: "SessionEnd", Timeout: quick},
	}}
}

// HookAliases implements agent.HookReader.
func (*Gemini) HookAliases() []string { return []string{"gemini-cli"} }

// ReadHook implements agent.HookReader.
func (*Gemini) ReadHook(event *agent.HookEvent, _ func(string) string) {
	switch payload := skim.New(event.Payload); event.Name {
	case "SessionStart":
		event.AtRest = true
	case "BeforeAgent":
		event.Name = "UserPromptSubmit"
	case "AfterAgent":
		event.Name = "Stop"
	case "BeforeTool":
		event.Name = "PreToolUse"
	case "AfterTool":
		event.Name = "PostToolUse"
	case "Notification":
		if payload.Find("notification_type").Text() != "ToolPermission" {
			event.Name = ""
			return
		}
		event.Notice = "permission_prompt"
		if details := payload.Find("details"); details.Find("type").Text() == "exec" {
			event.Tool, event.ToolInput = "Shell", details.Raw()
		}
	}
}
