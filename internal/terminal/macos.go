package terminal

import (
	"context"
	"strings"

	"github.com/flocktop/flocktop/internal/proc"
)

// macOS brings a whole application forward, which needs no permission. All its windows count as one.
type macOS struct{}

func (macOS) kind() string { return "macos" }

func (macOS) address(p *proc.Process) string { return given(p, "__CFBundleIdentifier") }

func (macOS) windows(ctx context.Context, bundle string, maker *proc.Process) ([]window, error) {
	front, err := call{program: "lsappinfo", args: []string{"front"}}.run(ctx)
	if err != nil {
		return nil, err
	}
	info, err := call{program: "lsappinfo", args: []string{"info", "-only", "bundleid", strings.TrimSpace(front)}}.run(ctx)
	return []window{{id: bundle, pid: maker.PID, focused: strings.Contains(info, `"`+bundle+`"`)}}, err
}

func (macOS) raise(ctx context.Context, bundle string, _ window) error {
	_, err := call{program: "open", args: []string{"-b", bundle}}.run(ctx)
	return err
}
