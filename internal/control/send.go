package control

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/terminal"
)

// MaxMessage is the longest prompt that can be sent, in bytes.
const MaxMessage = 256 << 10

// ErrBadMessage means that a text cannot be sent as it is.
var ErrBadMessage = errors.New("cannot send this")

// Send gives a session a new prompt, and waits until it has arrived. During a turn it is queued.
func (l *Local) Send(ctx context.Context, s board.Session, text string) error {
	text, err := AsMessage(text)
	if err != nil {
		return err
	}
	return l.act(ctx, s, func(a *action) error { return a.send(ctx, text) })
}

// AsMessage refuses what a terminal would take for keys: an escape ends a paste.
func AsMessage(text string) (string, error) {
	text = strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"))
	control := strings.IndexFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' })
	switch {
	case text == "":
		return "", fmt.Errorf("%w: it is empty", ErrBadMessage)
	case len(text) > MaxMessage:
		return "", fmt.Errorf("%w: it is longer than %d KiB", ErrBadMessage, MaxMessage>>10)
	case !utf8.ValidString(text):
		return "", fmt.Errorf("%w: it is not UTF-8", ErrBadMessage)
	case control >= 0:
		character, _ := utf8.DecodeRuneInString(text[control:])
		return "", fmt.Errorf("%w: it holds the control character %U", ErrBadMessage, character)
	}
	return text, nil
}

// atDialog reports whether the session waits at a dialog, and not just after a failure or a closing question.
func (a *action) atDialog() bool {
	return a.State == board.Waiting && a.Reason != board.Error && !a.TurnOver
}

func (a *action) send(ctx context.Context, text string) error {
	if err := a.untilLoaded(ctx); err != nil {
		return err
	}
	if a.atDialog() {
		return refuse("it waits at a dialog (%s), which must be answered first", a.Reason)
	}
	before, isCommand := a.Session, strings.HasPrefix(text, "/")
	var err error
	// Only the agent's own screen knows its slash commands.
	if direct := a.Handle.Send; direct != nil && !isCommand {
		err = direct(ctx, text)
	} else {
		err = a.sendByKeys(ctx, text)
	}
	if err != nil {
		return err
	}
	_ = a.MarkSeen(before) // a mark that cannot be kept must not spoil the message
	if before.State == board.Working || before.State == board.Unknown || isCommand {
		return nil
	}
	// So that a wait which follows does not take the last turn's end for this one's.
	return midway("the text was sent, but no turn has begun", a.sessionWithin(ctx, setupTime, func() bool {
		return a.State != before.State || !a.LastActive.Equal(before.LastActive)
	}))
}

// untilLoaded waits for an agent that would lose a prompt now.
func (a *action) untilLoaded(ctx context.Context) error {
	loaded := func() bool { return !a.Handle.Loading || a.atDialog() }
	if loaded() {
		return nil
	}
	if err := a.untilSession(ctx, loaded); err != nil && !errors.Is(err, ErrTimedOut) {
		return err
	}
	if !loaded() {
		return refuse("it has not loaded the session that it resumes, and would drop a prompt")
	}
	return nil
}

func (a *action) sendByKeys(ctx context.Context, text string) error {
	if strings.HasPrefix(text, "!") {
		return refuse("the agent would run a text that begins with ! as a shell command")
	}
	if box := a.Handle.Box; box != nil && box.NoText != nil {
		if err := box.NoText(text); err != nil {
			return refuse("%v", err)
		}
	}
	if err := a.checkAtRest(); err != nil {
		return err
	}
	console, draft, err := a.openBox(ctx)
	switch {
	case err != nil:
		return err
	case a.isPutBack(draft):
		if err := a.erasePutBack(ctx, console); err != nil {
			return midway("the interrupted prompt could not be erased from the message box", err)
		}
	case draft != "":
		return refuse("%v, which must be sent or erased first; `flocktop jump` goes there", agent.ErrDraft)
	}
	// The space closes any list of completions, which would take the next key.
	if err := a.enter(func() error { return console.Paste(ctx, text+" ") }); err != nil {
		return err
	}
	err = a.untilBox(ctx, console, patience, func(draft string, ok bool) bool { return ok && holds(draft, text) })
	if err != nil {
		return midway("the text was pasted, but not seen in the message box, so it was not submitted", err)
	}
	if err := a.submit(ctx, console); err != nil {
		return midway("the text was pasted, but not submitted", err)
	}
	if box := a.Handle.Box; box.DropsSubmit && !strings.HasPrefix(text, "/") { // a command's own menu could take the key
		a.submitAgain(ctx, console, box, text)
	}
	// A dialog that opens at once hides the box, as it would hide a text that was not taken.
	err = a.untilBox(ctx, console, setupTime, func(draft string, ok bool) bool {
		return ok && !holds(draft, text) || !ok && a.took(ctx, text)
	})
	return midway("the text is still in the message box", err)
}

