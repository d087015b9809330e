package claude

import (
	"bytes"
	"cmp"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/text"
)

// transcript is the fold of a session's or a subagent's JSONL file.
type transcript struct {
	agent.Conversation
	Bill bill

	Subagent             bool
	Cwd, Branch, Version string
	Model, Mode          string
	Wide                 bool // the model was asked for with "[1m]"
	Context              int64
	CustomTitle, AITitle string
	PlanFile             string
	Spawns               []string // the ids of its calls that started subagents

	// Undated means that the last record is a tool result, whose time was not read.
	Undated bool
	// Unsure means that the last reply does not say whether the turn goes on.
	Unsure    bool
	ClearedAt time.Time // when /clear made this session
	Closed    bool      // its process wrote its last record
	Successor string    // the id under which it went to the background

	record record // reused for each line
}

// Empty implements agent.Fold.
func (t *transcript) Empty() bool { return len(t.Bill.Recent) == 0 }

// Settle implements agent.Fold.
func (t *transcript) Settle() {
	t.Conversation.Settle(describe)
	t.Bill.settle()
	t.record = record{}
	if t.Subagent { // there can be hundreds, and these are not shown for them
		t.LastPrompt, t.LastReply = "", ""
	}
}

// Add implements agent.Fold.
func (t *transcript) Add(line []byte) error {
	c, r := skim.New(line), &t.record
	extent := r.parse(c, len(t.Calls))
	switch {
	case c.Err() != nil:
		return c.Err()
	case extent == kindOnly || r.kind == nil:
		return t.addNote(r.kind, skim.New(line))
	case r.sidechain && !t.Subagent: // early versions keep subagents in the main file
		t.Bill.add(r)
		return nil
	}

	t.Touch(r.at)
	t.Closed, t.Successor, t.Undated = false, "", false
	if t.Cwd == "" {
		t.Cwd = skim.Text(r.cwd)
	}
	if len(r.branch) > 2 && string(r.branch[1:len(r.branch)-1]) != t.Branch {
		t.Branch = skim.Text(r.branch)
	}
	if r.version != nil {
		skim.Set(&t.Version, r.version)
	}
	if r.mode != nil {
		skim.Set(&t.Mode, r.mode)
	}
	switch string(r.kind) {
	case "assistant":
		t.addReply(r)
	case "user":
		t.addUser(r)
		t.countResults(r, line)
	default:
		t.addSystem(r)
	}
	return nil
}

func (t *transcript) addReply(r *record) {
	if r.apiError {
		t.Fail(cmp.Or(skim.Text(r.text()), "API error"))
		return
	}
	if string(r.model) == "<synthetic>" {
		return
	}
	if t.Bill.add(r) == again {
		return
	}
	if r.model != nil {
		skim.Set(&t.Model, r.model)
	}
	if r.requestedModel != nil {
		t.Wide = bytes.HasSuffix(r.requestedModel, []byte("[1m]"))
	}
	if r.billed {
		t.Context = r.usage.Prompt()
	}
	t.Continue()
	for _, b := range r.blocks {
		switch string(b.kind) {
		case "text":
			t.Replied(b.text)
		case "tool_use":
			t.addCall(b)
		}
	}
	switch t.Unsure = r.stop == nil; string(r.stop) {
	case "end_turn", "stop_sequence", "refusal":
		if len(t.Calls) == 0 {
			t.End(agent.Done)
		}
	}
}

func (t *transcript) addCall(b block) {
	t.Called(b.id, b.name, b.input)
	switch string(b.name) {
	case "Agent", "Task":
		if t.Subagent { // a call that no subagent made is the session's own
			t.Spawns = append(t.Spawns, string(b.id))
		}
	case "TodoWrite":
		t.Todo = agent.Progress(skim.New(b.input).Find("todos"))
	}
}

func (t *transcript) addUser(r *record) {
	t.Unsure = false
	for _, b := range r.blocks {
		if string(b.kind) == "tool_result" {
			t.Returned(b.id)
			t.Undated = true
		}
	}
	typed := r.text()
	starts := func(prefix string) bool { return len(typed) > 0 && bytes.HasPrefix(typed[1:], []byte(prefix)) }
	switch {
	case t.Undated, r.injected:
	case starts("[Request interrupted by user"):
		t.End(agent.Interrupted)
	case starts("<command-name>/clear<") && t.Phase == agent.Unstarted:
		t.ClearedAt = r.at
	case starts("<command-"), starts("<local-command-"), starts("<bash-"): // they run in the CLI, with no turn
	default:
		t.Begin()
		if human := r.origin == nil || string(r.origin) == "human"; human && typed != nil && !starts("<task-notification>") {
			t.Prompted(typed)
		}
	}
}

// text returns the message's last text that the CLI did not add, as JSON.
func (r *record) text() (last []byte) {
	for _, b := range r.blocks {
		if len(b.text) > 1 && !bytes.HasPrefix(b.text[1:], []byte("<system-reminder>")) {
			last = b.text
		}
	}
	return last
}

func (t *transcript) addSystem(r *record) {
	switch string(r.subtype) {
	case "turn_duration":
		if t.Active() {
			t.End(agent.Done)
		}
	case "compact_boundary":
		if t.Context = r.postTokens; t.Phase == agent.Failed { // the usual cure for a prompt that is too long
			t.End(agent.Done)
		}
	case "api_error":
		if t.Active() {
			t.Retry()
		}
	}
}

// addNote takes the records that are not part of the conversation.
func (t *transcript) addNote(kind []byte, c *skim.Cursor) error {
	switch string(kind) {
	case "attachment":
		switch attachment := c.Find("attachment"); string(attachment.Find("type").Word()) {
		case "plan_mode":
			t.PlanFile = cmp.Or(attachment.Find("planFilePath").Text(), t.PlanFile)
		case "model":
			model, wide := bytes.CutSuffix(attachment.Find("identity", "modelId").Word(), []byte("[1m]"))
			t.Model, t.Wide = cmp.Or(string(model), t.Model), wide
		}
	case "call-started":
		id := c.Find("toolUseId").Word()
		for i := range t.Calls {
			t.Calls[i].Started = t.Calls[i].Started || t.Calls[i].ID == string(id)
		}
	case "declined-call":
		t.Returned(c.Find("call", "id").Word())
	case "custom-title":
		t.CustomTitle = text.Line(c.Find("customTitle").Text(), agent.MaxLine)
	case "ai-title":
		t.AITitle = text.Line(c.Find("aiTitle").Text(), agent.MaxLine)
	case "permission-mode":
		skim.Set(&t.Mode, c.Find("permissionMode").Word())
	case "cost-state":
		t.Closed = true
	case "continued-in":
		t.Closed, t.Successor = true, c.Find("continuedInSessionId").Text()
	case "api-request", "api-request-shape", "api-request-blob", "api-request-route", "atis-latch", "mode",
		"tools-used", "file-history-snapshot", "file-history-delta", "queue-operation",
		"last-prompt", "agent-name", "worktree-state", "summary", "progress":
	default:
		return agent.UnknownRecordError(kind)
	}
	return nil
}

// fill copies what the transcript knows into a session.
func (t *transcript) fill(s *board.Session) {
	t.Fill(s)
	s.Title = cmp.Or(t.CustomTitle, t.AITitle, t.FirstPrompt)
	s.Cwd, s.Model, s.Version = cmp.Or(s.Cwd, t.Cwd), t.Model, t.Version
	if t.Branch != "HEAD" { // what it writes outside a repository
		s.Branch = t.Branch
	}
}
