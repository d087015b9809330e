package transcript

import (
	"fmt"
	"path/filepath"
	"strings"
)

// claude writes Claude Code's format.
type claude struct {
	*Transcript
	agentID    string // set in a subagent's file
	lastUUID   string
	promptID   string
	lastPrompt string
	callID     string
}

func newClaude(t *Transcript) *claude {
	t.ID = t.dice.uuid()
	t.Model = t.dice.Pick("claude-opus-5-6", "claude-sonnet-5-6", "claude-opus-4-6")
	t.Path = filepath.Join(t.Store, "projects", projectFolder(t.Cwd), t.ID+".jsonl")
	return &claude{Transcript: t}
}

func projectFolder(cwd string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, cwd)
}

func (c *claude) begin(instructionBytes int) {
	c.note("mode", `"mode":"normal"`)
	c.note("permission-mode", `"permissionMode":"default"`)
	c.prompt(c.Title)
	c.note("ai-title", `"aiTitle":"`+string(escape(c.Title))+`"`)
	c.record(fmt.Sprintf(`"attachment":{"type":"prompt_snapshot","text":"%s"},"type":"attachment"`,
		c.dice.text(instructionBytes*2/5)), "")
	c.line(`{"type":"api-request-shape","sessionId":"%s","shapeHash":"%s","timestamp":"%s","version":"%s","shape":{"system":"%s"}}`,
		c.ID, c.dice.hex(64), c.timestamp(), ClaudeVersion, c.dice.text(instructionBytes*2/5))
	c.line(`{"type":"api-request-blob","sessionId":"%s","hash":"%s","message":{"role":"user","content":[{"type":"text","text":"%s"}]}}`,
		c.ID, c.dice.hex(64), c.dice.text(instructionBytes/5))
}

func (c *claude) prompt(text string) {
	c.promptID, c.lastPrompt = c.dice.uuid(), text
	typed := `"permissionMode":"default","origin":{"kind":"human"},"promptSource":"typed","turnOrigin":"human",`
	if c.agentID != "" {
		typed = ""
	}
	c.record(fmt.Sprintf(`"promptId":"%s","type":"user","message":{"role":"user","content":"%s"}`, c.promptID, escape(text)), typed)
}

func (c *claude) call(call Call) {
	input := fmt.Sprintf(`{"command":"%s","description":"Check the change"}`, escape(call.Command))
	c.useTool("Bash", input)
	if !call.NeedsApproval && c.agentID == "" {
		c.line(`{"type":"call-started","sessionId":"%s","timestamp":"%s","toolUseId":"%s","name":"Bash","input":%s,"lastRowUuid":"%s"}`,
			c.ID, c.timestamp(), c.callID, input, c.lastUUID)
	}
}

// AskQuestion makes a Claude Code session put a question to the user.
func (t *Transcript) AskQuestion(question string) {
	t.format.(*claude).useTool("AskUserQuestion", fmt.Sprintf(
		`{"questions":[{"question":"%s","header":"Choice","multiSelect":false,"options":[`+
			`{"label":"Yes","description":"Do it"},{"label":"No","description":"Leave it"}]}]}`, escape(question)))
}

func (c *claude) useTool(name, input string) {
	var blocks []string
	if c.dice.Float64() < 0.4 {
		blocks = append(blocks, fmt.Sprintf(`{"type":"thinking","thinking":"%s","signature":"%s"}`,
			c.dice.text(c.dice.IntN(1500)), c.dice.hex(64)))
	}
	if c.dice.Float64() < 0.5 {
		blocks = append(blocks, textBlock(c.dice.text(c.dice.IntN(300))))
	}
	c.callID = "toolu_01" + c.dice.hex(22)
	c.reply("tool_use", append(blocks, fmt.Sprintf(`{"type":"tool_use","name":"%s","input":%s,"id":"%s"}`, name, input, c.callID))...)
}

