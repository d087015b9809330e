package agent

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Starter is an Agent whose program is not called as it is. One with no program returns "".
type Starter interface {
	Program() string
}

// Program returns the command that starts a session of an agent, or "".
func Program(a Agent) string {
	if starter, ok := a.(Starter); ok {
		return starter.Program()
	}
	if carded, ok := a.(Carded); ok && carded.Card().Level == LocalModel {
		return ""
	}
	return a.Name()
}

// Headless is an Agent that can work on one prompt with no terminal, and print its events as lines of JSON.
type Headless interface {
	// Invoke says how to run a job. Unless that allows writes, the model must be unable to change anything, whatever the user's settings permit.
	Invoke(job Job) (Invocation, error)
	// Hear reads one line of its output.
	Hear(line []byte) Heard
}

// Job is a managed run. Its prompt is on the agent's standard input, and never on a command line.
type Job struct {
	Model       string // may be empty
	AllowWrites bool
	PromptFile  string // for an agent that does not read its input
	PolicyFile  string // where Invocation.Policy is put; its name ends in .toml, which Gemini CLI insists on
	// Ask runs the agent's program in the job's folder, and returns what it printed.
	Ask func(args ...string) ([]byte, error)
}

// ModelFlag is the argument that chooses the job's model, if it has one.
func (j Job) ModelFlag() []string {
	if j.Model == "" {
		return nil
	}
	return []string{"--model=" + j.Model}
}

// Invocation is what an agent's program is given.
type Invocation struct {
	Args   []string
	Policy string // a file of settings, which Args names
}

// Heard is what one event tells of a run. All of it may be empty.
type Heard struct {
	Session string // the agent's own id
	Failure string // why the run as a whole fails
}

// HearMessages reads Claude Code's stream-json, which Grok prints too.
func HearMessages(line []byte) Heard {
	var event struct {
		Type    string   `json:"type"`
		Subtype string   `json:"subtype"`
		Session string   `json:"session_id"`
		IsError bool     `json:"is_error"`
		Result  string   `json:"result"`
		Errors  []string `json:"errors"`
	}
	if !DecodeEvent(line, &event) {
		return Heard{}
	}
	heard := Heard{Session: event.Session}
	if event.Type == "result" && event.IsError {
		heard.Failure = cmp.Or(strings.Join(event.Errors, "; "), event.Result, event.Subtype, "it failed")
	}
	return heard
}

// DecodeEvent reports whether a line is JSON of the right shape.
func DecodeEvent[T any](line []byte, event *T) bool {
	return json.Unmarshal(line, event, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) == nil
}
