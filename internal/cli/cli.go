// Package cli is the command line. It wires the other packages together, and holds no rules.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/text"
)

// The exit codes are a contract.
const (
	exitDone     = 0
	exitFailed   = 1 // or not found
	exitUsage    = 2 // or ambiguous
	exitRefused  = 3 // as unsafe
	exitTimedOut = 4
)

// usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errReported fails a command that has already said why.
var errReported = errors.New("failed")

// Run runs a command line, and returns its exit code.
func Run(env *Env, args []string) int {
	if isHookCall(args) {
		env.receiveHook(args[1:])
		return exitDone
	}
	if isStatusLineCall(args) {
		env.statusLine(args[1:])
		return exitDone
	}
	defer env.hosts.leave()
	root := rootCommand(env)
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)

	// Whatever fails before a command begins is a mistake in how it was called.
	began := false
	root.PersistentPreRun = func(command *cobra.Command, _ []string) {
		began, env.style.forPeople = true, !printsForPrograms(command)
	}
	command, err := root.ExecuteContextC(env.Context)
	if err == nil {
		return exitDone
	}
	env.remarkFailure(err)
	if _, misused := errors.AsType[usageError](err); misused || !began {
		if meant := suggest(command, args, err); meant != "" {
			fmt.Fprintf(env.Stderr, "Did you mean '%s'?\n", text.Name(meant))
		}
		fmt.Fprintf(env.Stderr, "See '%s --help'.\n", command.CommandPath())
		return exitUsage
	}
	if _, ambiguous := errors.AsType[*board.AmbiguousError](err); ambiguous {
		return exitUsage
	}
	if _, refused := errors.AsType[*control.RefusedError](err); refused {
		return exitRefused
	}
	if errors.Is(err, control.ErrTimedOut) {
		return exitTimedOut
	}
	return exitFailed
}

// Commands returns the tree of commands, for making manuals. They cannot be run.
func Commands() *cobra.Command { return rootCommand(&Env{}) }

func rootCommand(env *Env) *cobra.Command {
	var list listOptions
	var popup, printVersion bool
	root := &cobra.Command{
		Use:   "flocktop",
		Short: "top and an inbox for AI coding agents",
		Long: `flocktop shows every coding agent's session on this machine and your others, and
which of them need you. On one machine there is nothing to set up.

With no command it opens the live board, or prints the list if its output is
not a terminal.`,
		SilenceErrors:      true,
		SilenceUsage:       true,
		DisableSuggestions: true, // suggest has better ones
		RunE: func(command *cobra.Command, _ []string) error {
			if printVersion {
				_, err := fmt.Fprintln(env.Stdout, "flocktop", version())
				return err
			}
			if list.json || !env.Interactive {
				return list.run(command.Context(), env)
			}
			return runBoard(command.Context(), env, popup)
		},
	}
	root.SetHelpCommand(helpCommand())
	root.SetHelpFunc(explainingSessions(root.HelpFunc()))
	root.AddCommand(spendingCommand(env), takeOverCommand(env), keepRunCommand(env), streamCommand(env))
	// The library's own flag needs a template, and with text/template the linker keeps every method: 3 MB.
	root.Flags().BoolVarP(&printVersion, "version", "v", false, "print the version")
	root.PersistentFlags().Var(&env.style.language, "lang", "the `LANGUAGE` of the board, tables and alerts: en, zh-Hant, zh-Hans or ko")
	root.Flags().BoolVar(&list.json, "json", false, "print the board once, as JSON")
	root.Flags().BoolVar(&popup, "popup", false, "quit after a jump, and on Esc: for a tmux popup")
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Look", []*cobra.Command{listCommand(env), showCommand(env), terminalsCommand(env), usageCommand(env), serveCommand(env), demoCommand(env)}},
		{"Act", slices.Concat(jumpCommands(env), answerCommands(env), runCommands(env), markCommands(env))},
		{"Look back", historyCommands(env)},
		{"Clean up", leftoverCommands(env)},
		{"Be told", slices.Concat(alertCommands(env), hookCommands(env))},
		{"Look after flocktop", []*cobra.Command{doctorCommand(env), configCommand(env), gcCommand(env), completionCommand(env)}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
		root.SetHelpCommandGroupID(group.title)
	}
	env.addHostFlags(root)
	return root
}

// helpCommand differs from the library's in that an unknown command is a mistake.
func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "help [COMMAND]",
		Short: "Explain a command",
		RunE: func(help *cobra.Command, args []string) error {
			command, _, err := help.Root().Find(args)
			if err != nil {
				return usageError{err}
			}
			command.InitDefaultHelpFlag()
			return command.Help()
		},
	}
}

// explainingSessions adds to the help of each command that takes a SESSION what that may be.
func explainingSessions(help func(*cobra.Command, []string)) func(*cobra.Command, []string) {
	return func(command *cobra.Command, args []string) {
		if strings.Contains(command.Use, "SESSION") {
			command.Long = cmp.Or(command.Long, command.Short+".") + `

SESSION is the ID that list prints or its first four characters, a name, a pid, a
project, or the start or end of a whole id. Live sessions come first.
HOST/SESSION is one on another machine.`
		}
		help(command, args)
	}
}

// version is the module's version, or that of the commit that it was built from.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "v0.0.0-devel"
}

func completionCommand(env *Env) *cobra.Command {
	return &cobra.Command{
		Use:   "completion bash|zsh|fish|powershell",
		Short: "Print a shell completion script",
		Example: `  source <(flocktop completion bash)      # in ~/.bashrc
  source <(flocktop completion zsh)       # in ~/.zshrc, after compinit
  flocktop completion fish | source       # in ~/.config/fish/config.fish`,
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		Args:      cobra.MatchAll(oneArgument("a shell: bash, zsh, fish or powershell"), cobra.OnlyValidArgs),
		RunE: func(command *cobra.Command, args []string) error {
			switch root := command.Root(); args[0] {
			case "bash":
				return root.GenBashCompletionV2(env.Stdout, true)
			case "zsh":
				return root.GenZshCompletion(env.Stdout)
			case "fish":
				return root.GenFishCompletion(env.Stdout, true)
			default:
				return root.GenPowerShellCompletionWithDesc(env.Stdout)
			}
		},
	}
}
