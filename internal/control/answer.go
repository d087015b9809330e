package control

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/terminal"
)

// mostKeys is more than the largest set of questions takes.
const mostKeys = 40

// Answer gives an answer to the prompt that s has, if that is still the open one, and waits until it has closed.
func (l *Local) Answer(ctx context.Context, s board.Session, answer string) error {
	if s.Prompt == nil {
		return refuse("it is not asking anything")
	}
	return l.act(ctx, s, func(a *action) error { return a.answer(ctx, s.Prompt.ID, answer) })
}

func (a *action) answer(ctx context.Context, promptID, answer string) error {
	if err := a.checkPrompt(promptID); err != nil {
		return err
	}
	if len(a.Prompt.Options)+len(a.Prompt.Questions) == 0 {
		return refuse("this prompt has no options that flocktop knows; `flocktop jump` goes there")
	}
	if err := a.Prompt.Takes(answer); err != nil {
		return err
	}
	if answer != board.Deny && a.Prompt.IsCut() {
		return refuse("the prompt is too long to be shown whole; `flocktop jump` goes there")
	}
	if err := a.deliver(ctx, promptID, answer); err != nil {
		return err
	}
	_ = a.MarkSeen(a.Session) // a mark that cannot be kept must not spoil the answer
	return a.untilClosed(ctx, promptID)
}

func (a *action) untilClosed(ctx context.Context, promptID string) error {
	return midway("the answer was sent, but the prompt has not closed", a.untilSession(ctx, func() bool {
		return a.State != board.Waiting || a.Prompt != nil && a.Prompt.ID != promptID
	}))
}

func (a *action) checkPrompt(id string) error { return CheckPrompt(&a.Session, id) }

// CheckPrompt refuses, as stale, a prompt that is not the session's open one.
func CheckPrompt(s *board.Session, id string) error {
	now := "asks something else now"
	switch {
	case s.Prompt == nil:
		now = "is " + standing(s)
	case s.Prompt.ID == id:
		return nil
	}
	return &RefusedError{Reason: "that prompt is no longer open: the session " + now, Stale: true}
}

func (a *action) standing() string { return standing(&a.Session) }

func standing(s *board.Session) string {
	if s.Reason == board.Suspended {
		return string(s.Reason)
	}
	return string(s.State)
}

// deliver takes the safest route that there is.
func (a *action) deliver(ctx context.Context, promptID, answer string) error {
	if direct := a.Handle.Answer; direct != nil {
		return direct(ctx, answer)
	}
	err := a.answerByKeys(ctx, promptID, answer)
	if _, refused := errors.AsType[*RefusedError](err); refused && a.Handle.AnswerByHook != nil && a.checkPrompt(promptID) == nil {
		return a.Handle.AnswerByHook(ctx, answer)
	}
	return err
}

func (a *action) answerByKeys(ctx context.Context, promptID, answer string) error {
	console, err := a.console(ctx)
	if err != nil {
		return err
	}
	dialog, err := a.armedDialog(ctx, promptID)
	if err != nil {
		return err
	}
	if err := a.untilDrawn(ctx, console, dialog, promptID, answer); err != nil {
		return err
	}
	var last agent.Step
	for pressed := range mostKeys {
		if last, err = a.pressNext(ctx, console, dialog, answer, pressed == 0); err != nil && pressed > 0 {
			return midway("the questions are answered in part, and not submitted", err)
		}
		if err != nil {
			return err
		}
		if last.Last {
			return a.followUp(ctx, console, promptID, last)
		}
	}
	return fmt.Errorf("the dialog is still open after %d keys", mostKeys)
}

