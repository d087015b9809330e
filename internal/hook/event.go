package hook

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/text"
)

// The events that mean something outside the table of states.
const (
	sessionStart      = "SessionStart"
	sessionEnd        = "SessionEnd"
	promptSubmit      = "UserPromptSubmit"
	preToolUse        = "PreToolUse"
	permissionRequest = "PermissionRequest"
	notification      = "Notification"
)

const (
	maxName = 40
	maxID   = 256
	maxPath = 4096
)

// event is a payload, read by the neutral protocol and then by its agent.
type event struct {
	agent.HookEvent
	at            time.Time
	fields, input object
}

// AgentNamed returns the board's name for a provider.
func AgentNamed(provider string, agents []agent.Agent) string {
	name := []rune(strings.ToLower(strings.TrimSpace(provider)))
	name = name[:min(len(name), maxName)]
	for i, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && (r != '.' || i == 0) {
			name[i] = '-'
		}
	}
	for _, a := range agents {
		if reader, ok := a.(agent.HookReader); ok && slices.Contains(reader.HookAliases(), string(name)) {
			return a.Name()
		}
	}
	return cmp.Or(string(name), "generic")
}

// ability returns an agent, by name, as one of its optional interfaces.
func ability[T any](agents []agent.Agent, name string) (able T, ok bool) {
	for _, a := range agents {
		if a.Name() == name {
			able, ok = a.(T)
		}
	}
	return able, ok
}

func (r *Receiver) parse(payload []byte, provider string) (*event, error) {
	fields := objectOf(payload)
	provider = cmp.Or(fields.text("provider"), provider, agent.DefaultProvider)
	e := &event{fields: fields, HookEvent: agent.HookEvent{
		Agent:     AgentNamed(provider, r.Agents),
		Name:      fields.text("event", "event_name", "hook_event_name", "hookEventName"),
		Session:   fields.text("session_id", "sessionId", "thread_id", "threadId", "id"),
		Cwd:       fields.text("cwd", "current_working_directory", "currentWorkingDirectory"),
		Tool:      fields.text("tool_name", "toolName", "tool"),
		ToolInput: fields.first('{', "tool_input", "toolInput", "input"),
		CallID:    fields.text("tool_use_id", "toolUseId"),
		Payload:   payload,
	}}
	if e.Name == "" {
		return e, errors.New(`the payload has no "event"`)
	}
	if reader, ok := ability[agent.HookReader](r.Agents, e.Agent); ok {
		reader.ReadHook(&e.HookEvent, r.Getenv)
	}
	e.input = objectOf(e.ToolInput)
	e.Session = strings.TrimPrefix(strings.TrimPrefix(e.Session, provider+":"), e.Agent+":")
	switch {
	case strings.TrimSpace(e.Session) == "":
		return e, errors.New(`the payload has no "session_id" that is a string`)
	case len(e.Session) > maxID:
		return e, fmt.Errorf("the session id is longer than %d bytes", maxID)
	}
	return e, nil
}

func (e *event) noticeType() string {
	return cmp.Or(e.Notice, e.fields.word("notification_type", "notificationType", "raw_notification_type", "rawNotificationType"))
}

func (e *event) waitingFor() string {
	return e.fields.word("waiting_for", "waitingFor", "requires", "reason", "interaction", "interaction_type", "interactionType")
}

// explicit returns the sender's own word on whether it needs the user.
func (e *event) explicit() (needs, said bool) {
	if needs, said = e.fields.flag("requires_action", "requiresAction", "action_required", "actionRequired",
		"needs_user_action", "needsUserAction", "requires_input", "requiresInput", "interactive"); said {
		return needs, true
	}
	switch e.waitingFor() {
	case "approval", "permission", "plan", "choice", "choices", "option", "options", "selection",
		"question", "questions", "elicitation", "input", "user", "user_input":
		return true, true
	case "complete", "done", "idle", "instruction", "next_step", "none", "prompt", "turn_complete", "user_prompt":
		return false, true
	}
	return false, false
}

// offersChoice reports whether the payload holds something that only a person answers.
func (e *event) offersChoice() bool {
	return e.Tool == "AskUserQuestion" || e.input.first('[', "questions", "options") != nil ||
		e.fields.first('[', "questions", "options", "choices") != nil
}

// call is the payload's tool call or question as "Tool: its subject", or whichever half there is.
func (e *event) call() string {
	subject := cmp.Or(firstQuestion(e.input), firstQuestion(e.fields),
		e.input.text("command", "file_path", "path", "url", "pattern", "description"))
	if subject == "" && e.Tool != "" {
		subject = e.fields.text("message", "prompt", "question")
	}
	if e.Tool != "" && subject != "" {
		subject = ": " + subject
	}
	return text.Block(e.Tool+subject, agent.MaxMessage)
}

func firstQuestion(o object) string {
	list := skim.New(o.first('[', "questions"))
	for range list.Elements() {
		raw := list.Raw()
		return cmp.Or(objectOf(raw).text("question"), skim.Text(raw))
	}
	return ""
}

func (e *event) line(names ...string) string {
	return text.Line(e.fields.text(names...), agent.MaxLine)
}

// said is what the sender gave as its last action.
func (e *event) said() string { return e.line("last_action", "lastAction", "message", "title") }
