package story_test

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/display"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func read(t *testing.T, ref board.StoryRef, query board.StoryQuery) board.Story {
	t.Helper()
	return must(new(control.Local).Story(t.Context(), ref, query))(t)
}

func write(t *testing.T, path string, content []byte) {
	t.Helper()
	must(0, os.WriteFile(path, content, 0o600))(t)
}

func transcript(t *testing.T, agent, name, content string) board.StoryRef {
	t.Helper()
	ref := board.StoryRef{Agent: agent, Transcript: filepath.Join(t.TempDir(), name)}
	write(t, ref.Transcript, []byte(content))
	return ref
}

// timeline is a story as a pipe gets it, without its times.
func timeline(entries []board.Entry) string {
	var out strings.Builder
	for _, e := range entries {
		e.At = time.Time{}
		for _, line := range (display.StoryView{}).Event(&e) {
			fmt.Fprintln(&out, strings.TrimRight(line.String(), " "))
		}
	}
	return out.String()
}

// recordings returns every transcript that a real Claude Code or Codex wrote for our tests.
func recordings(t *testing.T) (refs []board.StoryRef) {
	t.Helper()
	for _, root := range []string{"testdata", "../monitor/testdata"} {
		must(0, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			path = filepath.ToSlash(path)
			ref := board.StoryRef{Transcript: path}
			switch name := filepath.Base(path); {
			case !strings.Contains(name, ".jsonl") || strings.HasSuffix(name, ".record"):
				return err
			case strings.HasPrefix(name, "rollout-"), strings.HasPrefix(name, "codex-"):
				ref.Agent = "codex"
			case strings.Contains(path, "/claude-") && (root == "testdata" || strings.Contains(path, "/projects/")):
				ref.Agent = "claude"
			default:
				return err
			}
			if head := must(os.ReadFile(path))(t); strings.Contains(path, "subagent.") || strings.Contains(path, "/agent-") || bytes.Contains(head, []byte(`"thread_spawn"`)) {
				ref.Subagent = "it"
			}
			refs = append(refs, ref)
			return err
		}))(t)
	}
	if len(refs) < 80 {
		t.Fatalf("only %d recordings were found", len(refs))
	}
	return refs
}

func TestTimelinesOfRealAgents(t *testing.T) {
	var got strings.Builder
	for _, ref := range recordings(t) {
		parts := strings.Split(strings.TrimPrefix(ref.Transcript, "../monitor/testdata/"), "/")
		fmt.Fprintf(&got, "# %s %s\n%s", strings.Join(parts[:2], "/"), ref.Subagent, timeline(read(t, ref, board.StoryQuery{}).Entries))
	}
	const golden = "testdata/timelines.txt"
	if *update {
		write(t, golden, []byte(got.String()))
	}
	equal(t, golden, got.String(), string(must(os.ReadFile(golden))(t)))
}

var parts = []board.StoryPart{board.PartTimeline, board.PartConversation, board.PartCommands}

func TestPagesOfAnySizeMakeTheWhole(t *testing.T) {
	dice := rand.New(rand.NewPCG(6, 1))
	for _, ref := range recordings(t) {
		for _, part := range parts {
			ref.Over = dice.IntN(2) == 0
			most := 1 + dice.IntN(2)*dice.IntN(9)
			got := read(t, ref, board.StoryQuery{Part: part, Limit: 1 + dice.IntN(most)})
			for got.Older != "" {
				got = got.WithOlder(read(t, ref, board.StoryQuery{Part: part, Limit: 1 + dice.IntN(most), Before: got.Older}))
			}
			equal(t, ref.Transcript, got.Entries, read(t, ref, board.StoryQuery{Part: part}).Entries)
		}
	}
}

// The file grows by random bytes, so most reads meet a torn line, while the viewer scrolls back now and then.
func TestFollowingALiveStoryMakesTheWhole(t *testing.T) {
	dice := rand.New(rand.NewPCG(6, 2))
	for _, recorded := range recordings(t) {
		if strings.HasSuffix(recorded.Transcript, ".zst") {
			continue
		}
		content, part := must(os.ReadFile(recorded.Transcript))(t), parts[dice.IntN(2)*dice.IntN(3)]
		size := dice.IntN(len(content))
		ref := transcript(t, recorded.Agent, "live.jsonl", string(content[:size]))
		ref.Subagent = recorded.Subagent
		got := read(t, ref, board.StoryQuery{Part: part, Limit: 2})
		for size < len(content) || got.Older != "" {
			size = min(size+dice.IntN(3000), len(content))
			write(t, ref.Transcript, content[:size])
			news := read(t, ref, board.StoryQuery{Part: part, After: got.Newer})
			equal(t, "read afresh", news.Fresh, false)
			if got = got.WithNewer(news); got.Older != "" && dice.IntN(4) == 0 {
				got = got.WithOlder(read(t, ref, board.StoryQuery{Part: part, Limit: 3, Before: got.Older}))
			}
		}
		equal(t, recorded.Transcript, got.Entries, read(t, recorded, board.StoryQuery{Part: part}).Entries)
	}
}

func TestFilesAreSummedOverTheSession(t *testing.T) {
	for agent, want := range map[string]board.FileChange{
		"claude-2.1.358": {Path: "/home/user/proj/a.txt", Change: board.FileAdded, Added: 2, Removed: 1, Edits: 2},
		"codex-0.177.3":  {Path: "/home/user/cx/inside.txt", Change: board.FileAdded, Added: 3, Removed: 1, Edits: 2},
	} {
		name, _, _ := strings.Cut(agent, "-")
		got := must(new(control.Local).Files(t.Context(), board.StoryRef{Agent: name, Transcript: "testdata/" + agent + ".jsonl"}))(t)
		equal(t, "files", len(got), 1)
		want.At = got[0].At
		equal(t, agent, got[0], want)
	}
}

func TestCodexTellsItsCapacity(t *testing.T) {
	var local control.Local
	equal(t, "codex", must(local.Capacity(t.Context(), board.StoryRef{Agent: "codex", Transcript: "testdata/codex-0.177.3.jsonl"}))(t), new(3))
	equal(t, "claude", must(local.Capacity(t.Context(), board.StoryRef{Agent: "claude", Transcript: "testdata/claude-2.1.358.jsonl"}))(t), nil)
}

func TestASubagentThatWasAskedTwice(t *testing.T) {
	s := &board.Session{ID: "claude:s", Agent: "claude", Transcript: "testdata/claude-2.1.358.jsonl", Subagents: []board.Subagent{
		{ID: "a", State: board.Ended, Transcript: "testdata/claude-2.1.358-subagent.jsonl", StartedAt: time.Date(2026, 12, 25, 10, 1, 53, 0, time.UTC)},
		{ID: "gone", State: board.Ended, Transcript: "testdata/none.jsonl"},
	}}
	team := must(new(control.Local).Team(t.Context(), s))(t)
	d := team.Delegations["a"]
	equal(t, "goal", d.Goal, "BGSUBAGENT [SUBAGENT SAY Three callers.]")
	equal(t, "messages", timeline(d.Messages), `← from parent: SUBAGENT SAY Three callers.
← from Scripted subagent: Three callers.
→ to parent: Done.
← from parent: SAY And a fourth.
→ to parent: And a fourth. Address this before completing your current task.
`)
	equal(t, "result", d.Result, d.Messages[4].Text)
	equal(t, "names the missing file", strings.Contains(team.Delegations["gone"].Problem, "none.jsonl"), true)
}
