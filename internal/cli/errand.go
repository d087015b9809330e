package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/wire"
)

// errand is one run of a command that acts on a session.
type errand struct {
	*Env
	control control.Control
	local   *control.Local
	session board.Session
	report  actionReport
	asJSON  bool
}

// actionReport is what a command that acts on a session prints with --json.
type actionReport struct {
	Schema  int    `json:"schema"`
	Session string `json:"session"`
	Action  string `json:"action"`
	Prompt  string `json:"prompt,omitzero"`
	Answer  string `json:"answer,omitzero"`
}

// onSession makes a command find the session that its first argument names, and act on it.
func (env *Env) onSession(command *cobra.Command, act func(ctx context.Context, e *errand, args []string) error) *cobra.Command {
	e := &errand{Env: env}
	command.ValidArgsFunction = env.completeSession
	command.Flags().BoolVar(&e.asJSON, "json", false, "print JSON")
	command.RunE = func(command *cobra.Command, args []string) error {
		s, err := env.setup()
		if err != nil {
			return err
		}
		found, err := env.findQuickly(command.Context(), args[0])
		// Only to show a person a prompt. A choice that was typed twice would answer the next session's.
		reads := command.Name() == "answer" && len(args) == 1 && env.Interactive && !e.asJSON
		if several, ok := errors.AsType[*board.AmbiguousError](err); ok && reads && several.OnlyWait() != nil {
			found, err = several.OnlyWait(), nil
		}
		if err != nil {
			return err
		}
		e.local, e.session = env.control(s), *found
		e.control = env.controlOf(found, e.local)
		e.report = actionReport{Schema: wire.Schema, Session: found.ID, Action: command.Name()}
		err = act(command.Context(), e, args[1:])
		if errors.Is(err, board.ErrNoSuchOption) || errors.Is(err, control.ErrBadMessage) {
			return usageError{err}
		}
		return err
	}
	return command
}

// done says what was done.
func (e *errand) done(format string, args ...any) error {
	if e.asJSON {
		return wire.Write(e.Stdout, e.report, e.Interactive)
	}
	return e.say(display.Called(&e.session) + ": " + fmt.Sprintf(format, args...))
}

// confirm asks before something that cannot be undone, unless --yes was given.
func (env *Env) confirm(yes bool, format string, args ...any) error {
	if yes {
		return nil
	}
	if !env.Attended {
		return &control.RefusedError{Reason: "this needs --yes, or a terminal in which to confirm it"}
	}
	fmt.Fprint(env.Stderr, env.legible(fmt.Sprintf(format+" [y/N] ", args...)))
	reply, _ := bufio.NewReader(env.Stdin).ReadString('\n')
	if reply = strings.ToLower(strings.TrimSpace(reply)); reply != "y" && reply != "yes" {
		return &control.RefusedError{Reason: "it was not confirmed"}
	}
	return nil
}
