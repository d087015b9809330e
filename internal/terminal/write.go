package terminal

import (
	"context"
	"os"
	"syscall"
	"time"
)

// Write puts escape sequences on a terminal's screen, as its own program would. It types nothing.
func Write(ctx context.Context, tty, sequences string) error {
	file, err := os.OpenFile(tty, os.O_WRONLY|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	deadline, ok := ctx.Deadline()
	if !ok {
		deadline = time.Now().Add(answerWithin)
	}
	_ = file.SetWriteDeadline(deadline) // where there is none, the write does not block
	_, err = file.WriteString(sequences)
	return err
}
