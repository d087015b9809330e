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
	verb                     string
	dryRun, json, statusLine bool

	program string // that install has the agents run
	failed  error
}

// hooksReport is what `hooks … --json` prints.
type hooksReport struct {
	Schema  int           `json:"schema"`
	DryRun  bool          `json:"dry_run"`
	Files   []hooksFile   `json:"files"`
	Plugins []hooksPlugin `json:"plugins"`
}

type hooksPlugin struct {
	Agent   string  `json:"agent"`
	Path    string  `json:"path"`
	Status  *string `json:"status"`
	Changed bool    `json:"changed"`
	Program *string `json:"program"`
	Error   *string `json:"error"`
}

type hooksFile struct {
	Agent      string   `json:"agent"`
	Path       string   `json:"path"`
	Status     *string  `json:"status"`
	Changed    bool     `json:"changed"`
	Program    *string  `json:"program"`
	Events     []string `json:"events"`
	StatusLine bool     `json:"statusline"`
	Backup     *string  `json:"backup"`
	Advice     []string `json:"advice"`
	Error      *string  `json:"error"`
}

func hooksCommand(env *Env) *cobra.Command {
	var o hooksOptions
	command := &cobra.Command{
		Use:   "hooks",
		Short: "Install, remove or check flocktop's hooks in the agents' settings",
		Long: `Install, remove or check flocktop's hooks in the agents' settings.

The board needs no hooks. With them, alerts come while no board is open, and
Claude Code can be answered in any terminal and gets a /flocktop pane.`,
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
		sub := &cobra.Command{
			Use: verb.name + " [AGENT...]", Short: verb.short, ValidArgs: settings.Installable(all.Agents()),
			RunE: func(_ *cobra.Command, args []string) error { o.verb = verb.name; return o.run(env, args) },
		}
		if verb.name == "install" {
			sub.Flags().BoolVar(&o.statusLine, "statusline", false, "add flocktop to the status line too, below your own")
		}
		command.AddCommand(sub)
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
	if o.verb == "install" {
		if o.program, err = programToInstall(env); err != nil {
			return err
		}
	}
	targets := env.hookTargets(s, named)
	if len(targets) == 0 {
		env.remark("found no agent on this machine, so this is for %s; name another to change that", known[0])
		targets = env.hookTargets(s, known[:1])
	}

	report := hooksReport{Schema: wire.Schema, DryRun: o.dryRun, Plugins: []hooksPlugin{}}
	for _, target := range targets {
		file, plugin := o.visit(env, target)
		report.Files = append(report.Files, file)
		if plugin != nil {
			report.Plugins = append(report.Plugins, *plugin)
		}
	}
	if o.json {
		if err := wire.Write(env.Stdout, report, env.Interactive); err != nil {
			return err
		}
	}
	return o.failed
}

// visit acts on one home. The plugin is first in and last out, as it remembers the folders that were made.
func (o *hooksOptions) visit(env *Env, target settings.Target) (hooksFile, *hooksPlugin) {
	target.WithStatusLine = o.statusLine
	plugin := target.Plugin()
	var (
		ofPlugin  settings.Report
		pluginErr error
	)
	if plugin != nil && o.verb != "remove" {
		ofPlugin, pluginErr = o.act(env, plugin, plugin.Path)
	}
	result, err := o.act(env, target, target.Path)
	if !o.json && err == nil {
		o.print(env, target, result)
	}
	file := hooksFileOf(target, result, err)
	if plugin == nil {
		return file, nil
	}
	if o.verb == "remove" {
		ofPlugin, pluginErr = o.act(env, plugin, plugin.Path)
	}
	if !o.json && pluginErr == nil {
		fmt.Fprintf(env.Stdout, "%s: %s: %s\n", file.Agent, text.Name(plugin.Path), o.outcome(ofPlugin, "the plugin", "the plugin; "+plugin.Use))
	}
	told := hooksFileOf(target, ofPlugin, pluginErr)
	return file, &hooksPlugin{told.Agent, text.Name(plugin.Path), told.Status, told.Changed, told.Program, told.Error}
}

// installable is a settings file or a plugin.
type installable interface {
	Status() (settings.Report, error)
	Install(program string, dryRun bool) (settings.Report, error)
	Remove(dryRun bool) (settings.Report, error)
}

func (o *hooksOptions) act(env *Env, on installable, path string) (result settings.Report, err error) {
	switch o.verb {
	case "status":
		result, err = on.Status()
	case "remove":
		result, err = on.Remove(o.dryRun)
	default:
		result, err = on.Install(o.program, o.dryRun)
	}
	if err != nil {
		result, o.failed = settings.Report{}, errReported
		env.remark("%s was left alone: %v", text.Name(path), err)
	}
	return result, err
}

func programToInstall(env *Env) (string, error) {
	executable, err := os.Executable()
	program, lasting := settings.Program(executable)
	if !lasting {
		env.remark("this is a temporary build, or has a path that a hook cannot name, so the hooks run the flocktop on the agent's PATH, and do nothing until there is one")
	}
	return program, err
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
		Program: known(r.Program), Events: r.Events, StatusLine: r.StatusLine, Backup: known(r.Backup), Advice: r.Advice,
	}
	if err != nil {
		file.Error = known(err.Error())
	}
	return file
}

func (o *hooksOptions) outcome(r settings.Report, what, installed string) string {
	switch installs := o.verb == "install"; {
	case r.Changed && o.dryRun:
		return "would " + o.verb + " " + what
	case r.Changed && installs:
		return "installed " + installed
	case r.Changed:
		return "removed " + what
	case installs:
		return "already installed"
	}
	return standingInWords(r)
}

func (o *hooksOptions) print(env *Env, target settings.Target, r settings.Report) {
	fmt.Fprintf(env.Stdout, "%s: %s: %s\n", target.Agent.Name(), text.Name(target.Path), o.outcome(r, "the hooks", text.Count(len(r.Events), "hook")))
	switch {
	case r.StatusLine && (!r.Changed || !o.dryRun):
		fmt.Fprintln(env.Stdout, "  The status line runs flocktop.")
	case r.StatusLine:
		fmt.Fprintln(env.Stdout, "  The status line would run flocktop.")
	case target.HasStatusLine() && o.verb == "install":
		fmt.Fprintln(env.Stdout, "  Add --statusline to see in its status line which other sessions need you.")
	}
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
