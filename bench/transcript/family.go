package transcript

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// AddSubagent writes the files of a Claude Code subagent that has finished.
func (t *Transcript) AddSubagent(size int) error {
	subagent := &Transcript{Options: t.Options, ID: t.ID, Model: "claude-haiku-4-5", Now: t.Started, dice: t.dice.Split()}
	subagent.Title = t.dice.Task()
	agentID := "a" + t.dice.hex(16)
	stem := filepath.Join(strings.TrimSuffix(t.Path, ".jsonl"), "subagents", "agent-"+agentID)
	subagent.Path = stem + ".jsonl"
	subagent.format = &claude{Transcript: subagent, agentID: agentID}
	t.Subagents = append(t.Subagents, subagent)

	subagent.Fill(size, t.Started.Add(t.Now.Sub(t.Started)/2))
	subagent.Finish()
	if err := subagent.Backdate(); err != nil {
		return err
	}
	meta := fmt.Appendf(nil, `{"agentType":"general-purpose","description":"%s","toolUseId":"toolu_01%s","spawnDepth":1,`+
		`"requestShape":"background","model":"%s","finished":true}`, escape(subagent.Title), t.dice.hex(22), subagent.Model)
	return os.WriteFile(stem+".meta.json", meta, 0o600)
}

// Fork starts a session that goes on from this one, which must have been flushed.
func (t *Transcript) Fork(started time.Time) (*Transcript, error) {
	options := t.Options
	options.Started = started
	fork := New(t.dice.Split(), options)
	fork.context = t.context
	switch parent := t.format.(type) {
	case *claude:
		history, err := os.ReadFile(t.Path)
		if err != nil {
			return nil, err
		}
		// The copy keeps its message ids and its usage.
		fork.pending.Write(bytes.ReplaceAll(history, []byte(`"sessionId":"`+t.ID), []byte(`"sessionId":"`+fork.ID)))
		fork.size = fork.pending.Len()
		fork.format = &claude{Transcript: fork, lastUUID: parent.lastUUID}
	case *codex:
		fork.format = &codex{
			Transcript: fork, ordinal: parent.ordinal, inherited: parent.runningTotal(),
			forkMeta: fmt.Sprintf(`"forked_from_id":"%s","history_base":{"thread_id":"%[1]s","end_ordinal_exclusive":%d,"end_byte_offset":%d},`,
				t.ID, parent.ordinal, t.size),
		}
	}
	return fork, nil
}
