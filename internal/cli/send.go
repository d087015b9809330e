package cli

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/control"
)

func sendCommand(env *Env) *cobra.Command {
	return env.onSession(&cobra.Command{
		Use:   "send SESSION TEXT...",
		Short: "Give a session a new prompt",
		Long: `Give a session a new prompt. During a turn it is queued. A TEXT of "-" is read from stdin.

At a dialog, or over a draft in its message box, nothing is sent and the exit
code is 3.`,
		Example: `  flocktop send api "Now add a test for it"
  git diff | flocktop send api -`,
		Args: someArguments("a session and a text"),
	}, func(ctx context.Context, e *errand, words []string) error {
		text := strings.Join(words, " ")
		if text == "-" {
			piped, err := io.ReadAll(io.LimitReader(e.Stdin, 2*control.MaxMessage))
			if err != nil {
				return err
			}
			text = string(piped)
		}
		if err := e.control.Send(ctx, e.session, text); err != nil {
			return err
		}
		return e.done("sent")
	})
}
