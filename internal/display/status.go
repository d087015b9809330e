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

// DoneStatus is the status of a result that the user has not seen.
func DoneStatus() Status { return Status{"✓", lang.Term(board.Done), Fresh} }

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
		if status.Word == lang.TermIn(voice, s.State) {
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

// LinkMeaning explains a LinkMark.
func LinkMeaning(link board.Link) string {
	if link == board.Ambiguous {
		return lang.T("Several transcripts fit its process")
	}
	return lang.T("Its transcript was inferred")
}

// Activity is what a session asks, does or last said. Until a turn's first action, it is what the user asked for.
func Activity(s *board.Session) string {
	switch {
	case s.Run != nil && s.Run.Error != "":
		return s.Run.Error
	case s.Prompt != nil && s.Prompt.Text != "":
		return fromFolder(s.Prompt.Text, s.Cwd)
	case (s.Reason == board.Interrupted || s.Reason == board.Crashed) && !repeats(s.LastAction, s.LastReply): // it may never have run
		return lang.T("stopped at {0}", fromFolder(s.LastAction, s.Cwd))
	case s.State == board.Working && s.LastAction == "" && s.LastPrompt != "":
		return lang.T("you") + ": " + opening(s.LastPrompt)
	case s.State == board.Waiting, s.State == board.Working, s.Reason == board.Interrupted, s.LastReply == "":
		return fromFolder(s.LastAction, s.Cwd)
	}
	return opening(s.LastReply)
}

func opening(message string) string {
	const gist = 200 // cells of its first line, which may be a whole paragraph
	first, _, _ := strings.Cut(message, "\n")
	if head, _ := prefix(first, gist); len(head) < len(first) {
		return head + ellipsis
	}
	return first
}

// repeats reports whether a last action is empty, or only the start of a text that is shown anyway.
func repeats(action, text string) bool {
	return strings.HasPrefix(cellText(text), strings.TrimSuffix(action, ellipsis))
}

// fromFolder writes "Edit: /src/api/cart.js" as "Edit: ./cart.js", so that a narrow column keeps the file's name.
func fromFolder(action, folder string) string {
	tool, path, _ := strings.Cut(action, ": ")
	if rest, inside := strings.CutPrefix(path, folder); inside && folder != "" && rest != "" && (rest[0] == '/' || rest[0] == '\\') {
		return tool + ": ." + rest
	}
	return action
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
