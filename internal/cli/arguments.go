package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/when"
)

// strayError is an argument to a command that takes none.
type strayError struct{ command, argument string }

func (e strayError) Error() string {
	return fmt.Sprintf("%s takes no argument, and was given %q", e.command, e.argument)
}

func noArguments(command *cobra.Command, args []string) error {
	if len(args) > 0 {
		return strayError{command.Name(), args[0]}
	}
	return nil
}

func oneArgument(what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) != 1 {
			return usagef("%s takes one argument, %s", command.Name(), what)
		}
		return nil
	}
}

func someArguments(first string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) == 0 {
			return usagef("%s needs %s", command.Name(), first)
		}
		return nil
	}
}

func completeFlag(command *cobra.Command, flag string, values []string) {
	// This fails only for a flag that does not exist, which a test would show.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func checkValues(flag string, values, allowed []string) error {
	for i, value := range values {
		if values[i] = strings.ToLower(strings.TrimSpace(value)); !slices.Contains(allowed, values[i]) {
			return usagef("--%s %q is not one of: %s", flag, value, strings.Join(allowed, ", "))
		}
	}
	return nil
}

// period reads --since and --until. One that is empty gives the zero time.
func period(since, until string, now time.Time) (from, to time.Time, err error) {
	if since != "" {
		if from, err = when.Start(since, now); err != nil {
			return from, to, usagef("--since %w", err)
		}
	}
	if until != "" {
		if to, err = when.End(until, now); err != nil {
			return from, to, usagef("--until %w", err)
		}
		if !from.Before(to) {
			return from, to, usagef("--until %q is before --since %q", until, since)
		}
	}
	return from, to, nil
}

// pastPeriod is period for a command that has nothing to say of the future.
func pastPeriod(since, until string, now time.Time) (from, to time.Time, err error) {
	if from, to, err = period(since, until, now); err == nil && !from.Before(now) {
		err = usagef("--since %q is not in the past", since)
	}
	return from, to, err
}

// parseSince returns how long ago a duration or a local date was.
func parseSince(since string, now time.Time) (time.Duration, error) {
	from, _, err := pastPeriod(since, "", now)
	return now.Sub(from), err
}
