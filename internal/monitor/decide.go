package monitor

import (
	"cmp"
	"slices"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
)

// decide is the one place where a state is chosen. It returns the verdict, and
// the signals as evidence with the deciding one marked.
//
//  1. A stopped process does nothing, whatever its files last said.
//  2. The most trusted signal gives the state; among equals, the most urgent.
//  3. A failed turn outranks "idle", as agents report those alike. A hook's word is too weak for that.
//  4. Signals that agree on the state fill in the reason, the time and the text of an error.
func decide(o *agent.Observation) (agent.Signal, []board.Evidence) {
	signals := slices.Clone(o.Signals)
	slices.SortStableFunc(signals, func(a, b agent.Signal) int {
		return cmp.Or(cmp.Compare(b.Trust, a.Trust), cmp.Compare(urgency(a.State), urgency(b.State)))
	})
	winner := slices.IndexFunc(signals, func(s agent.Signal) bool { return s.State != "" })
	if winner >= 0 && signals[winner].State == board.Idle {
		if failed := slices.IndexFunc(signals, func(s agent.Signal) bool { return s.Reason == board.Error && s.Trust > agent.Hooked }); failed >= 0 {
			winner = failed
		}
	}
	// Work that goes on elsewhere is not held up by its terminal.
	if o.Process != nil && o.Process.Stopped && (!o.Hosted || winner < 0 || signals[winner].State == board.Idle) {
		stopped := agent.Signal{Source: "process", Saw: "it is stopped, as by Ctrl-Z", State: board.Idle, Reason: board.Suspended}
		signals, winner = append([]agent.Signal{stopped}, signals...), 0
	}
	if winner < 0 {
		silence := agent.Signal{Source: "process", Saw: "it is alive, and nothing readable tells more", State: board.Unknown}
		signals, winner = append(signals, silence), len(signals)
	}

	verdict := signals[winner]
	evidence := make([]board.Evidence, len(signals))
	for i, s := range signals {
		evidence[i] = board.Evidence{Topic: board.AboutState, Source: s.Source, Saw: s.Saw, At: s.Since, Decided: i == winner}
		if s.State != verdict.State {
			continue
		}
		verdict.Reason, verdict.Since = cmp.Or(verdict.Reason, s.Reason), cmp.Or(verdict.Since, s.Since)
		if verdict.Prompt == nil && s.Reason == verdict.Reason && s.Reason == board.Error {
			verdict.Prompt = s.Prompt
		}
	}
	return verdict, evidence
}

func urgency(state board.State) int {
	if state == "" {
		return len(board.States())
	}
	return slices.Index(board.States(), state)
}
