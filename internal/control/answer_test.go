package control

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/terminal"
)

// keyLog is a pane that only notes what is pressed.
type keyLog struct {
	terminal.Console
	keys []terminal.Key
}

func (k *keyLog) Press(_ context.Context, key terminal.Key) error {
	k.keys = append(k.keys, key)
	return nil
}

// oneProcess is a system in which every pid has the same status.
type oneProcess struct {
	proc.System
	stat proc.Stat
}

func (o oneProcess) Stat(int) (proc.Stat, error) { return o.stat, nil }

func TestOnlyAStrayDigitIsTakenBack(t *testing.T) {
	box := &agent.Box{Read: func(screen string) (string, bool) { return strings.CutPrefix(screen, "> ") }}
	for _, tc := range []struct {
		screen  string
		stopped bool
		keys    []terminal.Key
		says    string
	}{
		{screen: "> 1", keys: []terminal.Key{terminal.Backspace}, says: "was removed"},
		{screen: "> 1", stopped: true, says: "is now in the message box"},
		{screen: "> "}, {screen: "> 2"}, {screen: "> 1 more thing"}, {screen: "1"},
	} {
		var pane keyLog
		a := action{Target: &monitor.Target{
			Handle: agent.Handle{Box: box}, Process: new(proc.Process), Procs: proc.NewTable(oneProcess{stat: proc.Stat{Stopped: tc.stopped}}, nil),
		}}
		err := a.takeBack(t.Context(), &pane, tc.screen, "1")
		// After a refusal the answer would be given again, by the hook.
		_, refused := errors.AsType[*RefusedError](err)
		if !slices.Equal(pane.keys, tc.keys) || refused || (err == nil) != (tc.says == "") || err != nil && !strings.Contains(err.Error(), tc.says) {
			t.Errorf("%+v: pressed %q, %v", tc, pane.keys, err)
		}
	}
}
