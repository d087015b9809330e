package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/agent/all"
	"github.com/flocktop/flocktop/internal/hook"
	"github.com/flocktop/flocktop/internal/hook/settings"
	"github.com/flocktop/flocktop/internal/text"
	"github.com/flocktop/flocktop/internal/wire"
)

type hooksOptions struct {
	verb         string
	dryRun, json bool
}

// hooksReport is what `hooks … --json` prints.
type hooksReport struct {
	Schema int         `json:"schema"`
	DryRun bool        `json:"dry_run"`
	Files  []hooksFile `json:"files"`
}

type hooksFile struct {
	Agent   string   `json:"agent"`
	Path    string   `json:"path"`
	Status  *string  `json:"status"`
	Changed bool     `json:"changed"`
	Program *string  `json:"program"`
	Events  []string `json:"events"`
	Backup  *string  `json:"backup"`
	Advice  []string `json:"advice"`
	Error   *string  `json:"error"`
}

func hooksCommand(env *Env) *cobra.Command {
	var o hooksOptions
	command := &cobra.Command{
		Use:   "hooks",
		Short: "Install, remove or check flocktop's hooks in the agents' settings",
		Long: `Install, remove or check flocktop's hooks in the agents' settings.

The board needs no hooks. With them, alerts come while no board is open, and
Claude Code can be answered in any terminal.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { o.verb = "status"; return o.run(env, nil) },
	}
	command.PersistentFlags().BoolVar(&o.dryRun, "dry-run", false, "only say what would change")
	command.PersistentFlags().BoolVar(&o.json, "json", false, "print JSON")
	for _, verb := range []struct{ name, short string }{
		{"install", "Add the hooks, or repair them; a backup is kept"},
		{"remove", "Take them out, and nothing else"},
		{"status", "Say where they are installed"},
	} {
		command.AddCommand(&cobra.Command{
			Use: verb.name + " [AGENT...]", Short: verb.short, ValidArgs: settings.Installable(all.Agents()),
			RunE: func(_ *cobra.Command, args []string) error { o.verb = verb.name; return o.run(env, args) },
		})
	}
	return command
}

func (env *Env) hookTargets(s setup, named []string) []settings.Target {
	return settings.User{Home: s.home, Getenv: env.Getenv, Configured: s.config.Homes()}.Targets(all.Agents(), named)
}

func (o *hooksOptions) run(env *Env, named []string) error {
	known := settings.Installable(all.Agents())
	for i, name := range named {
		if named[i] = hook.AgentNamed(name, all.Agents()); !slices.Contains(known, named[i]) {
			return usagef("%q is not one of: %s", name, strings.Join(known, ", "))
		}
	}
	s, err := env.setup()
	if err != nil {
		return err
	}
	act, err := o.action(env)
	if err != nil {
		return err
	}
	targets := env.hookTargets(s, named)
	if len(targets) == 0 {
		env.remark("found no agent on this machine, so this is for %s; name another to change that", known[0])
		targets = env.hookTargets(s, known[:1])
	}

	report := hooksReport{Schema: wire.Schema, DryRun: o.dryRun}
	var failed error
	for _, target := range targets {
		result, err := act(target)
		if err != nil {
			result, failed = settings.Report{}, errReported
			env.remark("%s was left alone: %v", text.Name(target.Path), err)
		}
		report.Files = append(report.Files, hooksFileOf(target, result, err))
		if !o.json && err == nil {
			o.print(env, target, result)
		}
	}
	if o.json {
		if err := wire.Write(env.Stdout, report, env.Interactive); err != nil {
			return err
		}
	}
	return failed
}

func (o *hooksOptions) action(env *Env) (func(settings.Target) (settings.Report, error), error) {
	switch o.verb {
	case "status":
		return settings.Target.Status, nil
	case "remove":
		return func(t settings.Target) (settings.Report, error) { return t.Remove(o.dryRun) }, nil
	}
	executable, err := os.Executable()
	program, lasting := settings.Program(executable)
	if !lasting {
		env.remark("this is a temporary build, so the hooks run the flocktop on the agent's PATH, and do nothing until there is one")
	}
	return func(t settings.Target) (settings.Report, error) { return t.Install(program, o.dryRun) }, err
}

func hooksFileOf(target settings.Target, r settings.Report, err error) hooksFile {
	known := func(s string) *string {
		if s == "" {
			return nil
		}
		return new(text.Name(s))
	}
	file := hooksFile{
		Agent: target.Agent.Name(), Path: text.Name(target.Path), Status: known(string(r.Standing)), Changed: r.Changed,
		Program: known(r.Program), Events: r.Events, Backup: known(r.Backup), Advice: r.Advice,
	}
	if err != nil {
		file.Error = known(err.Error())
	}
	return file
}

func (o *hooksOptions) print(env *Env, target settings.Target, r settings.Report) {
	outcome := standingInWords(r)
	switch installs := o.verb == "install"; {
	case r.Changed && o.dryRun:
		outcome = "would " + o.verb + " the hooks"
	case r.Changed && installs:
		outcome = "installed " + text.Count(len(r.Events), "hook")
	case r.Changed:
		outcome = "removed the hooks"
	case installs:
		outcome = "already installed"
	}
	fmt.Fprintf(env.Stdout, "%s: %s: %s\n", target.Agent.Name(), text.Name(target.Path), outcome)
	if r.Changed && r.Backup != "" && !o.dryRun {
		fmt.Fprintf(env.Stdout, "  The file as it was before the hooks: %s\n", text.Name(r.Backup))
	}
	for _, advice := range r.Advice {
		fmt.Fprintf(env.Stdout, "  %s\n", advice)
	}
}

func standingInWords(r settings.Report) string {
	const repair = "; `flocktop hooks install` repairs that"
	switch r.Standing {
	case settings.Absent:
		return "not installed"
	case settings.Partial:
		return "installed in part" + repair
	case settings.Stale:
		return "installed, but " + text.Name(r.Program) + " is not there" + repair
	default:
		return "installed, and runs " + text.Name(r.Program)
	}
}
