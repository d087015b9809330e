package claude

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/skim"
)

// answerByHook returns the way to the hook that waits for the prompt in signals, or nil.
func answerByHook(pass *agent.Pass, r *run, signals []agent.Signal) func(context.Context, string) error {
	at := slices.IndexFunc(signals, func(s agent.Signal) bool { return s.Trust == agent.Reported && s.Prompt != nil })
	if at < 0 || signals[at].Reason == board.Dialog || r.process.Stopped {
		return nil
	}
	for _, held := range pass.Held(r.id) {
		if held.Owner == r.process.ID && held.About(signals[at].Prompt) {
			return held.Answer
		}
	}
	return nil
}

// heldDialog is the dialog of one PermissionRequest.
type heldDialog struct {
	pid   int
	file  string // the session file
	event *agent.HookEvent
}

// heldStatus is what a hook needs of the session file.
type heldStatus struct {
	SessionID  string `json:"sessionId"`
	Entrypoint string `json:"entrypoint"`
	Status     string `json:"status"`
}

// Hold implements agent.HookHolder. A background subagent's dialog appears only
// once the hook has returned, and `claude -p` and the SDK's hosts have none.
func (*Claude) Hold(event *agent.HookEvent, getenv func(string) string) agent.HeldDialog {
	pid, err := strconv.Atoi(getenv("CLAUDE_PID"))
	if err != nil || skim.New(event.Payload).Find("agent_id").Text() != "" {
		return nil
	}
	home := cmp.Or(getenv(homeVariable), filepath.Join(cmp.Or(getenv("HOME"), getenv("USERPROFILE")), homes.Default))
	d := &heldDialog{pid: pid, file: filepath.Join(home, "sessions", strconv.Itoa(pid)+".json"), event: event}
	if now, err := d.status(); err != nil || now.SessionID != event.Session || now.Entrypoint != "cli" || now.Status == "" {
		return nil
	}
	return d
}

func (d *heldDialog) status() (now heldStatus, err error) {
	const tries = 3 // it is rewritten in place, and just about now
	for range tries {
		var data []byte
		if data, err = files.Read(d.file); err == nil {
			if err = skim.Decode(skim.New(data).Raw(), &now); err == nil {
				break
			}
		}
	}
	return now, err
}

func (d *heldDialog) Owner() int { return d.pid }

func (d *heldDialog) Witness() string { return d.file }

func (d *heldDialog) Open() (bool, error) {
	now, err := d.status()
	return err == nil && now.Status == "waiting" && now.SessionID == d.event.Session, err
}

func (d *heldDialog) Describe() agent.Description { return describe(d.event.Tool, d.input()).Clean() }

func (d *heldDialog) input() []byte {
	if d.event.ToolInput == nil {
		return []byte("{}")
	}
	return d.event.ToolInput
}

type hookReply struct {
	Output struct {
		Event    string       `json:"hookEventName"`
		Decision hookDecision `json:"decision"`
	} `json:"hookSpecificOutput"`
}

type hookDecision struct {
	Behavior  string         `json:"behavior"`
	Message   string         `json:"message,omitzero"`
	Interrupt bool           `json:"interrupt,omitzero"` // or the model goes on after a denial
	Input     jsontext.Value `json:"updatedInput,omitzero"`
}

func (d *heldDialog) Reply(option string) ([]byte, error) {
	var reply hookReply
	reply.Output.Event = "PermissionRequest"
	decision, input := &reply.Output.Decision, d.input()
	var err error
	switch asks := describe(d.event.Tool, input).Asks; {
	case option == "deny":
		*decision = hookDecision{Behavior: "deny", Message: "The user said no.", Interrupt: true}
	case asks == board.Question:
		decision.Behavior = "allow"
		decision.Input, err = withAnswer(input, option)
	case option != "allow":
		err = fmt.Errorf("the dialog has no option %q", option)
	case asks == board.Plan: // a bare allow is ignored for a plan
		*decision = hookDecision{Behavior: "allow", Input: input}
	default:
		decision.Behavior = "allow"
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(reply)
}

// withAnswer adds the picked options to the input of an AskUserQuestion.
func withAnswer(input []byte, answer string) ([]byte, error) {
	asked := board.Prompt{Questions: agent.Questions(skim.New(input)).Questions}
	if err := asked.Takes(answer); err != nil {
		return nil, err
	}
	picked := map[string]string{}
	for i, labels := range asked.Labels(answer) {
		picked[asked.Questions[i].Text] = strings.Join(labels, ", ")
	}
	var members map[string]jsontext.Value
	readErr := json.Unmarshal(input, &members)
	answers, writeErr := json.Marshal(picked, json.Deterministic(true))
	if err := errors.Join(readErr, writeErr); err != nil {
		return nil, err
	}
	members["answers"] = answers
	return json.Marshal(members, json.Deterministic(true))
}
