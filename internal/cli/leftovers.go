package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/wire"
)

func leftoverCommands(env *Env) []*cobra.Command {
	return []*cobra.Command{leftoversCommand(env), killCommand(env), keepCommand(env)}
}

func leftoversCommand(env *Env) *cobra.Command {
	var all, asJSON bool
	command := &cobra.Command{
		Use:   "leftovers",
		Short: "List the processes that dead sessions left running",
		Args:  noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			b, err := env.survey(command.Context(), monitor.Query{})
			if err != nil {
				return err
			}
			env.remarkProblems(b)
			listed := b.Leftovers
			if !all {
				listed = b.Offered()
			}
			if asJSON {
				return wire.Write(env.Stdout, wire.Leftovers{Schema: wire.Schema, Leftovers: wire.FromLeftovers(listed)}, env.Interactive)
			}
			err = display.Leftovers(env.Stdout, listed, env.display())
			env.sumUpLeftovers(b)
			return err
		},
	}
	command.Flags().BoolVarP(&all, "all", "a", false, "add those that you keep")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func (env *Env) sumUpLeftovers(b *board.Board) {
	switch offered := b.Offered(); {
	case len(offered) == 0 && env.lacksHosts(b):
	case len(offered) == 0:
		env.remark("%s", lang.T("no leftovers"))
	case slices.ContainsFunc(offered, func(l board.Leftover) bool { return l.Root().Remote != "" }):
		env.remark("%s", lang.T("{0}; `flocktop kill HOST/PID` ends one on another host", display.LeftoversSummary(offered)))
	case slices.ContainsFunc(offered, func(l board.Leftover) bool { return l.Certain() }):
		env.remark("%s", lang.T("{0}; `flocktop kill --all` ends the certain ones", display.LeftoversSummary(offered)))
	default:
		env.remark("%s", lang.T("{0}; `flocktop kill PID` ends one, and `flocktop keep PID` keeps it", display.LeftoversSummary(offered)))
	}
	if summary := display.DormantSummary(b.Sessions); summary != "" {
		env.remark("%s", lang.T("{0}; `flocktop stop SESSION` ends one:", summary))
	}
	clock := display.Clock{Now: env.Now()}
	for i := range b.Sessions {
		if s := &b.Sessions[i]; s.Dormant && s.RSSBytes != nil {
			fmt.Fprintf(env.Stderr, "  %s  %4s  %4s  %s\n", s.ID, clock.Age(s.Since), display.Bytes(*s.RSSBytes), env.legible(display.Heading(s)))
		}
	}
}

func keepCommand(env *Env) *cobra.Command {
	var undo, asJSON bool
	command := &cobra.Command{
		Use:   "keep [HOST/]PID...",
		Short: "Never offer a leftover again",
		Args:  someArguments("a leftover's pid"),
		RunE: func(command *cobra.Command, args []string) error {
			changed, err := env.keep(command.Context(), args, !undo)
			if asJSON && err == nil {
				return wire.Write(env.Stdout, wire.Leftovers{Schema: wire.Schema, Leftovers: wire.FromLeftovers(changed)}, env.Interactive)
			}
			for _, l := range changed {
				verb := "offering"
				if l.Kept {
					verb = "keeping"
				}
				fmt.Fprintf(env.Stdout, "%s %s: %s\n", verb, l.Root().Ref(), env.legible(l.Root().Command))
			}
			return err
		},
	}
	command.Flags().BoolVar(&undo, "undo", false, "offer it again")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func (env *Env) keep(ctx context.Context, args []string, keep bool) (changed []board.Leftover, err error) {
	chosen, err := parseProcesses(args)
	if err != nil {
		return nil, err
	}
	b, acting, err := env.surveyFor(ctx, chosen)
	if err != nil {
		return nil, err
	}
	var members []board.Process
	for i := range b.Leftovers {
		members = append(members, b.Leftovers[i].Processes...)
	}
	for _, c := range chosen {
		at := slices.IndexFunc(members, func(member board.Process) bool { return c.is(&member) })
		if at < 0 {
			return changed, fmt.Errorf("pid %s is not a leftover", c.Ref())
		}
		l, err := acting.Keep(ctx, members[at], keep)
		if err != nil {
			return changed, err
		}
		changed = append(changed, l)
	}
	return changed, nil
}
