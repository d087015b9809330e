package notify

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"
)

// program prepares a child with no terminal to write on, which cannot outstay the context.
func program(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.WaitDelay = time.Second
	return cmd
}

// run names only the program in its error, as arguments and output may hold secrets.
func run(ctx context.Context, cmd *exec.Cmd) error {
	err := cmd.Run()
	switch name := filepath.Base(cmd.Path); {
	case err == nil, cmd.ProcessState != nil && cmd.ProcessState.Success():
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("%s did not finish in time", name)
	default:
		return fmt.Errorf("%s: %w", name, err)
	}
}

func installed(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}
