package cli

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/agent/all"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/hook"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/when"
)

// recently is how far back --all and the board's ended sessions go.
const recently = 24 * time.Hour

// selection is the flags that choose sessions.
type selection struct {
	all            bool
	since          string
	states, agents []string
}

func stateNames() []string {
	var names []string
	for _, state := range board.States() {
		names = append(names, string(state))
	}
	return names
}

// filterNames are the states, and the two words of the board that people take for states.
func filterNames() []string { return append(stateNames(), string(board.Done), string(board.Error)) }

func (s *selection) addFlags(command *cobra.Command, env *Env) {
	flags := command.Flags()
	flags.BoolVarP(&s.all, "all", "a", false, "add the hidden sessions, and those that ended in the last 24 hours")
	flags.StringVar(&s.since, "since", "", "add those that ended since `WHEN` instead: "+when.Examples)
	flags.StringSliceVar(&s.states, "state", nil, "only sessions in this `STATE`: "+strings.Join(filterNames(), ", "))
	flags.StringSliceVar(&s.agents, "agent", nil, "only sessions of this `AGENT`: claude, codex, gemini or any other name on the board")
	completeFlag(command, "state", filterNames())
	_ = command.RegisterFlagCompletionFunc("agent", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return env.agentNames(), cobra.ShellCompDirectiveNoFileComp
	})
}

// query checks the flags, and returns what to ask the monitor for.
func (s *selection) query(now time.Time) (query monitor.Query, err error) {
	if err := checkValues("state", s.states, filterNames()); err != nil {
		return query, err
	}
	// Any tool can put itself on the board, so no name is wrong.
	for i, name := range s.agents {
		if s.agents[i] = hook.AgentNamed(name, all.Agents()); strings.TrimSpace(name) == "" {
			return query, usagef("--agent needs a name, such as %s", strings.Join(all.Names()[:2], " or "))
		}
	}
	if s.all || slices.Contains(s.states, string(board.Ended)) {
		query.Ended = recently
	}
	if s.since != "" {
		query.Ended, err = parseSince(s.since, now)
	}
	return query, err
}

func (s *selection) filter(b *board.Board) *board.Board {
	among := func(values []string, value string) bool { return len(values) == 0 || slices.Contains(values, value) }
	return b.Filter(func(session *board.Session) bool {
		inState := among(s.states, string(session.State)) ||
			session.Reason == board.Error && among(s.states, string(board.Error)) ||
			session.Unseen && !session.Failed() && among(s.states, string(board.Done))
		return (s.all || !session.Hidden) && inState && among(s.agents, session.Agent)
	})
}

func (s *selection) narrowed() bool { return len(s.states)+len(s.agents) > 0 }