// followUp does what the last key has left to do, once the prompt has closed.
func (a *action) followUp(ctx context.Context, console terminal.Console, promptID string, last agent.Step) error {
	if err := a.untilClosed(ctx, promptID); err != nil {
		return err
	}
	over := func() bool { return !a.inTurn() || a.Reason == board.Subagents && !a.Handle.Delegating }
	if last.GoesOn && !over() {
		err := a.interruptAfterRefusal(ctx, console, last.Key)
		if err == nil {
			err = a.untilSession(ctx, over)
		}
		return midway("the call was refused, but the turn goes on", err)
	}
	// A key that came second is drawn only after the dialog has gone.
	screen, _ := console.Read(ctx) // a pane that has gone holds no stray key
	return a.takeBack(ctx, console, screen, last.Key)
}

func (a *action) stillAsks(ctx context.Context, promptID string) error {
	if err := a.look(ctx); err != nil {
		return refuse("%v", err)
	}
	return a.checkPrompt(promptID)
}

// untilDrawn gives a young dialog time to reach the screen. If it does not, pressNext says why.
func (a *action) untilDrawn(ctx context.Context, console terminal.Console, dialog *agent.Dialog, promptID, answer string) error {
	if !dialog.Trails {
		return nil
	}
	err := until(ctx, min(time.Until(dialog.ReadyAt), 0)+patience, func() (bool, error) {
		screen, err := console.Read(ctx)
		if err == nil {
			_, err = dialog.Next(screen, answer, true)
		}
		return !errors.Is(err, agent.ErrNoDialog) && !errors.Is(err, agent.ErrOtherDialog), a.stillAsks(ctx, promptID)
	})
	if errors.Is(err, ErrTimedOut) {
		return nil
	}
	return err
}

// armedDialog waits for the prompt's dialog to be drawn, and then to take keys.
func (a *action) armedDialog(ctx context.Context, promptID string) (*agent.Dialog, error) {
	err := until(ctx, redrawTime, func() (bool, error) {
		if a.Handle.Dialog != nil {
			return true, nil
		}
		return false, a.stillAsks(ctx, promptID)
	})
	if err == nil && time.Until(a.Handle.Dialog.ReadyAt) > 0 {
		if err = pause(ctx, min(time.Until(a.Handle.Dialog.ReadyAt), redrawTime)); err == nil {
			err = a.stillAsks(ctx, promptID)
		}
	}
	if errors.Is(err, ErrTimedOut) || err == nil && a.Handle.Dialog == nil {
		return nil, refuse("%v", agent.ErrNoDialog)
	}
	return a.Handle.Dialog, err
}

// pressNext presses the key that the screen calls for, and waits for the screen to take it.
func (a *action) pressNext(ctx context.Context, console terminal.Console, dialog *agent.Dialog, answer string, first bool) (agent.Step, error) {
	read := console.Read
	if dialog.Styled {
		read = console.ReadStyled
	}
	before, err := read(ctx)
	if err != nil {
		return agent.Step{}, refuse("%v", err)
	}
	step, err := dialog.Next(before, answer, first)
	if err != nil {
		return step, refuse("%v", err)
	}
	if err := a.press(ctx, console, step.Key); err != nil {
		return step, err
	}
	var screen string
	err = until(ctx, patience, func() (bool, error) {
		if screen, err = read(ctx); err != nil {
			return false, err
		}
		next, nextErr := dialog.Next(screen, answer, false)
		if step.Last { // that it has closed is checked by the caller
			return screen != before || nextErr != nil, nil
		}
		return nextErr == nil && next != step, nil
	})
	if err != nil {
		return step, midway("a key was sent, but the dialog has not taken it", err)
	}
	return step, a.takeBack(ctx, console, screen, step.Key)
}

// takeBack removes a digit that fell into the message box, as when the user answered in the same instant.
func (a *action) takeBack(ctx context.Context, console terminal.Console, screen string, key terminal.Key) error {
	if a.Handle.Box == nil {
		return nil
	}
	if draft, ok := a.Handle.Box.Read(screen); !ok || draft != string(key) {
		return nil
	}
	if err := a.press(ctx, console, terminal.Backspace); err != nil {
		return midway("the dialog did not take the key, which is now in the message box", err)
	}
	return errors.New("the dialog did not take the key, perhaps as someone answered it first; the key was removed from the message box")
}
