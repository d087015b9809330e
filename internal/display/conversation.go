package display

import (
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

// Conversation shows what the user last typed, and what the agent last said and did.
func Conversation(s *board.Session, width int) []Line {
	labelWidth := max(Width(s.Agent), Width(lang.T("you")), Width(lang.T("action")), Width(lang.T("error"))) + 2
	turn := func(label string, role Role, text string) []Line {
		if text == "" {
			return nil
		}
		return WrapAfter(Line(nil).AddFitted(Text(Faint, label), labelWidth), role, text, width)
	}
	action := Muted
	if s.State == board.Working {
		action = Busy
	}
	last := turn(lang.T("action"), action, s.LastAction)
	switch {
	case repeats(s.LastAction, s.LastReply), s.Prompt != nil && repeats(s.LastAction, s.Prompt.Text):
		last = nil
	case s.Reason == board.Error:
		last = turn(lang.T("error"), Danger, s.LastAction)
	}
	return Stack(turn(lang.T("you"), Strong, s.LastPrompt), turn(s.Agent, Plain, s.LastReply), last)
}
