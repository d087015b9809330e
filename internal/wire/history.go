package wire

import (
	"math"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// WaitStats is what `stats --json` prints.
type WaitStats struct {
	Schema          int            `json:"schema"`
	Since           *string        `json:"since"`
	Until           *string        `json:"until"`
	ObservedSeconds float64        `json:"observed_seconds"`
	ObservedPercent float64        `json:"observed_percent"`
	Rows            []ProjectWaits `json:"rows"`
	Total           Waits          `json:"total"`
	Problems        []Problem      `json:"problems"`
}

// ProjectWaits is the waits of one project.
type ProjectWaits struct {
	Project *string `json:"project"`
	Waits
}

// Waits sums up some waits.
type Waits struct {
	Count          int      `json:"count"`
	Open           int      `json:"open"`
	MeanSeconds    *float64 `json:"mean_seconds"`
	LongestSeconds *float64 `json:"longest_seconds"`
	TotalSeconds   float64  `json:"total_seconds"`
}

// FromWaitStats converts the statistics of waits.
func FromWaitStats(s *board.WaitStats) WaitStats {
	return WaitStats{
		Schema, moment(s.Since), moment(s.Until), seconds(s.Observed), *tenths(new(s.ObservedPercent())),
		all(s.Projects, func(w *board.Waits) ProjectWaits { return ProjectWaits{known(w.Project), fromWaits(w)} }),
		fromWaits(&s.Total), FromProblems(s.Problems),
	}
}

func fromWaits(w *board.Waits) Waits {
	out := Waits{Count: w.Count, Open: w.Open, TotalSeconds: seconds(w.Total)}
	if w.Count > 0 {
		out.MeanSeconds, out.LongestSeconds = new(seconds(w.Mean())), new(seconds(w.Longest))
	}
	return out
}

func seconds(d time.Duration) float64 { return math.Round(d.Seconds()*10) / 10 }

// Digest is what `digest --json` prints.
type Digest struct {
	Schema          int       `json:"schema"`
	GeneratedAt     *string   `json:"generated_at"`
	Since           *string   `json:"since"`
	Waiting         []Event   `json:"waiting"`
	Failed          []Event   `json:"failed"`
	Finished        []Event   `json:"finished"`
	Stopped         []Event   `json:"stopped"`
	Working         []Event   `json:"working"`
	Waits           *Waits    `json:"waits"` // null if no time was observed
	ObservedSeconds float64   `json:"observed_seconds"`
	Problems        []Problem `json:"problems"`
}

// Brief is enough of a session to know it by, and to ask for the rest.
type Brief struct {
	ID      string        `json:"id"`
	Agent   string        `json:"agent"`
	Host    string        `json:"host"`
	State   board.State   `json:"state"`
	Reason  *board.Reason `json:"reason"`
	Cwd     *string       `json:"cwd"`
	Project *string       `json:"project"`
	Title   *string       `json:"title"`
	Name    *string       `json:"name"`
}

func briefOf(s *board.Session) Brief {
	return Brief{s.ID, s.Agent, s.Host, s.State, known(s.Reason), known(s.Cwd), known(s.Project), known(s.Title), known(s.Name)}
}

// Event is a session's entry in a digest.
type Event struct {
	Brief
	At   *string `json:"at"`
	Text *string `json:"text"`
}

// FromDigest converts a digest.
func FromDigest(d *board.Digest) Digest {
	events := func(list []board.Event) []Event {
		return all(list, func(e *board.Event) Event { return Event{briefOf(&e.Session), moment(e.At), known(e.Text)} })
	}
	out := Digest{
		Schema: Schema, GeneratedAt: moment(d.At), Since: moment(d.Since),
		Waiting: events(d.Waiting), Failed: events(d.Failed), Finished: events(d.Finished), Stopped: events(d.Stopped), Working: events(d.Working),
		ObservedSeconds: seconds(d.Waits.Observed), Problems: FromProblems(d.Problems),
	}
	if d.Waits.Observed > 0 {
		out.Waits = new(fromWaits(&d.Waits.Total))
	}
	return out
}

// Resume is what `resume --json` prints.
type Resume struct {
	Schema  int         `json:"schema"`
	Session string      `json:"session"`
	State   board.State `json:"state"`
	Command *Command    `json:"command"`
	Line    string      `json:"line"`
}

// FromResume converts a session that has a command to resume it.
func FromResume(s *board.Session) Resume {
	return Resume{Schema, s.ID, s.State, fromCommand(s.Resume), s.Resume.ShellLine()}
}
