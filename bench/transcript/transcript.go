// Package transcript invents Claude Code and Codex transcripts and keeps the true count of their tokens.
//
// Records come from templates, because a reader's speed depends on the agents' own order of keys.
package transcript

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Agent is the program whose format a transcript has.
type Agent string

// The agents, named as flocktop names them.
const (
	Claude Agent = "claude"
	Codex  Agent = "codex"
)

// The releases whose formats are imitated.
const (
	ClaudeVersion = "2.1.358"
	CodexVersion  = "0.177.3"
)

// Options describe a new transcript.
type Options struct {
	Agent   Agent
	Store   string // the agent's folder: CLAUDE_CONFIG_DIR or CODEX_HOME
	Cwd     string
	Title   string
	Started time.Time
	Daemon  bool // a Codex thread that the shared daemon runs
}

// Transcript is one session's record. What is added stays in memory until Flush.
type Transcript struct {
	Options
	ID     string
	Path   string
	Model  string
	Now    time.Time // the time that the next records bear
	Tokens Tokens    // its own: no subagent's, and nothing copied from a parent

	Subagents []*Transcript

	dice    *Dice
	format  format
	context int64 // the tokens that the next request reads from the cache
	pending bytes.Buffer
	size    int
	records int
}

// format writes the events of a conversation as one agent does.
type format interface {
	// begin writes the first prompt, and the copies of the system prompt that come with it.
	begin(instructionBytes int)
	prompt(text string)
	call(Call)
	result(output jsonText)
	finish(text string)
	compact()
}

// Call is a tool call.
type Call struct {
	Command       string
	NeedsApproval bool
}

// New starts a transcript. The dice become its own.
func New(dice *Dice, options Options) *Transcript {
	t := &Transcript{Options: options, Now: options.Started, dice: dice}
	if options.Agent == Claude {
		t.format = newClaude(t)
	} else {
		t.format = newCodex(t)
	}
	return t
}

// Fill adds about size bytes of work that ends at the given time. The last turn is left open, with no call open.
func (t *Transcript) Fill(size int, until time.Time) {
	const (
		maxInstructionBytes = 120_000
		callsPerTurn        = 10
	)
	copied := t.size
	t.format.begin(min(maxInstructionBytes, size/2))
	span := until.Sub(t.Started)
	for {
		t.Call(Call{Command: t.dice.Command()})
		t.format.result(t.dice.text(min(t.dice.outputSize(), size/4)))
		written := t.size - copied
		if written >= size {
			t.Now = until
			return
		}
		t.Now = t.Started.Add(time.Duration(float64(span) * float64(written) / float64(size)))
		if t.dice.IntN(callsPerTurn) == 0 {
			t.Finish()
			t.format.prompt(t.dice.Task())
		}
	}
}

// Call writes a reply that calls a tool, and leaves the call open.
func (t *Transcript) Call(call Call) { t.format.call(call) }

// Result closes the open call.
func (t *Transcript) Result() { t.format.result(t.dice.text(t.dice.outputSize())) }

// Finish ends the turn.
func (t *Transcript) Finish() { t.format.finish("All tests pass now.") }

// Records is the number of lines written so far.
func (t *Transcript) Records() int { return t.records }

// Size is the number of bytes written so far, with those of its subagents.
func (t *Transcript) Size() int {
	size := t.size
	for _, subagent := range t.Subagents {
		size += subagent.Size()
	}
	return size
}

// Spent is the session's tokens, with those of its subagents.
func (t *Transcript) Spent() Tokens {
	spent := t.Tokens
	for _, subagent := range t.Subagents {
		spent.Add(subagent.Spent())
	}
	return spent
}

// Flush appends the new records to the file, in one write.
func (t *Transcript) Flush() error {
	if err := os.MkdirAll(filepath.Dir(t.Path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(t.Path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(t.pending.Bytes())
	t.pending = bytes.Buffer{} // not Reset, which would keep every history in memory
	return errors.Join(err, file.Close())
}

// Backdate flushes, and makes the file as old as its last record.
func (t *Transcript) Backdate() error {
	if err := t.Flush(); err != nil {
		return err
	}
	return os.Chtimes(t.Path, t.Now, t.Now)
}

func (t *Transcript) line(template string, values ...any) {
	before := t.pending.Len()
	t.pending.Write(fmt.Appendf(t.pending.AvailableBuffer(), template, values...))
	t.pending.WriteByte('\n')
	t.size += t.pending.Len() - before
	t.records++
}

func (t *Transcript) timestamp() string { return Timestamp(t.Now) }

// Timestamp formats a time as both agents do.
func Timestamp(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }
