package qwen

import "github.com/flocktop/flocktop/internal/agent"

// HookSetup implements agent.HookInstaller. The hooks tell of a wait where no terminal can be read, and link
// the versions without a registry. PermissionRequest is left out: no dialog shows while that hook runs.
// So are timeouts, whose unit has changed.
func (*Qwen) HookSetup() agent.HookSetup {
	return agent.HookSetup{Homes: homes, File: "settings.json", Events: []agent.HookEntry{
		{Event: "SessionStart"}, {Event: "UserPromptSubmit"}, {Event: "Notification"}, {Event: "PreToolUse"}, {Event: "Stop"}, {Event: "SessionEnd"},
	}}
}

// HookAliases implements agent.HookReader.
func (*Qwen) HookAliases() []string { return []string{"qwen-code"} }

// ReadHook implements agent.HookReader.
func (*Qwen) ReadHook(event *agent.HookEvent, _ func(string) string) {
	event.AtRest = event.Name == "SessionStart"
}
