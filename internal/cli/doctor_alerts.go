package cli

import (
	"cmp"
	"fmt"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/config"
	"github.com/flocktop/flocktop/internal/notify"
	"github.com/flocktop/flocktop/internal/text"
)

// failureMatters is how long a channel's last failure makes doctor fail. After that it is a note.
const failureMatters = 24 * time.Hour

// alertsReport is the part of `doctor --json` about alerts.
type alertsReport struct {
	Sender *senderReport `json:"sender"`
	quietJSON
	Channels []channelReport `json:"channels"`
}

type senderReport struct {
	PID       int        `json:"pid"`
	Command   string     `json:"command"`
	Since     *time.Time `json:"since"`
	Suspended bool       `json:"suspended"`
}

type channelReport struct {
	Name        string         `json:"name"`
	Available   bool           `json:"available"`
	Detail      string         `json:"detail"`
	LastSent    *time.Time     `json:"last_sent"`
	LastFailure *failureReport `json:"last_failure"`
	Test        *string        `json:"test"` // "sent" or "failed"
}

type failureReport struct {
	At      *time.Time `json:"at"`
	Message string     `json:"message"`
}

func checkAlerts(e *examination) {
	quiet, err := notify.QuietAt(e.dirs.State, e.env.Now())
	e.problem("quiet", err)
	e.alerts.quietJSON = quietAsJSON(quiet)

	place := board.Place{Source: "alerts", Detail: nobodySends}
	if holder, held := notify.WhoHolds(e.dirs.State); held {
		e.alerts.Sender = &senderReport{holder.PID, holder.Command, knownTime(holder.Since), holder.Suspended}
		place.Found, place.Detail = !holder.Suspended, fmt.Sprintf("sent by %s, pid %d", text.Name(holder.Command), holder.PID)
		if holder.Suspended {
			place.Detail += ", which is suspended; any other board or watcher takes over"
		}
	}
	if quiet.On {
		place.Detail += "; " + describeQuiet(quiet, e.env.Now())
	}
	e.place(place)

	channels := notify.Channels(e.config.Notify, notify.Surroundings{Getenv: e.env.Getenv, Terminal: e.env.ownTerminal()})
	tested := false
	for _, health := range notify.Examine(e.env.Context, e.dirs.State, channels, e.testAlert, e.env.Now) {
		e.reportChannel(health)
		tested = tested || !health.Absent
	}
	if e.testAlert && !tested {
		e.problem("alerts", fmt.Errorf("there is no channel to test here; set one under [notify] in %s", config.Path(e.dirs.Config)))
	}
}

func (e *examination) reportChannel(h notify.Health) {
	ago := func(t time.Time) string { return notify.Span(max(e.env.Now().Sub(t), 0)) + " ago" }
	report := channelReport{
		Name: h.Name, Available: !h.Absent && (h.Err == nil || h.Tested), Detail: text.Line(h.Route, 400), LastSent: knownTime(h.SentAt),
	}
	if h.Failure != "" {
		report.LastFailure = &failureReport{knownTime(h.FailedAt), h.Failure}
	}
	place := board.Place{Source: h.Name, Found: report.Available, Detail: report.Detail}
	switch failed := "failed " + ago(h.FailedAt) + ": " + h.Failure; {
	case h.Err != nil:
		place.Found, place.Detail = false, "does not work"
		e.problem(h.Name, h.Err)
		if e.testAlert {
			report.Test, place.Detail = new("failed"), "the test alert failed"
		}
	case h.Tested:
		report.Test, place.Detail = new("sent"), place.Detail+"; the test alert was sent"
	case h.Failing() && e.env.Now().Sub(h.FailedAt) < failureMatters:
		place.Found, place.Detail = false, place.Detail+"; its last alert failed"
		e.problem(h.Name, fmt.Errorf("%s; to try again: flocktop doctor --test-alert", failed))
	default:
		if h.Absent && !h.SentAt.IsZero() {
			place.Detail += " for this command; another flocktop last sent one " + ago(h.SentAt)
		} else if !h.SentAt.IsZero() {
			place.Detail += "; last sent " + ago(h.SentAt)
		}
		if h.Failure != "" {
			e.note(h.Name, failed)
		}
	}
	report.Detail = cmp.Or(report.Detail, place.Detail)
	e.place(place)
	e.alerts.Channels = append(e.alerts.Channels, report)
}