// isPutBack reports whether a draft is only the interrupted prompt, which the agent has put back and nobody has edited.
// To erase it loses nothing, as the agent's history has it.
func (a *action) isPutBack(draft string) bool {
	masked := strings.Contains(a.LastPrompt, "***") // which would hide an edit
	return a.Handle.Box.EraseLine != "" && a.Reason == board.Interrupted && !masked && agent.Shows(draft, a.LastPrompt, agent.Whole)
}

func (a *action) erasePutBack(ctx context.Context, console terminal.Console) error {
	erase := a.Handle.Box.EraseLine
	keys := append(slices.Repeat([]terminal.Key{erase, terminal.Backspace}, strings.Count(a.LastPrompt, "\n")), erase)
	for _, key := range keys {
		if err := a.press(ctx, console, key); err != nil {
			return err
		}
	}
	return a.untilBox(ctx, console, patience, func(draft string, ok bool) bool { return ok && draft == "" })
}

// checkAtRest refuses a session in which a dialog could open, if the key that submits would answer that.
func (a *action) checkAtRest() error {
	if box := a.Handle.Box; box != nil && box.OnlyAtRest && (a.inTurn() || a.State == board.Unknown) {
		return refuse("it is %s, and the key that submits a text would answer a dialog that opened meanwhile; `flocktop wait` waits for the turn to end", a.standing())
	}
	return nil
}

func (a *action) submit(ctx context.Context, console terminal.Console) error {
	box := a.Handle.Box
	if err := pause(ctx, box.Settle); err != nil {
		return err
	}
	if box.OnlyAtRest { // a background task can have begun a turn during the paste
		if err := a.look(ctx); err != nil {
			return err
		}
		if a.Handle.Box == nil {
			return errLeftPane
		}
		if err := a.checkAtRest(); err != nil {
			return err
		}
	}
	return a.press(ctx, console, a.Handle.Box.Submit) // in a turn, that may be another key
}

// submitAgain presses the key a few more times, while the text stays in the box and no turn has begun.
func (a *action) submitAgain(ctx context.Context, console terminal.Console, box *agent.Box, text string) {
	const mostTries = 3
	for range mostTries {
		var stays bool
		err := until(ctx, redrawTime, func() (bool, error) {
			screen, err := console.Read(ctx)
			draft, ok := box.Read(screen)
			stays = ok && holds(draft, text)
			return ok && !stays || !ok && a.took(ctx, text), err // a screen that is half drawn has no box either
		})
		if !errors.Is(err, ErrTimedOut) || a.look(ctx) != nil || a.Handle.Box == nil || a.inTurn() || a.atDialog() {
			break
		}
		if stays && a.submit(ctx, console) != nil { // the caller finds out whether the text has gone
			break
		}
	}
	a.Handle.Box = box
}

// holds reports whether a message box has a text, its end, or the mark that stands for a long paste.
func holds(draft, text string) bool {
	if strings.HasPrefix(text, "/") && strings.HasPrefix(draft, text) { // a hint of its arguments may follow
		return true
	}
	return agent.Shows(draft, text, agent.End) || strings.HasPrefix(draft, "[Paste") && strings.HasSuffix(draft, "]")
}

// took reports whether a text has reached an agent that shows no message box now.
func (a *action) took(ctx context.Context, text string) bool {
	if strings.HasPrefix(text, "/") || a.look(ctx) != nil { // a menu of its own has opened, or it has ended
		return true
	}
	recorded, cut := strings.CutSuffix(a.LastPrompt, "…")
	if cut {
		recorded += "***" // which stands for anything
	}
	return agent.Shows(text, recorded, agent.Whole)
}

// openBox returns the session's pane and its draft, if the message box is what takes keys there.
func (a *action) openBox(ctx context.Context) (console terminal.Console, draft string, err error) {
	if console, err = a.console(ctx); err != nil {
		return nil, "", err
	}
	if a.Handle.Box == nil {
		return nil, "", refuse("flocktop does not know the screen of %s", a.Agent)
	}
	err = until(ctx, redrawTime, func() (ok bool, err error) {
		screen, err := console.ReadTyped(ctx)
		draft, ok = a.Handle.Box.Read(screen)
		return ok, err
	})
	if errors.Is(err, ErrTimedOut) {
		return nil, "", refuse("its screen shows no message box: a menu or a dialog is open")
	} else if err != nil {
		return nil, "", refuse("%v", err)
	}
	return console, draft, nil
}

func (a *action) untilBox(ctx context.Context, console terminal.Console, limit time.Duration, is func(draft string, ok bool) bool) error {
	box := a.Handle.Box
	return until(ctx, limit, func() (bool, error) {
		screen, err := console.Read(ctx)
		return err == nil && is(box.Read(screen)), err
	})
}
