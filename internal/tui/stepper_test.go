package tui

import (
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

func asksTwoQuestions() board.Session {
	s := asks("ant", 1, "p1")
	s.Reason, s.Prompt = board.Question, &board.Prompt{
		ID: "p1", Text: "Which colour?\nWhich sizes?", Detail: "Red: Warm\nBlue: Cold\nSmall\nMedium\nLarge: Costs more", Answerable: true,
		Questions: []board.Choice{
			{Text: "Which colour?", Options: []board.Option{{ID: "1", Label: "Red"}, {ID: "2", Label: "Blue"}}},
			{Text: "Which sizes?", Several: true, Options: []board.Option{{ID: "1", Label: "Small"}, {ID: "2", Label: "Medium"}, {ID: "3", Label: "Large"}}},
		},
	}
	return s
}

func TestSeveralQuestionsAreOneAnswer(t *testing.T) {
	for _, height := range []int{24, 8} {
		ui := start(t, boardOf(asksTwoQuestions()))
		ui.resize(80, height)
		ui.calmly("o", "1", "backspace", "3", "2", "enter")
		ui.shows("Pick at least one")
		ui.calmly("3", "2", "1", "2")
		ui.shows("✓ 1. Small", "  2. Medium", "✓ 3. Large", "enter send")
		ui.did()
		ui.calmly("enter")
		ui.did("ant p1 2 1+3")
		ui.shows("answered Blue; Small + Large")
		ui.jumpedTo()
	}
}

func TestPicksAreGuardedAsAnswersAre(t *testing.T) {
	ui := start(t, boardOf(asksTwoQuestions()))
	ui.calmly("1")
	for range 50 {
		ui.pass(40 * time.Millisecond)
		ui.press("1")
	}
	ui.hides("✓ 1. Small")
	ui.pass(time.Second)
	ui.click("2. Medium")
	ui.press("enter")
	ui.shows("✓ 2. Medium", "too fast")

	next := asksTwoQuestions()
	next.Prompt.ID = "p2"
	ui.send(boardOf(next))
	ui.press("1")
	ui.hides("✓")
	ui.did()
}

func TestOneQuestionMayTakeSeveralPicks(t *testing.T) {
	s := asksTwoQuestions()
	s.Prompt.Questions, s.Prompt.Options = s.Prompt.Questions[1:], s.Prompt.Questions[1].Options
	ui := start(t, boardOf(s))
	ui.calmly("2", "3", "enter")
	ui.did("ant p1 2+3")
}
