package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/fleet/stream"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/wire"
)

func answerCommands(env *Env) []*cobra.Command {
	return []*cobra.Command{answerCommand(env), sendCommand(env), interruptCommand(env), stopCommand(env), waitCommand(env)}
}

// actionReport is what a command that acts on a session prints with --json.
type actionReport struct {
	Schema  int    `json:"schema"`
	Session string `json:"session"`
	Action  string `json:"action"`
	Prompt  string `json:"prompt,omitzero"`
	Answer  string `json:"answer,omitzero"`
}

// promptReport is what `answer --json` prints without a choice.
type promptReport struct {
	Schema  int          `json:"schema"`
	Session string       `json:"session"`
	Prompt  *wire.Prompt `json:"prompt"`
}

// errand is one run of a command that acts on a session.
type errand struct {
	*Env
	control control.Control
	local   *control.Local
	session board.Session
	report  actionReport
	asJSON  bool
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

// findQuickly is find, without the wait that measuring CPU takes.
func (env *Env) findQuickly(ctx context.Context, name string) (*board.Session, error) {
	return env.whereNamed(ctx, name, stream.Want{}, func(name string) (*board.Session, error) { return env.findHereQuickly(ctx, name) })
}

func (env *Env) findHereQuickly(ctx context.Context, name string) (*board.Session, error) {
	b, err := env.glance(ctx)
	if err != nil {
		return nil, err
	}
	if found, err := b.Find(name); !errors.Is(err, board.ErrNoSession) {
		return found, err
	}
	found, _, err := env.lookFor(ctx, name)
	return found, err
}

// glance returns this machine's live sessions, and nothing that takes time.
func (env *Env) glance(ctx context.Context) (*board.Board, error) {
	m, _, err := env.open()
	if err != nil {
		return nil, err
	}
	defer m.Close()
	return m.Snapshot(ctx, monitor.Query{Hasty: true, SessionsOnly: true})
}

// done says what was done.
func (e *errand) done(format string, args ...any) error {
	if e.asJSON {
		return wire.Write(e.Stdout, e.report, e.Interactive)
	}
	return e.say(e.called() + ": " + fmt.Sprintf(format, args...))
}

// called names the session for a person.
func (e *errand) called() string {
	agent := e.session.Agent
	if e.session.Remote {
		agent += " on " + e.session.Host
	}
	if heading := display.Heading(&e.session); heading != e.session.Project && e.session.Project != "" {
		return fmt.Sprintf("%s in %s (%s)", agent, e.session.Project, heading)
	}
	return agent + " in " + display.Heading(&e.session)
}

func answerCommand(env *Env) *cobra.Command {
	var promptID string
	command := env.onSession(&cobra.Command{
		Use:   "answer SESSION [allow|deny|OPTION...]",
		Short: "Print a session's open prompt, or answer it",
		Long: `Print a session's open prompt, or answer it.

allow is for this once. deny ends the turn. An OPTION is a number or a label, one
for each question; join several picks for one question with "+".

Unless it is certain that the answer reaches this very prompt, nothing is sent
and the exit code is 3.`,
		Example: `  flocktop answer api                       # read it first
  flocktop answer api allow --prompt 9f2c41 # only if that is still the open one
  flocktop answer web Postgres 1+3`,
		Args: someArguments("a session"),
	}, func(ctx context.Context, e *errand, words []string) error {
		prompt := e.session.Prompt
		switch {
		case e.session.Withheld:
			return &control.RefusedError{Reason: e.session.Host + " shares no prompts, as fleet.share_text is not set there"}
		case promptID != "" && (prompt == nil || prompt.ID != promptID):
			return &control.RefusedError{Reason: fmt.Sprintf("prompt %s is no longer open", promptID)}
		case len(words) == 0:
			return e.printPrompt()
		}
		return e.answer(ctx, words)
	})
	command.Flags().StringVar(&promptID, "prompt", "", "act only if the open prompt has this `ID`")
	return command
}

func someArguments(first string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) == 0 {
			return usagef("%s needs %s", command.Name(), first)
		}
		return nil
	}
}

func (e *errand) printPrompt() error {
	s := &e.session
	switch {
	case s.Prompt == nil:
		return fmt.Errorf("%s is not asking anything: it is %s", e.called(), s.State)
	case e.asJSON:
		return wire.Write(e.Stdout, promptReport{wire.Schema, s.ID, wire.FromSession(s).Prompt}, e.Interactive)
	}
	for _, line := range display.Prompt(s, 0) {
		if err := e.say(line.String()); err != nil {
			return err
		}
	}
	choices := "allow|deny"
	if len(s.Prompt.Questions) > 0 {
		choices = "OPTION...|deny"
	}
	if s.Prompt.Answerable {
		e.remark("answer it with: %s %s", board.Advice("answer", s.ID, "--prompt", s.Prompt.ID), choices)
	} else {
		e.remark("flocktop cannot answer this one; go there with: %s", board.Advice("jump", s.ID))
	}
	return nil
}

func (e *errand) answer(ctx context.Context, words []string) (err error) {
	prompt, answer := e.session.Prompt, words[0]
	if prompt != nil && len(prompt.Options)+len(prompt.Questions) > 0 {
		if answer, err = prompt.Understand(words); err != nil {
			return err
		}
	}
	if err := e.control.Answer(ctx, e.session, answer); err != nil {
		return err
	}
	if prompt == nil {
		return fmt.Errorf("%s says that it answered, and no prompt was open", e.session.Host)
	}
	e.report.Prompt, e.report.Answer = prompt.ID, answer
	return e.done("%s", display.Answered(prompt, answer))
}
