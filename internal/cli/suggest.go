package cli

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/when"
)

// suggest returns the command line that a mistaken one was probably meant to be, or "".
func suggest(command *cobra.Command, args []string, mistake error) string {
	if stray, ok := errors.AsType[strayError](mistake); ok {
		return suggestForStray(command, stray.argument)
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](mistake); ok {
		var names []string
		command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		if name := nearest(unknown.GetSpecifiedName(), names); name != "" {
			return "--" + name
		}
		return ""
	}
	if command.HasParent() || len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return ""
	}
	return suggestCommand(command, strings.ToLower(args[0]), args[1:])
}

func suggestForStray(command *cobra.Command, argument string) string {
	if _, err := when.Parse(argument, time.Now()); err == nil && command.Flag("since") != nil {
		return board.Advice(command.Name(), "--since", argument)
	}
	if command.Name() == "list" {
		return board.Advice("show", argument)
	}
	return ""
}

// suggestCommand knows other tools' words for our commands, and slips of the fingers.
func suggestCommand(root *cobra.Command, word string, rest []string) string {
	switch word {
	case "ps", "status", "sessions":
		word = "list"
	case "attach", "goto":
		word = "jump"
	case "cost", "tokens":
		word = "usage"
	case "start", "new":
		word = "run"
	case board.Allow, board.Deny:
		if len(rest) == 0 {
			rest = []string{"SESSION"}
		}
		return board.Advice("answer", rest[0], word)
	}
	var names []string
	for _, command := range root.Commands() {
		if !command.Hidden {
			names = append(names, command.Name())
		}
	}
	if name := nearest(word, names); name != "" {
		return board.Advice(append([]string{name}, rest...)...)
	}
	return ""
}

// nearest returns the name that a word is the start of, or differs from by one slip; "" if there is none.
func nearest(word string, names []string) string {
	const shortest = 3 // a shorter word is one slip from too much
	for _, fits := range []func(name string) bool{
		func(name string) bool { return name == word },
		func(name string) bool { return oneSlip(word, name) },
		func(name string) bool { return strings.HasPrefix(name, word) },
	} {
		if at := slices.IndexFunc(names, fits); at >= 0 && len(word) >= shortest {
			return names[at]
		}
	}
	return ""
}

// oneSlip reports whether two words differ by a letter that is wrong, extra or missing, or by two that are swapped.
func oneSlip(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" {
		return len(a)+len(b) == 1
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]
	return swapped || a[1:] == b[1:] || a[1:] == b || a == b[1:]
}
