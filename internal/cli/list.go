package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/lean"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/wire"
)

func formats() []string { return []string{"table", "json", "oneline", "ring"} }

type listOptions struct {
	selection
	format string
	json   bool
}

func listCommand(env *Env) *cobra.Command {
	var o listOptions
	command := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "Print the board once",
		Example: `  flocktop list --state waiting
  flocktop list --all --agent codex --json
  flocktop list --format oneline          # for a status bar`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error { return o.run(command.Context(), env) },
	}
	o.addFlags(command, env)
	command.Flags().StringVar(&o.format, "format", "", "print it in this `FORMAT`: "+strings.Join(formats(), ", "))
	command.Flags().BoolVar(&o.json, "json", false, "the same as --format json")
	completeFlag(command, "format", formats())
	return command
}

func (o *listOptions) chooseFormat() (string, error) {
	format := []string{cmp.Or(o.format, "table")}
	if err := checkValues("format", format, formats()); err != nil || !o.json {
		return format[0], err
	}
	if o.format != "" && format[0] != "json" {
		return "", usagef("--json and --format %s ask for different things", format[0])
	}
	return "json", nil
}

func (o *listOptions) run(ctx context.Context, env *Env) error {
	format, err := o.chooseFormat()
	if err != nil {
		return err
	}
	query, err := o.query(env.Now())
	if err != nil {
		return err
	}
	lean.ForAMoment()
	switch format {
	case "oneline":
		query.Haste = monitor.CountsOnly
	case "ring":
		query.Haste = monitor.SessionsOnly
	case "json":
		query.Limits = true
	}
	if format == "ring" && len(env.hosts.named) == 0 { // it has no key for a host, so a script would take each pid for ours
		env.hosts.named = []string{board.ThisHost}
	}
	b, err := env.survey(ctx, query)
	if err != nil {
		return err
	}
	listed := o.filter(b)
	if format == "table" && len(listed.Sessions) == 0 && len(b.Sessions) > 0 && !o.narrowed() {
		env.remark("%s", lang.T("every session is hidden; `flocktop list --all` shows them"))
		env.remarkProblems(b)
		return nil
	}
	return env.printBoard(listed, format, o.narrowed())
}

func (env *Env) printBoard(b *board.Board, format string, narrowed bool) (err error) {
	switch {
	case format == "json":
		return wire.Write(env.Stdout, wire.FromBoard(b), env.Interactive)
	case format == "ring":
		home, _ := env.UserHome()
		err = wire.Write(env.Stdout, wire.ToRing(b, home, ringAgents()), true)
	case format == "oneline":
		_, err = fmt.Fprintln(env.Stdout, display.Oneline(b.Counts()))
	case len(b.Sessions) > 0:
		err = display.Table(env.Stdout, b, env.display())
	case env.lacksHosts(b):
	case narrowed:
		env.remark("%s", lang.T("no session matches"))
	default:
		env.remark("%s", lang.T("no agent sessions; `flocktop doctor` says where it looked, and `flocktop demo` shows sample ones"))
	}
	env.remarkProblems(b)
	return err
}
