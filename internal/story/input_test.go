package story_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/zstd"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/story"
	"github.com/flocktop/flocktop/internal/tail"
)

func quote(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted)
}

func prompt(text string) string {
	return `{"type":"user","message":{"content":` + quote(text) + "}}\n"
}

func bash(id, command string) string {
	return `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"` + id + `","name":"Bash","input":{"command":` + quote(command) + "}}]}}\n"
}

func result(id, output string) string {
	return `{"type":"user","message":{"content":[{"type":"tool_result","content":` + quote(output) + `,"tool_use_id":"` + id + `"}]}}` + "\n"
}

func TestADamagedLineCostsOnlyItself(t *testing.T) {
	content := "\ufeff" + prompt("one") + prompt("torn")[:30] + "\n\n\x00\x00" + bash("a", "make") + "not JSON\n[]\n{}\n" +
		result("a", strings.Repeat("é", 2*tail.MaxLine)) + result("lost", "x") + prompt(strings.Repeat("long ", 60_000)) + prompt("half")[:25]
	for _, newline := range []string{"\n", "\r\n"} {
		entries := read(t, transcript(t, "claude", "s.jsonl", strings.ReplaceAll(content, "\n", newline)), board.StoryQuery{}).Entries
		equal(t, "entries", len(entries), 3)
		equal(t, "timeline", timeline(entries[:2]), "❯ one\n✓ Bash: make  exit 0\n")
		equal(t, "output", entries[1].Call.Output, "…"+strings.Repeat("é", story.MaxOutput/2))
		equal(t, "length of a long prompt", len(entries[2].Text), story.MaxText+len("…"))
	}
}

func TestTextIsSafeEverywhere(t *testing.T) {
	const secret = "hunter2hunter2"
	nasty := "\x1b]0;owned\a API_TOKEN=" + secret + " \u202e\n-----BEGIN RSA PRIVATE KEY-----\n" + secret + "\n-----END RSA PRIVATE KEY-----\nafter"
	cutInTheSecret := "API_TOKEN=" + secret + secret + "\n" + strings.Repeat("x", story.MaxOutput-len(secret)-1)
	ref := transcript(t, "claude", "s.jsonl", prompt(nasty)+bash("a", nasty)+bash("b", "env")+prompt("go")+
		result("a", "\x1b[31mred\x1b[0m"+nasty)+result("b", cutInTheSecret))
	got := read(t, ref, board.StoryQuery{Limit: 1})
	got = got.WithOlder(read(t, ref, board.StoryQuery{Before: got.Older}))
	call := got.Entries[1].Call
	for _, text := range []string{got.Entries[0].Text, got.Entries[1].Text, call.Command, call.Output, got.Entries[2].Call.Output + "after"} {
		if strings.ContainsAny(text, "\x1b\a\u202e") || strings.Contains(text, secret) || !strings.HasSuffix(text, "after") {
			t.Errorf("%q", text)
		}
	}
	equal(t, "colours are dropped, and no more", call.Output[:len("red␛]0")], "red␛]0")
}

func TestInjectedTextIsNoPrompt(t *testing.T) {
	ref := transcript(t, "claude", "s.jsonl", prompt("<system-reminder>x</system-reminder>")+
		prompt("<system-reminder>x</system-reminder>\nWhat is a <system-reminder> tag?\n<system-reminder>y</system-reminder>")+
		prompt("<command-name>/model</command-name>")+
		prompt("<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>12</command-args>"))
	equal(t, "timeline", timeline(read(t, ref, board.StoryQuery{}).Entries), "❯ What is a <system-reminder> tag?\n❯ /review 12\n")
}

func TestACursorThatNoLongerFits(t *testing.T) {
	ref := transcript(t, "claude", "s.jsonl", prompt("one")+prompt("two"))
	first := read(t, ref, board.StoryQuery{})
	write(t, ref.Transcript, []byte(prompt("new")))
	got := first.WithNewer(read(t, ref, board.StoryQuery{After: first.Newer}))
	equal(t, "after it shrank", timeline(got.Entries), "❯ new\n")

	write(t, ref.Transcript, []byte(prompt("new")+prompt("a")+prompt("b")+bash("c", "make")))
	got = got.WithNewer(read(t, ref, board.StoryQuery{After: got.Newer, Limit: 2}))
	equal(t, "with more news than a page", timeline(got.Entries), "❯ b\n● Bash: make  running\n")
	ref.Over = true
	got = got.WithNewer(read(t, ref, board.StoryQuery{After: got.Newer, Limit: 1}))
	equal(t, "once it has ended", timeline(got.Entries), "· Bash: make  unfinished\n")

	_, err := new(control.Local).Story(t.Context(), ref, board.StoryQuery{Before: "nonsense"})
	equal(t, "a made-up cursor is refused", errors.Is(err, story.ErrCursor), true)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = new(control.Local).Story(cancelled, ref, board.StoryQuery{})
	equal(t, "cancelled", errors.Is(err, context.Canceled), true)
}

