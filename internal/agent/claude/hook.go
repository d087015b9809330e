package claude

import (
	"cmp"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/skim"
)

// HookSetup implements agent.HookInstaller. It names only long-standing events:
// one that a version does not know stops its every start at a warning.
func (*Claude) HookSetup() agent.HookSetup {
	const quick, day = 10, 24 * 60 * 60 // seconds
	return agent.HookSetup{Homes: homes, File: "settings.json", Events: []agent.HookEntry{
		{Event: "SessionStart", Timeout: quick},
		{Event: "UserPromptSubmit", Timeout: quick},
		{Event: "PreToolUse", Timeout: quick},
		{Event: "PermissionRequest", Timeout: 7 * day}, // it waits for as long as the dialog does
		{Event: "PostToolUse", Timeout: quick},
		{Event: "Notification", Timeout: quick},
		{Event: "Stop", Timeout: quick},
		{Event: "SessionEnd"},
	}}
}

// HookAliases implements agent.HookReader.
func (*Claude) HookAliases() []string { return []string{"claude-code"} }

// ReadHook implements agent.HookReader. Grok and Cursor run the hooks in Claude Code's settings too.
func (*Claude) ReadHook(event *agent.HookEvent, getenv func(string) string) {
	payload := skim.New(event.Payload)
	field := func(name string) string { return payload.Find(name).Text() }
	switch {
	case field("hookEventName") != "" && (field("hook_event_name") != "" || getenv("GROK_HOOK_EVENT") != ""):
		event.Agent = "grok"
		if field("subagentType") != "" || field("reason") == "shutdown" && event.Name == "Stop" {
			event.Name = "" // a child's event, or a Stop that ends no turn
		}
	case field("cursor_version") != "" || field("conversation_id") != "" && payload.Find("workspace_roots").Peek() == '[':
		readCursor(event, payload)
	}
	if event.Name == "SessionStart" {
		event.AtRest = true
		if field("source") == "compact" { // within a turn, or outside one
			event.Name = ""
		}
	}
}

func readCursor(event *agent.HookEvent, payload *skim.Cursor) {
	event.Agent, event.Session = "cursor", cmp.Or(payload.Find("conversation_id").Text(), event.Session)
	roots := payload.Find("workspace_roots")
	for range roots.Elements() {
		event.Cwd = cmp.Or(event.Cwd, roots.Text())
	}
	switch name := event.Name; {
	case name == "beforeSubmitPrompt":
		event.Name = "UserPromptSubmit"
	case name == "stop" && payload.Find("status").Text() == "aborted":
		event.Name = "Interrupt"
	default:
		event.Name = strings.ToUpper(name[:1]) + name[1:]
	}
}
