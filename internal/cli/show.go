package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/fleet/stream"
	"github.com/flocktop/flocktop/internal/wire"
)

type showOptions struct {
	json     bool
	all      bool
	parts    board.Parts
	last     int
	subagent string
}

// lastTurns is how many entries the overview has.
const lastTurns = 15

func showCommand(env *Env) *cobra.Command {
	var o showOptions
	command := &cobra.Command{
		Use:   "show SESSION",
		Short: "Print what one session is doing and has done, with the evidence for its state",
		Long: `Print an overview of one session, or the parts of it that the flags name.
A subagent's id works as SESSION too.`,
		Example: `  flocktop show api
  flocktop show api --commands --last 5
  flocktop show api --subagent Explore --conversation`,
		Args:              oneArgument("a session's id, name, pid or project"),
		ValidArgsFunction: env.completeSession,
		RunE: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("last") && o.last < 1 {
				return usagef("--last needs a number of entries, 1 or more")
			}
			if command.Flags().Changed("subagent") && o.subagent == "" {
				return usagef("--subagent needs a subagent's id or name")
			}
			if o.all {
				o.parts = board.AllParts()
			}
			return env.show(command.Context(), args[0], &o)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVar(&o.parts.Conversation, "conversation", false, "the prompts and replies")
	flags.BoolVar(&o.parts.Timeline, "timeline", false, "the turns, tool calls and errors, a line each")
	flags.BoolVar(&o.parts.Commands, "commands", false, "the commands, with their exit codes and output")
	flags.BoolVar(&o.parts.Files, "files", false, "the files that it changed")
	flags.BoolVar(&o.parts.Todo, "todo", false, "its to-do list")
	flags.BoolVar(&o.parts.Subagents, "subagents", false, "the subagents, with their goals, messages and results")
	flags.BoolVar(&o.parts.Answer, "answer", false, "the final answer")
	flags.BoolVar(&o.all, "all", false, "all of those parts")
	flags.IntVarP(&o.last, "last", "n", 0, "only the last `N` entries of the conversation, timeline and commands")
	flags.StringVar(&o.subagent, "subagent", "", "show the session's subagent with this `ID` or name instead")
	flags.BoolVar(&o.json, "json", false, "print JSON: the parts named, or else those of the overview")
	return command
}

func (env *Env) show(ctx context.Context, name string, o *showOptions) error {
	s, parent, err := env.findShown(ctx, name, o.subagent)
	if err != nil {
		return err
	}
	named := o.parts != board.Parts{}
	d, err := o.read(ctx, env, s, parent)
	switch {
	case err != nil && (named || ctx.Err() != nil):
		return fmt.Errorf("%s: %w", s.ID, err)
	case err != nil && !errors.Is(err, control.ErrNoStory): // what the board knows is still worth printing
		env.remark("%s: %v", s.ID, err)
	}
	switch {
	case o.json:
		return wire.Write(env.Stdout, wire.FromDepth(s, &d), env.Interactive)
	case !named:
		return display.Overview(env.Stdout, s, &d, env.display())
	}
	empty, err := display.InDepth(env.Stdout, s, &d, o.parts, env.display())
	if len(empty) > 0 {
		env.remark("it has no %s", strings.Join(empty, ", and no "))
	}
	return err
}

func (o *showOptions) read(ctx context.Context, env *Env, s, parent *board.Session) (d board.Depth, err error) {
	var from interface {
		control.Reader
		Capacity(context.Context, board.StoryRef) (*int, error)
		Goal(ctx context.Context, parent, subagent *board.Session) (string, error)
	} = new(control.Local)
	if s.Remote {
		from = env.hosts.fleet
	}
	if o.parts != (board.Parts{}) {
		return control.Depth(ctx, from, s, o.parts, o.last)
	}
	// Scripts poll this, so it takes only the parts that lie at the transcript's end.
	d, err = control.Depth(ctx, from, s, board.Parts{Timeline: true, Todo: true, Answer: true}, cmp.Or(o.last, lastTurns))
	if err == nil && len(s.Subagents) > 0 && !o.json {
		d.Team.Capacity, err = from.Capacity(ctx, s.StoryRef())
	}
	if err == nil && parent != nil {
		d.Goal, err = from.Goal(ctx, parent, s)
	}
	return d, err
}

// findShown finds a session, or a subagent and its parent.
func (env *Env) findShown(ctx context.Context, name, subagent string) (s, parent *board.Session, err error) {
	var among []*board.Session
	s, err = env.whereNamed(ctx, name, stream.Want{Measured: true}, func(here string) (found *board.Session, err error) {
		name = here
		found, among, err = env.lookFor(ctx, name)
		return found, err
	})
	switch {
	case err == nil && subagent != "":
		among = []*board.Session{s}
		if s, err = board.FindSubagent(subagent, s); errors.Is(err, board.ErrNoSubagent) {
			err = fmt.Errorf("%w; `%s` lists them", err, board.Advice("show", among[0].ID, "--subagents"))
		}
	case errors.Is(err, board.ErrNoSession) && subagent == "":
		if found, subErr := board.FindSubagent(name, among...); !errors.Is(subErr, board.ErrNoSubagent) {
			s, err = found, subErr
		}
	}
	if err != nil || s.SubagentOf == "" {
		return s, nil, err
	}
	top := among[slices.IndexFunc(among, func(top *board.Session) bool { return top.ID == s.SubagentOf })]
	if parent = top; s.Parent != top.ID {
		parent, err = board.FindSubagent(s.Parent, top)
	}
	return s, parent, err
}
