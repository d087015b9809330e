//go:build linux

package codexd

import (
	"encoding/json"
	"fmt"
	"time"
)

// request is a message from a client: JSON-RPC without the jsonrpc field.
type request struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params struct {
		ThreadID string `json:"threadId"`
	} `json:"params"`
}

const (
	turnID     = "01a2abc6-0000-7000-8000-000000000001"
	statusWork = `{"type":"active","activeFlags":[]}`
	statusWait = `{"type":"active","activeFlags":["waitingOnApproval"]}`
)

// state is the thread, and what it waits for.
type state struct {
	Thread
	codexHome string
	command   string // the one that awaits approval, if any
	requestID int
	askedAt   time.Time
}

// answer returns the messages that a request brings, and notes whether the client is subscribed.
func (s *state) answer(c *client, r request) []string {
	if r.ID == nil || r.Method == "" {
		return nil // a notification, or a response
	}
	result := func(template string, values ...any) []string {
		return []string{fmt.Sprintf(`{"id":%s,"result":%s}`, r.ID, fmt.Sprintf(template, values...))}
	}
	failure := func(message string) []string {
		return []string{fmt.Sprintf(`{"id":%s,"error":{"code":-32600,"message":%s}}`, r.ID, quote(message))}
	}
	switch {
	case r.Method == "initialize":
		c.initialized = true
		return result(`{"userAgent":"codex-tui/%s","codexHome":%s}`, s.Version, quote(s.codexHome))
	case !c.initialized:
		return failure("Not initialized")
	case r.Method == "thread/loaded/list":
		return result(`{"data":["%s"],"nextCursor":null}`, s.ID)
	case r.Params.ThreadID != s.ID:
		return failure("no such thread: " + r.Params.ThreadID)
	}
	switch r.Method {
	case "thread/read":
		return result(`{"thread":%s}`, s.describe())
	case "mcpServerStatus/list":
		return result(`{"data":[{"name":"codex_tui","runtimeStatus":"connected","httpOrigin":"http://127.0.0.1:%d",`+
			`"httpUrl":"http://127.0.0.1:%[1]d/mcp"}],"nextCursor":null}`, s.TUIPort)
	case "thread/resume":
		c.subscribed = true
		messages := result(`{"thread":%s,"model":%s,"cwd":%s}`, s.describe(), quote(s.Model), quote(s.Cwd))
		if s.command != "" {
			messages = append(messages, s.approvalRequest())
		}
		return messages
	case "thread/unsubscribe":
		c.subscribed = false
		return result(`{"status":"unsubscribed"}`)
	}
	return failure("unknown method: " + r.Method)
}

// announce returns the messages that tell a client that the thread began or ceased to wait.
func (s *state) announce(c *client) []string {
	if !c.initialized {
		return nil
	}
	changed := fmt.Sprintf(`{"method":"thread/status/changed","params":{"threadId":"%s","status":%s}}`, s.ID, s.status())
	switch {
	case !c.subscribed:
		return []string{changed}
	case s.command != "":
		return []string{changed, s.approvalRequest()}
	}
	resolved := fmt.Sprintf(`{"method":"serverRequest/resolved","params":{"threadId":"%s","requestId":%d}}`, s.ID, s.requestID)
	return []string{resolved, changed}
}

func (s *state) status() string {
	if s.command != "" {
		return statusWait
	}
	return statusWork
}

func (s *state) describe() string {
	return fmt.Sprintf(`{"id":"%s","sessionId":"%[1]s","forkedFromId":null,"parentThreadId":null,"preview":%s,"ephemeral":false,`+
		`"model":%s,"createdAt":%d,"updatedAt":%[4]d,"status":%s,"path":%s,"cwd":%s,"cliVersion":"%s","originator":"codex-tui",`+
		`"source":"vscode","threadSource":"user","agentNickname":null,"name":%[2]s,"turns":[]}`,
		s.ID, quote(s.Name), quote(s.Model), s.UnixTime, s.status(), quote(s.Rollout), quote(s.Cwd), s.Version)
}

func (s *state) approvalRequest() string {
	return fmt.Sprintf(`{"method":"item/commandExecution/requestApproval","id":%d,"params":{"kind":"command","threadId":"%s",`+
		`"turnId":"%s","itemId":"exec-%[1]d","startedAtMs":%[4]d,"reason":"It needs the network.","command":%s,"cwd":%s,`+
		`"availableDecisions":["accept","cancel"]}}`,
		s.requestID, s.ID, turnID, s.askedAt.UnixMilli(), quote("/bin/bash -c '"+s.command+"'"), quote(s.Cwd))
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // a string always encodes
	return quoted
}
