package display

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

// Status is how a state is shown. Shape and word carry it, so colour is never needed.
type Status struct {
	Glyph, Word string
	Role        Role
}

// StateStatus is the status of a state, whatever its reason.
func StateStatus(state board.State) Status { return stateStatusIn(lang.InUse(), state) }

func stateStatusIn(voice lang.Voice, state board.State) Status {
	switch state {
	case board.Waiting:
		return Status{"◆", lang.TermIn(voice, state), Attention}
	case board.Working:
		return Status{"●", lang.TermIn(voice, state), Busy}
	case board.Idle:
		return Status{"○", lang.TermIn(voice, state), Muted}
	case board.Ended:
		return Status{"·", lang.TermIn(voice, state), Faint}
	default:
		return Status{"?", lang.TermIn(voice, board.Unknown), Faint}
	}
}

// StatusOf is a session's status. Its word is the reason, where that says more than the state.
func StatusOf(s *board.Session) Status { return StatusIn(lang.InUse(), s) }

// StatusIn is StatusOf in a given language.
func StatusIn(voice lang.Voice, s *board.Session) Status {
	status := stateStatusIn(voice, s.State)
	if s.Stale && s.State != board.Ended {
		return Status{status.Glyph, voice.T("stale"), Faint} // the glyph tells the last state that is known
	}
	switch s.Reason {
	case "", board.Model, board.Tool, board.Subagents, board.Done, board.Exited:
	case board.Error, board.Crashed:
		return Status{"✗", lang.TermIn(voice, s.Reason), Danger}
	case board.Retry:
		status.Word, status.Role = voice.T("retrying"), Caution
	default:
		status.Word = lang.TermIn(voice, s.Reason)
	}
	if s.Dormant && !s.Unseen {
		status.Word, status.Role = voice.T("dormant"), Caution
	}
	if s.Unseen && (s.State == board.Idle || s.State == board.Ended) {
		status.Glyph, status.Role = "✓", Fresh
		if status.Word == lang.TermIn(voice, board.Idle) {
			status.Word = lang.TermIn(voice, board.Done)
		}
	}
	return status
}

// Line is the glyph and the word.
func (s Status) Line() Line { return Text(s.Role, s.Glyph+" "+s.Word) }

// Title is what a session is called: the user's name for it, or else the agent's title.
func Title(s *board.Session) string { return cellText(cmp.Or(s.Name, s.Title)) }

// Where is a session's terminal as the user knows it, or the app that hosts it, or "detached" if it lives without either.
func Where(s *board.Session) string {
	switch t := s.Terminal; {
	case t != nil:
		return cmp.Or(t.Location, t.Pane, t.Kind, strings.TrimPrefix(t.TTY, "/dev/"))
	case s.State == board.Ended:
		return ""
	case s.Run != nil:
		return lang.T("headless")
	}
	return cmp.Or(s.Setup.App, lang.T("detached"))
}

// LinkMark follows the name of an agent whose process was not surely tied to its transcript.
func LinkMark(link board.Link) string {
	switch link {
	case board.Inferred:
		return "~"
	case board.Ambiguous:
		return "?"
	default:
		return ""
	}
}

// Activity is what a session asks, does or last said.
func Activity(s *board.Session) string {
	const enough = 1024 // bytes; wider than any window
	switch {
	case s.Run != nil && s.Run.Error != "":
		return s.Run.Error
	case s.Prompt != nil && s.Prompt.Text != "":
		return s.Prompt.Text
	case s.State == board.Waiting, s.State == board.Working, s.Reason == board.Interrupted, s.LastReply == "":
		return s.LastAction
	}
	first, _, _ := strings.Cut(s.LastReply, "\n")
	first, _ = prefix(first, enough)
	return first
}

// Cost is a usage's price, with a "+" if some of its tokens have none. It is empty if none has.
func Cost(u *board.Usage) string {
	switch {
	case u == nil || u.CostUSD == nil:
		return ""
	case u.UnpricedTokens > 0:
		return Dollars(*u.CostUSD) + "+"
	}
	return Dollars(*u.CostUSD)
}

func totalTokens(u *board.Usage) string {
	if u == nil {
		return ""
	}
	return Tokens(u.Total())
}

func portList(ports []int) string {
	var out strings.Builder
	for i, port := range ports {
		if i > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(":" + strconv.Itoa(port))
	}
	return out.String()
}
