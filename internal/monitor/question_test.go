package monitor_test

import (
	"path/filepath"
	"testing"

	"github.com/flocktop/flocktop/internal/agent/agenttest"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/story"
)

func TestAConversationHoldsAQuestionAndItsAnswerAndNoOtherCall(t *testing.T) {
	for agent, transcript := range map[string]string{
		"claude": "claude-2.1.358/subagent-permission-held-by-hook/home/projects/-home-user-proj/d5786c4c-2617-40f2-86ae-d9da8f6cc214.jsonl",
		"codex":  "codex-0.177.3/questions-errors/home/sessions/2026/12/25/rollout-2026-12-25T05-59-13-01a2abc8-301b-7d13-a7e8-6c1a8265d9ea.jsonl",
	} {
		ref := board.StoryRef{Agent: agent, Transcript: filepath.Join("testdata", transcript)}
		page, err := story.Read(t.Context(), agenttest.OpenStory, ref, func(source story.Source) (board.Story, error) {
			return story.Page(t.Context(), source, true, board.StoryQuery{Part: board.PartConversation})
		})
		check(t, err)
		var calls []string
		for _, e := range page.Entries {
			if e.Kind == board.EntryCall && (e.Call.Status != board.CallDeclined || !e.Call.Question) {
				calls = append(calls, e.Text+" "+e.Call.Output)
			}
		}
		equal(t, agent, calls, []string{"Which colour? Blue"})
	}
}