func TestALongCompressedRollout(t *testing.T) {
	const turns = 30 // of a megabyte each: more than is held at once
	var plain []byte
	for i := range turns {
		plain = fmt.Appendf(plain, `{"type":"event_msg","payload":{"type":"user_message","message":"%d"}}`+"\n", i)
		plain = fmt.Appendf(plain, `{"type":"world_state","payload":"%s"}`+"\n", strings.Repeat("x", 1<<20))
	}
	packed := must(zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest)))(t).EncodeAll(plain, nil)
	ref := transcript(t, "codex", "r.jsonl.zst", string(packed))
	entries := read(t, ref, board.StoryQuery{}).Entries
	equal(t, "prompts", len(entries), turns)
	for i, e := range entries {
		equal(t, "prompt", e.Text, fmt.Sprint(i))
	}
	must(0, os.Truncate(ref.Transcript, int64(len(packed)/4)))(t)
	if _, err := new(control.Local).Story(t.Context(), ref, board.StoryQuery{}); err == nil || !strings.Contains(err.Error(), "r.jsonl.zst") {
		t.Errorf("an archive that is cut short gave %v", err)
	}
}

// No recording has these: they follow Codex's source of the time.
func TestEarlyCodexFormats(t *testing.T) {
	items := []string{
		`{"type":"message","role":"user","content":[{"type":"input_text","text":"<environment_context>x</environment_context>"}]}`,
		`{"type":"message","role":"user","content":[{"type":"input_text","text":"Test it"}]}`,
		`{"type":"function_call","name":"shell","call_id":"a","arguments":` + quote(`{"command":["bash","-lc","make test"]}`) + `}`,
		`{"type":"function_call_output","call_id":"a","output":` + quote(`{"output":"1 failed","metadata":{"exit_code":2}}`) + `}`,
		`{"type":"function_call","name":"exec_command","call_id":"b","arguments":` + quote(`{"cmd":"make slow"}`) + `}`,
		`{"type":"function_call_output","call_id":"b","output":"Chunk ID: 1\nProcess running with session ID 7\nOutput:\n"}`,
		`{"type":"function_call","name":"write_stdin","call_id":"c","arguments":` + quote(`{"session_id":7}`) + `}`,
		`{"type":"function_call_output","call_id":"c","output":"Chunk ID: 2\nProcess exited with code 0\nOutput:\nok"}`,
		`{"type":"function_call","name":"update_plan","call_id":"d","arguments":` + quote(`{"plan":[{"step":"Fix it","status":"pending"}]}`) + `}`,
		`{"type":"function_call_output","call_id":"d","output":"Plan updated"}`,
		`{"type":"message","role":"assistant","content":[{"type":"output_text","text":"One fails."}]}`,
	}
	for _, ref := range []board.StoryRef{
		transcript(t, "codex", "r.jsonl", `{"id":"x"}`+"\n"+strings.Join(items, "\n")+"\n"),
		transcript(t, "codex", "r.json", "{\n\"session\": {},\n\"items\": [\n"+strings.Join(items, ",\n")+"]}"),
	} {
		got := read(t, ref, board.StoryQuery{Limit: 1})
		for got.Older != "" {
			got = got.WithOlder(read(t, ref, board.StoryQuery{Limit: 1, Before: got.Older}))
		}
		equal(t, ref.Transcript, timeline(got.Entries), `❯ Test it
✗ Shell: make test  exit 2
  1 failed
✓ Shell: make slow  exit 0 · background
✓ Wait: task 7
✓ update_plan
» One fails.
`)
		s := &board.Session{Agent: "codex", Transcript: ref.Transcript, Todo: &board.Todo{Total: 1}}
		equal(t, "to-do list", must(new(control.Local).Todo(t.Context(), s))(t), []board.TodoItem{{Text: "Fix it", Status: board.TodoPending}})

		var said []board.Entry
		source := must(control.OpenStory(t.Context(), ref))(t)
		must(0, story.Said(t.Context(), source, nil, func(e board.Entry) bool { said = append(said, e); return true }))(t)
		must(0, source.Close())(t)
		equal(t, "forwards", timeline(said), "❯ Test it\n» One fails.\n")
	}
}
