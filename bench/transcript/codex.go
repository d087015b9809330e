package transcript

import (
	"fmt"
	"path/filepath"
)

const codexContextWindow = 475_000

// codex writes Codex's format, the rollout.
type codex struct {
	*Transcript
	ordinal   int
	forkMeta  string // the fields of session_meta that name the parent
	inherited Tokens // a fork's running totals start at its parent's
	turnID    string
	inTurn    Tokens
	lastReply Tokens
	callID    string
	command   string
}

func newCodex(t *Transcript) *codex {
	t.ID = t.dice.uuidAt(t.Started)
	t.Model = "gpt-6.2-sol"
	t.Path = filepath.Join(t.Store, "sessions", t.Started.Format("2006/01/02/rollout-2006-01-02T15-04-05-")+t.ID+".jsonl")
	return &codex{Transcript: t}
}

// LockPath is the file that the owner of a Codex thread keeps locked.
func (t *Transcript) LockPath() string {
	return filepath.Join(t.Store, "thread-writer-locks", t.ID+".lock")
}

func (c *codex) begin(instructionBytes int) {
	source := "cli"
	if c.Daemon {
		source = "vscode"
	}
	c.record("session_meta", fmt.Sprintf(`{"account_scoped":true,"session_id":"%s","id":"%[1]s",%s"timestamp":"%s","cwd":"%s",`+
		`"originator":"codex-tui","cli_version":"%s","source":"%s","thread_source":"user","model_provider":"openai",`+
		`"base_instructions":{"text":"%s"},"history_mode":"paginated","git":{"branch":"main"}}`,
		c.ID, c.forkMeta, c.timestamp(), escape(c.Cwd), CodexVersion, source, c.dice.text(instructionBytes/4)))
	c.startTurn()
	c.message("developer", "input_text", c.dice.text(instructionBytes/4))
	c.message("developer", "input_text", c.dice.text(instructionBytes/4))
	c.message("user", "input_text", "<environment_context></environment_context>")
	c.userMessage(c.Title)
}

func (c *codex) prompt(text string) {
	c.startTurn()
	c.userMessage(text)
}

func (c *codex) startTurn() {
	c.turnID, c.inTurn = c.dice.uuidAt(c.Now), Tokens{}
	c.record("event_msg", fmt.Sprintf(`{"type":"task_started","turn_id":"%s","root_turn_id":"%[1]s","started_at":%d,`+
		`"model_context_window":%d,"collaboration_mode_kind":"default"}`, c.turnID, c.Now.Unix(), codexContextWindow))
}

func (c *codex) userMessage(text string) {
	c.record("turn_context", fmt.Sprintf(`{"turn_id":"%s","root_turn_id":"%[1]s","cwd":"%s","approval_policy":"on-request",`+
		`"approvals_reviewer":"user","model":"%s","sandbox_policy":{"type":"workspace-write","network_access":false}}`,
		c.turnID, escape(c.Cwd), c.Model))
	c.message("user", "input_text", escape(text))
	c.item(fmt.Sprintf(`{"type":"UserMessage","id":"%s","content":[{"type":"text","text":"%s","text_elements":[]}]}`,
		c.dice.uuidAt(c.Now), escape(text)))
}

func (c *codex) call(call Call) {
	c.callID, c.command = "call_"+c.dice.hex(24), call.Command
	escalation := ""
	if call.NeedsApproval {
		escalation = `, "sandbox_permissions": "require_escalated", "justification": "It needs the network."`
	}
	script := fmt.Sprintf(`text(await tools.exec_command({"cmd": "%s"%s}));`, escape(call.Command), escalation)
	c.response(fmt.Sprintf(`"type":"custom_tool_call","id":"fc_%s","call_id":"%s","name":"exec","input":"%s"`,
		c.dice.hex(24), c.callID, escape(script)))
	c.usageRecord()
}

func (c *codex) result(output jsonText) {
	c.item(fmt.Sprintf(`{"type":"CommandExecution","id":"exec-%s","command":["/bin/bash","-c","%s"],"cwd":"file://%s",`+
		`"source":"unified_exec_startup","status":"completed","aggregated_output":"%s","exit_code":0}`,
		c.dice.uuid(), escape(c.command), escape(c.Cwd), output))
	// The model gets the output as JSON within a string, so it is escaped twice.
	c.response(fmt.Sprintf(`"type":"custom_tool_call_output","id":"ctco_%s","call_id":"%s","output":[`+
		`{"type":"input_text","text":"Script completed\nOutput:\n"},{"type":"input_text","text":"%s"}]`,
		c.dice.uuidAt(c.Now), c.callID, escape(`{"exit_code":0,"output":"`+string(output)+`"}`)))
	c.tokenCount()
}

