package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/wire"
)

type runOptions struct {
	board.Launch
	detach, json bool
}

func runCommands(env *Env) []*cobra.Command {
	var o runOptions
	command := &cobra.Command{
		Use:   "run AGENT [-- ARGS]",
		Short: "Start an agent in a tmux session of its own, or headless",
		Long: `Start an agent in a tmux session of its own, and go there. It outlives this
terminal. With --detach, or without a terminal, its id is printed instead.

With --headless it works on one prompt in the background, and needs no tmux.
It can only read, unless you give --allow-writes. Its id is printed.`,
		Example: `  flocktop run claude
  flocktop run codex -C ~/src/api --detach -- --search
  flocktop run gemini --headless --prompt "Review the auth package"`,
		Args: func(command *cobra.Command, args []string) error {
			if dash := command.ArgsLenAtDash(); dash != 1 && (dash >= 0 || len(args) != 1) {
				return usagef("run takes one argument, an agent. The agent's own come after --")
			}
			return nil
		},
		ValidArgsFunction: env.completeLauncher,
		RunE: func(_ *cobra.Command, args []string) error {
			o.Agent, o.Args = strings.ToLower(args[0]), args[1:]
			return o.run(env)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&o.Folder, "cwd", "C", ".", "work in this `FOLDER`")
	flags.BoolVarP(&o.detach, "detach", "d", false, "print its id, and stay here")
	flags.BoolVar(&o.Headless, "headless", false, "work on --prompt in the background, with no terminal")
	flags.StringVarP(&o.Prompt, "prompt", "p", "", "the `TEXT` of a headless run; - reads it from stdin")
	flags.StringVarP(&o.Model, "model", "m", "", "the `MODEL` of a headless run")
	flags.BoolVar(&o.AllowWrites, "allow-writes", false, "let a headless run change the files in its folder")
	flags.BoolVar(&o.json, "json", false, "print JSON, and stay here")
	_ = command.MarkFlagDirname("cwd") // it exists
	return []*cobra.Command{command, retryCommand(env)}
}

func (o *runOptions) run(env *Env) error {
	settings, err := env.setup()
	if err != nil {
		return err
	}
	if o.Prompt == "-" {
		prompt, err := io.ReadAll(io.LimitReader(env.Stdin, control.LongestPrompt+1))
		if o.Prompt = string(prompt); err != nil {
			return fmt.Errorf("read the prompt: %w", err)
		}
	}
	if o.Folder != "" && o.Folder != "~" && !strings.HasPrefix(o.Folder, "~/") {
		if o.Folder, err = filepath.Abs(o.Folder); err != nil {
			return fmt.Errorf("cannot find the current folder: %w", err)
		}
	}
	local := env.control(settings)
	o.Attach = local.OwnTerminal && !o.detach && !o.json && !o.Headless
	started, err := local.Start(env.Context, o.Launch)
	if _, misused := errors.AsType[*control.LaunchError](err); misused {
		return usageError{err}
	}
	switch {
	case err != nil:
		return err
	case started.Attach != nil:
		return env.Become(started.Attach)
	}
	return env.printStarted(started, o.json)
}

func (env *Env) printStarted(started control.Started, asJSON bool) error {
	if asJSON {
		return wire.Write(env.Stdout, wire.Jump{Schema: wire.Schema, Session: started.Session, Exact: !started.Approximate, Message: started.Message}, env.Interactive)
	}
	if env.Interactive || started.Approximate {
		env.remark("%s", started.Message)
	}
	_, err := fmt.Fprintln(env.Stdout, started.Session)
	return err
}

func retryCommand(env *Env) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:               "retry SESSION",
		Short:             "Start a headless run that failed or was stopped again",
		Long:              "Start a headless run that failed or was stopped again, and print the new one's id.",
		Args:              oneArgument("a session"),
		ValidArgsFunction: env.completeSession,
		RunE: func(command *cobra.Command, args []string) error {
			s, err := env.find(command.Context(), args[0])
			if err != nil {
				return err
			}
			settings, err := env.setup()
			if err != nil {
				return err
			}
			started, err := env.controlOf(s, env.control(settings)).Retry(command.Context(), *s)
			if err != nil {
				return err
			}
			return env.printStarted(started, asJSON)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func (env *Env) completeLauncher(command *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	settings, _ := env.setup()
	launchers, _ := env.control(settings).Launchable(command.Context())
	for _, launcher := range launchers {
		if launcher.Installed {
			names = append(names, launcher.Agent)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