func (c *claude) result(output jsonText) {
	c.record(
		fmt.Sprintf(`"promptId":"%s","type":"user","message":{"role":"user","content":[`+
			`{"tool_use_id":"%s","type":"tool_result","content":"%s","is_error":false}]}`, c.promptID, c.callID, output),
		fmt.Sprintf(`"toolUseResult":{"stdout":"%s","stderr":"","interrupted":false,"isImage":false,"noOutputExpected":false},`+
			`"sourceToolAssistantUUID":"%s","session_id":"%s",`, output, c.lastUUID, c.ID))
}

func (c *claude) finish(text string) {
	c.reply("end_turn", textBlock(escape(text)))
	if c.agentID != "" {
		return
	}
	c.record(`"type":"system","subtype":"turn_duration","durationMs":52000,"messageCount":30`, `"isMeta":false,`)
	c.note("last-prompt", fmt.Sprintf(`"lastPrompt":"%s","leafUuid":"%s"`, escape(c.lastPrompt), c.lastUUID))
	c.note("ai-title", `"aiTitle":"`+string(escape(c.Title))+`"`)
}

func (c *claude) compact() {
	c.record(fmt.Sprintf(`"type":"system","subtype":"compact_boundary","content":"Conversation compacted","level":"info",`+
		`"compactMetadata":{"trigger":"auto","preTokens":%d,"postTokens":%d}`, c.context, freshContext), "")
}

// reply writes a line for each block, and each repeats the usage of the whole reply.
func (c *claude) reply(stopReason string, blocks ...string) {
	usage := c.bill()
	messageID, requestID, requestRef := "msg_01"+c.dice.hex(22), "req_01"+c.dice.hex(22), c.dice.uuid()
	c.line(`{"type":"api-request","sessionId":"%s","id":"%s","timestamp":"%s","version":"%s","querySource":"repl_main_thread","params":{"model":"%s"}}`,
		c.ID, requestRef, c.timestamp(), ClaudeVersion, c.Model)
	for i, block := range blocks {
		c.record(
			fmt.Sprintf(`"message":{"id":"%s","type":"message","role":"assistant","model":"%s","stop_sequence":null,"content":[%s],`+
				`"stop_reason":"%s","usage":%s,"stop_details":null},"apiBlockIndex":%d,"requestId":"%s","requestRef":"%s",`+
				`"requestedModel":"%s","promptCacheRequested":"5m","type":"assistant"`,
				messageID, c.Model, block, stopReason, claudeUsage(usage), i, requestID, requestRef, c.Model),
			`"effort":"medium","perTurnEffort":"medium","madeBy":"model","session_id":"`+c.ID+`",`)
	}
}

// record writes a conversation record. Its own fields come before and after the uuid and time.
func (c *claude) record(before, after string) {
	parent, sidechain := "null", "false"
	if c.lastUUID != "" {
		parent = `"` + c.lastUUID + `"`
	}
	if c.agentID != "" {
		sidechain = `true,"agentId":"` + c.agentID + `"`
	}
	c.lastUUID = c.dice.uuid()
	c.line(`{"parentUuid":%s,"isSidechain":%s,%s,"uuid":"%s","timestamp":"%s",%s"userType":"external","entrypoint":"cli",`+
		`"cwd":"%s","sessionId":"%s","version":"%s","gitBranch":"main"}`,
		parent, sidechain, before, c.lastUUID, c.timestamp(), after, escape(c.Cwd), c.ID, ClaudeVersion)
}

// note writes one of the short records about the session, which a subagent's file lacks.
func (c *claude) note(kind, fields string) {
	if c.agentID == "" {
		c.line(`{"type":"%s",%s,"sessionId":"%s"}`, kind, fields, c.ID)
	}
}

func textBlock(text jsonText) string { return `{"type":"text","text":"` + string(text) + `"}` }

func claudeUsage(t Tokens) string {
	return fmt.Sprintf(`{"input_tokens":%d,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d,`+
		`"output_tokens_details":{"thinking_tokens":0},"server_tool_use":{"web_search_requests":0,"web_fetch_requests":0},`+
		`"service_tier":"standard","cache_creation":{"ephemeral_1h_input_tokens":0,"ephemeral_5m_input_tokens":%[2]d},`+
		`"inference_geo":"","iterations":[],"speed":"standard","fallback_credit":null}`,
		t.Input, t.CacheWrite, t.CacheRead, t.Output)
}
