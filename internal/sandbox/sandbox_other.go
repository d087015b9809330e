//go:build !linux

package sandbox

import (
	"context"
	"errors"
	"os"
	"os/exec"
)

func inside() bool { return false }

func command(ctx context.Context, _ Options, args []string, _ bool) *exec.Cmd {
	cmd := exec.CommandContext(ctx, os.Args[0], args...)
	cmd.Err = errors.ErrUnsupported
	return cmd
}
