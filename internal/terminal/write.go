package terminal

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

// Write puts escape sequences on a terminal's screen, as its own program would. It types nothing.
func Write(ctx context.Context, tty, sequences string) error {
	if runtime.GOOS == "windows" && !filepath.IsAbs(tty) {
		return errors.New("Windows lets no program write to another's console") //nolint:staticcheck // a name
	}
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
