package transcript

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"
	"time"
)

var started = time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)

// testSize is enough for several turns and a compaction.
const testSize = 1_500_000

func written(t *testing.T, agent Agent, seed uint64) *Transcript {
	t.Helper()
	session := New(NewDice(seed), Options{Agent: agent, Store: t.TempDir(), Cwd: `/src/"é"`, Title: `Say "hi"`, Started: started})
	complete(t, session)
	return session
}

func complete(t *testing.T, session *Transcript) {
	t.Helper()
	session.Fill(testSize, session.Started.Add(time.Hour))
	session.Call(Call{Command: `echo "a\b"`, NeedsApproval: true})
	session.Result()
	session.Finish()
	if err := session.Flush(); err != nil {
		t.Fatal(err)
	}
}

func contents(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// recount adds up files by the agents' own rules, with a plain decoder: each reply counts once.
func recount(t *testing.T, paths ...string) Tokens {
	t.Helper()
	type usage struct {
		Input         int64 `json:"input_tokens"`
		Output        int64 `json:"output_tokens"`
		ClaudeWritten int64 `json:"cache_creation_input_tokens"`
		ClaudeRead    int64 `json:"cache_read_input_tokens"`
		CodexWritten  int64 `json:"cache_write_input_tokens"`
		CodexRead     int64 `json:"cached_input_tokens"`
	}
	type reply struct {
		ID         string `json:"id"`
		ResponseID string `json:"response_id"`
		Usage      usage  `json:"usage"`
	}
	replies := map[string]Tokens{}
	for _, path := range paths {
		for line := range bytes.Lines(contents(t, path)) {
			var record struct {
				Type    string `json:"type"`
				Message reply  `json:"message"`
				Payload reply  `json:"payload"`
			}
			if err := json.Unmarshal(line, &record); err != nil {
				t.Fatalf("%v in %.300s", err, line)
			}
			switch record.Type {
			case "assistant":
				u := record.Message.Usage
				replies[record.Message.ID] = Tokens{u.Input, u.ClaudeWritten, u.ClaudeRead, u.Output}
			case "token_usage_record":
				u := record.Payload.Usage
				replies[record.Payload.ResponseID] = Tokens{u.Input - u.CodexWritten - u.CodexRead, u.CodexWritten, u.CodexRead, u.Output}
			}
		}
	}
	var sum Tokens
	for _, tokens := range replies {
		sum.Add(tokens)
	}
	if sum.Output == 0 {
		t.Fatalf("no usage in %v", paths)
	}
	return sum
}

func TestTruthIsWhatTheFilesHold(t *testing.T) {
	for _, agent := range []Agent{Claude, Codex} {
		t.Run(string(agent), func(t *testing.T) {
			session := written(t, agent, 1)
			if got := recount(t, session.Path); got != session.Spent() {
				t.Errorf("the file holds %+v, the truth is %+v", got, session.Spent())
			}
			data := contents(t, session.Path)
			if lines := bytes.Count(data, []byte("\n")); len(data) != session.Size() || lines != session.Records() {
				t.Errorf("the file has %d bytes in %d lines, the truth is %d in %d", len(data), lines, session.Size(), session.Records())
			}
			if len(data) < testSize || len(data) > 2*testSize {
				t.Errorf("asked for %d bytes, got %d", testSize, len(data))
			}

			fork, err := session.Fork(session.Now)
			if err != nil {
				t.Fatal(err)
			}
			complete(t, fork)
			both := session.Spent()
			both.Add(fork.Spent())
			if got := recount(t, session.Path, fork.Path); got != both {
				t.Errorf("with a fork the files hold %+v, the truth is %+v", got, both)
			}
		})
	}
}

func TestSpentIncludesSubagents(t *testing.T) {
	session := written(t, Claude, 1)
	if err := session.AddSubagent(50_000); err != nil {
		t.Fatal(err)
	}
	if got := recount(t, session.Path, session.Subagents[0].Path); got != session.Spent() {
		t.Errorf("the files hold %+v, the truth is %+v", got, session.Spent())
	}
}

func TestSeedDecidesTheText(t *testing.T) {
	text := func(seed uint64) []byte { return contents(t, written(t, Codex, seed).Path) }
	first := text(1)
	if !bytes.Equal(first, text(1)) {
		t.Error("one seed gave two transcripts")
	}
	if bytes.Equal(first, text(2)) {
		t.Error("two seeds gave one transcript")
	}
}
