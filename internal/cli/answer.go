package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/wire"
)

func answerCommands(env *Env) []*cobra.Command {
	return []*cobra.Command{answerCommand(env), sendCommand(env), interruptCommand(env), stopCommand(env), waitCommand(env)}
}

// promptReport is what `answer --json` prints without a choice.
type promptReport struct {
	Schema  int          `json:"schema"`
	Session string       `json:"session"`
	Prompt  *wire.Prompt `json:"prompt"`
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
and the exit code is 3. If SESSION fits several and only one waits, a terminal
is shown that one's prompt, and the command that answers it.`,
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

func (e *errand) printPrompt() error {
	s := &e.session
	switch {
	case s.Prompt == nil:
		return fmt.Errorf("%s is not asking anything: it is %s", display.Called(&e.session), s.State)
	case e.asJSON:
		return wire.Write(e.Stdout, promptReport{wire.Schema, s.ID, wire.FromSession(s).Prompt}, e.Interactive)
	}
	heading := display.StatusOf(s).Line().Space(2).Add(display.Plain, display.Called(s))
	for _, line := range display.Stack([]display.Line{heading}, display.Prompt(s, 0)) {
		if err := e.say(line.String()); err != nil {
			return err
		}
	}
	choices := "allow|deny"
	if len(s.Prompt.Questions) > 0 {
		choices = "OPTION...|deny"
	}
	id := (&board.Board{Sessions: []board.Session{*s}}).ShortID(s)
	next := "flocktop cannot answer this one. To go there: " + board.Advice("jump", id)
	if s.Prompt.Answerable {
		next = "To answer it: " + board.Advice("answer", id, "--prompt", s.Prompt.ID) + " " + choices
	}
	fmt.Fprintf(e.Stderr, "\n%s\n", e.legible(next))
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
