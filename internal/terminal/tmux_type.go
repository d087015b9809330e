package terminal

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
)

// tmuxHazard is a format that names what would lead keys astray, and is otherwise empty.
const tmuxHazard = "#{?pane_dead,is dead," +
	"#{?pane_in_mode,is in copy mode or another mode of tmux's," +
	"#{?pane_synchronized,has synchronize-panes on," +
	"#{?pane_input_off,has its input turned off,}}}}"

func (t *tmux) Press(ctx context.Context, pane board.Terminal, key Key) error {
	bytes, err := key.bytes()
	if err != nil {
		return err
	}
	keys := string(key) // by name, tmux encodes it as the program has asked
	if !key.named() {
		keys = fmt.Sprintf("-H % x", bytes) // in hex, it cannot be read as tmux's syntax
	}
	return t.unlessHazard(ctx, pane, tmuxInput{send: "send-keys -t " + pane.Pane + " " + keys})
}

func (t *tmux) Paste(ctx context.Context, pane board.Terminal, text string) error {
	if err := checkPaste(text); err != nil {
		return err
	}
	buffer := "flocktop-" + rand.Text()
	return t.unlessHazard(ctx, pane, tmuxInput{
		stdin:   text,
		prepare: []string{"load-buffer", "-b", buffer, "-", ";"},
		send:    "paste-buffer -p -d -b " + buffer + " -t " + pane.Pane,
		undo:    "delete-buffer -b " + buffer + " ; ",
	})
}

// tmuxInput is the commands that put something into a pane.
type tmuxInput struct {
	stdin      string
	prepare    []string
	send, undo string
}

// unlessHazard has the server check and send in one step, so nothing can change in between.
func (t *tmux) unlessHazard(ctx context.Context, pane board.Terminal, input tmuxInput) error {
	if number, ok := strings.CutPrefix(pane.Pane, "%"); !ok || !isNumber(number) {
		return fmt.Errorf("%q is not the id of a tmux pane", pane.Pane)
	}
	refuse := input.undo + "display-message -p -t " + pane.Pane + ` "` + tmuxHazard + `"`
	args := append(input.prepare, "if-shell", "-F", "-t", pane.Pane, tmuxHazard, refuse, input.send) //nolint:gocritic // input is a copy
	hazard, err := t.feed(ctx, pane.Address, input.stdin, args...)
	if hazard = strings.TrimSpace(hazard); hazard != "" {
		return fmt.Errorf("%w: tmux pane %s %s", ErrUnsafe, pane.Location, hazard)
	}
	return err
}
