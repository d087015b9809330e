package control

import (
	"context"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/terminal"
)

// Interrupt ends a session's turn as the agent's own key would, and waits until it has.
func (l *Local) Interrupt(ctx context.Context, s board.Session) error {
	return l.act(ctx, s, func(a *action) error {
		var err error
		switch {
		case a.Keeper != nil:
			return errHeadless
		case !a.inTurn():
			return refuse("it has no turn to interrupt: it is %s", a.standing())
		case a.Handle.Interrupt != nil:
			err = a.Handle.Interrupt(ctx)
		case a.atDialog() && a.Prompt != nil:
			return a.answer(ctx, a.Prompt.ID, board.Deny)
		case a.onlySubagentsWork():
			return refuse("its own turn is over, and its interrupt key does not reach background subagents; `flocktop jump` goes there")
		default:
			err = a.interruptByKey(ctx)
		}
		if err != nil {
			return err
		}
		began := a.Since
		// A queued prompt starts the next turn at once.
		return midway("it was interrupted, but still works", a.untilSession(ctx, func() bool {
			return !a.inTurn() || a.State == board.Working && a.Since.After(began) || a.onlySubagentsWork()
		}))
	})
}

func (a *action) inTurn() bool { return a.State == board.Working || a.atDialog() }

func (a *action) onlySubagentsWork() bool { return a.Reason == board.Subagents && a.Handle.Resting }

func (a *action) interruptByKey(ctx context.Context) error {
	console, draft, err := a.openBox(ctx)
	if err != nil {
		return err
	}
	return a.pressInterrupt(ctx, console, draft)
}

// interruptAfterRefusal ends a turn that goes on although a key has refused its call.
func (a *action) interruptAfterRefusal(ctx context.Context, console terminal.Console, refusal terminal.Key) error {
	box := a.Handle.Box
	if box == nil {
		return errLeftPane
	}
	if box.Interrupt != refusal {
		return a.interruptByKey(ctx)
	}
	screen, err := console.ReadTyped(ctx)
	if err != nil {
		return err
	}
	if draft, ok := box.Read(screen); ok {
		return a.pressInterrupt(ctx, console, draft)
	}
	return a.press(ctx, console, refusal) // it asks again by now, and the same key refuses that too
}

// pressInterrupt is for a screen that shows the message box, with this draft in it.
func (a *action) pressInterrupt(ctx context.Context, console terminal.Console, draft string) error {
	box := a.Handle.Box
	if box.NoInterrupt != nil {
		if err := box.NoInterrupt(draft); err != nil {
			return refuse("%v", err)
		}
	}
	inserting := func() (bool, error) {
		screen, err := console.Read(ctx)
		return err == nil && box.Inserting != nil && box.Inserting(screen), err
	}
	twice, err := inserting()
	if err != nil {
		return refuse("%v", err)
	}
	if err := a.press(ctx, console, box.Interrupt); err != nil || !twice {
		return err
	}
	err = until(ctx, patience, func() (bool, error) {
		still, err := inserting()
		return !still, err
	})
	if err == nil {
		err = a.press(ctx, console, box.Interrupt)
	}
	return midway("a key was sent to leave the editor's mode, but none to interrupt", err)
}
