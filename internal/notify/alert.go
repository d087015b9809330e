// Package notify turns a stream of Boards into alerts.
//
//	Boards ─► rules ─► Alerts ─► outbox ─► a goroutine for each Channel
//
// The rules are a pure function of a board, a clock and a memory. That memory
// and the outbox are kept in the state folder by whichever Sender holds the
// lock, so the next holder goes on where the last one stopped.
package notify

import (
	"cmp"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/text"
)

// Kind is what an alert tells. The set may grow.
type Kind string

// The kinds.
const (
	Waiting   Kind = "waiting"
	Reminder  Kind = "reminder"
	Summary   Kind = "summary" // of a burst, or of what waits when quiet ends
	Finished  Kind = "finished"
	Failed    Kind = "failed" // of a headless run
	Crashed   Kind = "crashed"
	Leftover  Kind = "leftover"
	Unwell    Kind = "health"
	NearLimit Kind = "limit"
	Test      Kind = "test"
	Withdrawn Kind = "withdrawn" // what was shown under the key is no longer so
)

// Alert is one thing to tell the user. Its text is safe to print, and not yet escaped for any channel.
type Alert struct {
	Kind Kind `json:"kind"`
	// Key is shared by alerts that replace one another. One without a key is never withdrawn.
	Key       string    `json:"key"`
	Title     string    `json:"title"` // one line
	Body      string    `json:"body"`
	Subjects  []Subject `json:"subjects"` // a click goes to the first
	Leftovers []Left    `json:"leftovers,omitempty"`
}

// Subject is a session, as an alert tells of it.
type Subject struct {
	ID         string       `json:"id"`
	Host       string       `json:"host"`
	Agent      string       `json:"agent"`
	Project    string       `json:"project"`
	Label      string       `json:"label"`
	Location   string       `json:"location"`
	LastAction string       `json:"last_action"`
	Reason     board.Reason `json:"reason"`
	PromptID   string       `json:"prompt_id"`
	Detail     string       `json:"detail"`
	Tmux       string       `json:"tmux"` // the socket of the server that shows it
}

// These limits, in bytes, keep an alert within every service's own, even once it is escaped.
const (
	maxLabel   = 60
	maxDetail  = 400
	maxInList  = 80
	listedRows = 5
)

const summaryKey = "summary"

func keyOf(s *board.Session) string { return board.OnHost(s.Host, s.HostID()) }

func hostIn(key string) string {
	host, _, _ := strings.Cut(key, "/")
	return host
}

func labelOf(s *board.Session) string { return cmp.Or(s.Name, s.Project, s.Agent) }

func subjectOf(s *board.Session) Subject {
	subject := Subject{
		ID: s.ID, Host: s.Host, Agent: s.Agent, Project: s.Project, Reason: s.Reason,
		Label: text.Line(labelOf(s), maxLabel), LastAction: text.Line(s.LastAction, maxDetail),
	}
	if s.Remote {
		subject.Label = board.OnHost(s.Host, subject.Label)
	}
	if t := s.Terminal; t != nil {
		subject.Location = text.Line(cmp.Or(t.Location, t.TTY), maxLabel)
		if t.Kind == "tmux" && !s.Remote {
			subject.Tmux = t.Address
		}
	}
	if s.Prompt != nil {
		subject.PromptID, subject.Detail = s.Prompt.ID, text.Block(s.Prompt.Text, maxDetail)
	}
	return subject
}

// first is the zero Subject for an alert that is about no session.
func (a *Alert) first() Subject {
	if len(a.Subjects) == 0 {
		return Subject{}
	}
	return a.Subjects[0]
}

// needs stands after a session's label in a list.
func needs(reason board.Reason) string {
	switch reason {
	case board.Permission:
		return lang.T("needs permission")
	case board.Question:
		return lang.T("has a question")
	case board.Plan:
		return lang.T("has a plan to review")
	case board.Error:
		return lang.T("stopped on an error")
	}
	return lang.T("is waiting for you")
}

func waitTitle(label string, reason board.Reason) string {
	switch reason {
	case board.Permission:
		return lang.T("{0} needs permission", label)
	case board.Question:
		return lang.T("{0} has a question", label)
	case board.Plan:
		return lang.T("{0} has a plan to review", label)
	case board.Error:
		return lang.T("{0} stopped on an error", label)
	}
	return lang.T("{0} is waiting for you", label)
}

// whereabouts is the last line of a body: "claude · Fix login · work:2.0".
func whereabouts(s *board.Session, subject Subject) string {
	return join(" · ", text.Line(s.Agent, maxLabel), text.Line(s.Title, maxLabel), subject.Location)
}

func waitAlert(kind Kind, key string, s *board.Session, waited time.Duration) Alert {
	subject := subjectOf(s)
	title := waitTitle(subject.Label, s.Reason)
	if kind == Reminder {
		title = lang.T("{0} (for {1})", title, spoken(waited))
	}
	return Alert{Kind: kind, Key: key, Title: title, Body: join("\n", subject.Detail, whereabouts(s, subject)), Subjects: []Subject{subject}}
}

func summaryAlert(kind Kind, sessions []*board.Session) Alert {
	a := Alert{Kind: kind, Key: summaryKey, Title: lang.N(len(sessions), "{0} session is waiting for you", "{0} sessions are waiting for you")}
	var rows []string
	for i, s := range sessions {
		subject := subjectOf(s)
		a.Subjects = append(a.Subjects, subject)
		if i < listedRows {
			rows = append(rows, subject.Label+": "+cmp.Or(text.Line(subject.Detail, maxInList), needs(s.Reason)))
		}
	}
	if more := len(sessions) - listedRows; more > 0 {
		rows = append(rows, lang.T("and {0} more", more))
	}
	a.Body = join("\n", rows...)
	return a
}

func finishedAlert(s *board.Session, took time.Duration) Alert {
	subject := subjectOf(s)
	title := lang.T("{0} finished after {1}", subject.Label, spoken(took))
	if s.Reason == board.Background {
		title = lang.T("{0} finished after {1}; a command still runs", subject.Label, spoken(took))
	}
	return Alert{
		Kind: Finished, Title: title,
		Body: join("\n", text.Line(s.LastReply, maxDetail/2), whereabouts(s, subject)), Subjects: []Subject{subject},
	}
}

// Span writes a length of time as people say it: "45s", "12m", "1h5m".
func Span(d time.Duration) string {
	if d = d.Round(time.Second); d < time.Minute {
		return d.String()
	}
	span := strings.TrimSuffix(d.Round(time.Minute).String(), "0s")
	return strings.Replace(span, "h0m", "h", 1)
}

// spoken is Span in the user's language, whose units may be words.
func spoken(d time.Duration) string {
	switch {
	case lang.Current() == lang.English:
		return Span(d)
	case d < time.Minute:
		return display.Duration(d)
	}
	return display.Duration(d.Round(time.Minute))
}

// join leaves out the parts that are empty.
func join(between string, parts ...string) (joined string) {
	for _, part := range parts {
		if joined != "" && part != "" {
			joined += between
		}
		joined += part
	}
	return joined
}
