package terminal

import (
	"context"
	"slices"
	"strconv"

	"github.com/flocktop/flocktop/internal/proc"
)

type sway struct{}

func (sway) kind() string { return "sway" }

func (sway) address(p *proc.Process) string { return given(p, "SWAYSOCK") }

type swayNode struct {
	ID       int        `json:"id"`
	PID      int        `json:"pid"`
	Name     string     `json:"name"`
	Focused  bool       `json:"focused"`
	Tiled    []swayNode `json:"nodes"`
	Floating []swayNode `json:"floating_nodes"`
}

func (n swayNode) windows() (found []window) {
	if n.PID != 0 {
		found = append(found, window{id: strconv.Itoa(n.ID), pid: n.PID, title: n.Name, focused: n.Focused})
	}
	for _, child := range slices.Concat(n.Tiled, n.Floating) {
		found = append(found, child.windows()...)
	}
	return found
}

func (sway) windows(ctx context.Context, socket string, _ *proc.Process) ([]window, error) {
	var root swayNode
	err := call{program: "swaymsg", args: []string{"-s", socket, "-r", "-t", "get_tree"}}.decode(ctx, &root)
	return root.windows(), err
}

func (sway) raise(ctx context.Context, socket string, w window) error {
	_, err := call{program: "swaymsg", args: []string{"-s", socket, "[con_id=" + w.id + "] focus"}}.run(ctx)
	return err
}
