package terminal

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/flocktop/flocktop/internal/proc"
)

type hyprland struct{}

func (hyprland) kind() string { return "hyprland" }

func (hyprland) address(p *proc.Process) string { return given(p, "HYPRLAND_INSTANCE_SIGNATURE") }

func (hyprland) call(instance string, args ...string) call {
	return call{program: "hyprctl", args: args, env: []string{"HYPRLAND_INSTANCE_SIGNATURE=" + instance}}
}

func (h hyprland) windows(ctx context.Context, instance string, _ *proc.Process) ([]window, error) {
	type client struct {
		Address string `json:"address"`
		PID     int    `json:"pid"`
		Title   string `json:"title"`
	}
	var clients []client
	var active client
	if err := h.call(instance, "-j", "clients").decode(ctx, &clients); err != nil {
		return nil, err
	}
	err := h.call(instance, "-j", "activewindow").decode(ctx, &active)
	var windows []window
	for _, c := range clients {
		windows = append(windows, window{id: c.Address, pid: c.PID, title: c.Title, focused: c.Address == active.Address})
	}
	return windows, err
}

// raise tries the Lua of 0.55 and later, then the older form. hyprctl may exit with 0 on a failure.
func (h hyprland) raise(ctx context.Context, instance string, w window) (err error) {
	target := "address:" + w.id
	for _, args := range [][]string{
		{"dispatch", fmt.Sprintf("hl.dsp.focus({ window = %q })", target)},
		{"dispatch", "focuswindow", target},
	} {
		out, failure := h.call(instance, args...).run(ctx)
		if out = strings.TrimSpace(out); out == "ok" {
			return nil
		}
		err = cmp.Or(failure, fmt.Errorf("hyprctl: %s", out))
	}
	return err
}
