package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/agent/all"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/hook"
	"github.com/flocktop/flocktop/internal/when"
	"github.com/flocktop/flocktop/internal/wire"
)

type searchOptions struct {
	board.SearchQuery
	since string
	json  bool
}

func searchCommand(env *Env) *cobra.Command {
	var o searchOptions
	command := &cobra.Command{
		Use:   "search TEXT...",
		Short: "Find the sessions whose title, prompts or replies hold a text",
		Long: `Find the sessions, of any age, whose title, prompts or replies hold a text.

The words are one phrase, in any case. Each session is listed once, by its last
mention, and the latest comes first. It exits 1 if there is none.`,
		Example: `  flocktop search rate limiter
  flocktop search --agent codex --since 2w -- --force`,
		RunE: func(command *cobra.Command, args []string) error {
			o.Text = strings.Join(args, " ")
			return o.run(command.Context(), env)
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&o.Agents, "agent", nil, "only sessions of this `AGENT`")
	flags.StringVar(&o.since, "since", "", "only what was said since `WHEN`: "+when.Examples)
	flags.IntVarP(&o.Limit, "limit", "n", 20, "at most `N` sessions; 0 for all")
	flags.BoolVar(&o.json, "json", false, "print JSON")
	completeFlag(command, "agent", all.Names())
	return command
}

func (o *searchOptions) check(env *Env) (err error) {
	switch {
	case strings.TrimSpace(o.Text) == "":
		return usagef("search needs a text to look for")
	case o.Limit < 0:
		return usagef("--limit %d is not a number of sessions; 0 lists all", o.Limit)
	}
	for i, name := range o.Agents {
		if o.Agents[i] = hook.AgentNamed(name, all.Agents()); !slices.Contains(all.Names(), o.Agents[i]) {
			return usagef("--agent %q is no agent that flocktop knows; try claude or codex", name)
		}
	}
	o.Since, _, err = pastPeriod(o.since, "", env.Now())
	return err
}

func (o *searchOptions) run(ctx context.Context, env *Env) error {
	if err := o.check(env); err != nil {
		return err
	}
	s, err := env.setup()
	if err != nil {
		return err
	}
	found, err := env.control(s).Search(ctx, o.SearchQuery)
	if err != nil {
		return err
	}
	if o.json {
		err = wire.Write(env.Stdout, wire.FromFound(&found), env.Interactive)
	} else {
		err = display.Hits(env.Stdout, found.Hits, env.display())
		env.remarkProblems(&board.Board{Problems: found.Problems})
	}
	switch {
	case err != nil:
		return err
	case len(found.Hits) == 0:
		env.remark("no session mentions %q", o.Text)
		return errReported
	case found.More && !o.json:
		env.remark("these are the latest %d; --limit 0 lists all", o.Limit)
	}
	return nil
}