func (c *codex) finish(text string) {
	c.item(fmt.Sprintf(`{"type":"AgentMessage","id":"msg_%s","content":[{"type":"Text","text":"%s"}],"phase":"final_answer"}`,
		c.dice.hex(24), escape(text)))
	c.message("assistant", "output_text", escape(text))
	c.usageRecord()
	c.tokenCount()
	c.record("event_msg", fmt.Sprintf(`{"type":"task_complete","root_turn_id":"%s","turn_id":"%[1]s","last_agent_message":"%s",`+
		`"completed_at":%d,"duration_ms":52000}`, c.turnID, escape(text), c.Now.Unix()))
}

func (c *codex) compact() {
	c.record("compacted", `{"message":"What was done so far."}`)
	c.tokenCount() // repeated unchanged, so a reader that sums these counts too much
}

func (c *codex) usageRecord() {
	c.lastReply = c.bill()
	c.inTurn.Add(c.lastReply)
	c.record("token_usage_record", fmt.Sprintf(`{"thread_id":"%s","turn_id":"%s","session_id":"%[1]s","root_turn_id":"%[2]s",`+
		`"response_id":"resp_%s","model":"%s","usage":%s,"turn_token_usage":%s,"thread_token_usage":%s}`,
		c.ID, c.turnID, c.dice.hex(32), c.Model, codexUsage(c.lastReply), codexUsage(c.inTurn), codexUsage(c.runningTotal())))
}

func (c *codex) tokenCount() {
	c.record("event_msg", fmt.Sprintf(`{"type":"token_count","info":{"total_token_usage":%s,"last_token_usage":%s,`+
		`"model_context_window":%d},"rate_limits":{"limit_id":"codex","limit_name":null,`+
		`"primary":{"used_percent":21.0,"window_minutes":300,"resets_at":%d},`+
		`"secondary":{"used_percent":34.0,"window_minutes":10080,"resets_at":%d},"credits":null,"plan_type":null}}`,
		codexUsage(c.runningTotal()), codexUsage(c.lastReply), codexContextWindow, c.Now.Unix()+7200, c.Now.Unix()+259200))
}

func (c *codex) runningTotal() Tokens {
	total := c.inherited
	total.Add(c.Tokens)
	return total
}

func (c *codex) message(role, kind string, text jsonText) {
	c.response(fmt.Sprintf(`"type":"message","id":"msg_%s","role":"%s","content":[{"type":"%s","text":"%s"}]`,
		c.dice.uuidAt(c.Now), role, kind, text))
}

func (c *codex) response(fields string) {
	c.line(`{"timestamp":"%s","ordinal":%d,"type":"response_item","payload":{%s,`+
		`"internal_chat_message_metadata_passthrough":{"turn_id":"%s"}},"metadata":{"history_sequence":%[2]d,"client_authored":false}}`,
		c.timestamp(), c.ordinal, fields, c.turnID)
	c.ordinal++
}

func (c *codex) item(item string) {
	c.record("event_msg", fmt.Sprintf(`{"type":"item_completed","thread_id":"%s","turn_id":"%s","item":%s,`+
		`"started_at_ms":%d,"completed_at_ms":%[4]d}`, c.ID, c.turnID, item, c.Now.UnixMilli()))
}

func (c *codex) record(kind, payload string) {
	c.line(`{"timestamp":"%s","ordinal":%d,"type":"%s","payload":%s}`, c.timestamp(), c.ordinal, kind, payload)
	c.ordinal++
}

// codexUsage counts as Codex does: its input includes what was cached.
func codexUsage(t Tokens) string {
	return fmt.Sprintf(`{"input_tokens":%d,"cached_input_tokens":%d,"cache_write_input_tokens":%d,"output_tokens":%d,`+
		`"reasoning_output_tokens":%d,"total_tokens":%d}`, t.sent(), t.CacheRead, t.CacheWrite, t.Output, t.Output/4, t.sent()+t.Output)
}
