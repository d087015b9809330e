//go:build linux

package workload

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/bench/transcript"
)

// Truth is what a correct monitor reports: a row for each live session.
type Truth []Row

// Row is the part of a session in `flocktop list --json` that is checked. A null reads as zero, which no truth is.
type Row struct {
	ID       string `json:"id"`
	State    string `json:"state"`
	PID      int    `json:"pid"`
	Terminal struct {
		Pane string `json:"pane"`
	} `json:"terminal"`
	Usage transcript.Tokens `json:"usage"`
}

// Truth returns the present state of the live sessions.
func (w *Workload) Truth() Truth {
	truth := make(Truth, len(w.live))
	for i, s := range w.live {
		truth[i] = Row{ID: string(s.agent) + ":" + s.ID, State: s.activity.state(), PID: s.pid, Usage: s.Spent()}
		truth[i].Terminal.Pane = s.pane.id
	}
	return truth
}

// Waiting counts the sessions that wait.
func (t Truth) Waiting() int {
	count := 0
	for _, row := range t {
		if row.State == "waiting" {
			count++
		}
	}
	return count
}

// Check returns every way in which the output of `flocktop list --json` departs from the truth.
func (t Truth) Check(listJSON []byte) error {
	var list struct {
		Sessions []Row `json:"sessions"`
		Problems []struct {
			Source  string `json:"source"`
			Message string `json:"message"`
		} `json:"problems"`
	}
	if err := json.Unmarshal(listJSON, &list); err != nil {
		return fmt.Errorf("read flocktop's list: %w", err)
	}
	var faults []string
	unmatched := list.Sessions
	for _, want := range t {
		i := slices.IndexFunc(unmatched, func(row Row) bool { return row.ID == want.ID })
		if i < 0 {
			faults = append(faults, fmt.Sprintf("missing  %+v", want))
			continue
		}
		if got := unmatched[i]; got != want {
			faults = append(faults, fmt.Sprintf("got      %+v", got), fmt.Sprintf("  want   %+v", want))
		}
		unmatched = slices.Delete(unmatched, i, i+1)
	}
	for _, row := range unmatched {
		faults = append(faults, fmt.Sprintf("not live %+v", row))
	}
	if faults == nil {
		return nil
	}
	for _, problem := range list.Problems {
		faults = append(faults, fmt.Sprintf("it says  %s: %s", problem.Source, problem.Message))
	}
	return fmt.Errorf("flocktop's list is wrong:\n%s", strings.Join(faults, "\n"))
}
