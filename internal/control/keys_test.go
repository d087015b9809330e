package control

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/agenttest"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/terminal"
)

// staged is an agent whose sessions are whatever the test says, given its processes.
type staged struct {
	sessions func(first, second *proc.Process) []agent.Observation
}

func (*staged) Name() string      { return "staged" }
func (*staged) Markers() []string { return nil }

func (*staged) Role(p *proc.Process) agent.Role {
	if p.Name != "staged" {
		return agent.Stranger
	}
	return agent.Session
}

func (s *staged) Observe(pass *agent.Pass) []agent.Observation {
	return s.sessions(pass.Procs.Get(10), pass.Procs.Get(20))
}

// typable is a terminal that calls a function for each key.
type typable struct {
	*agenttest.Terminal
	pressed func(pane string, key terminal.Key)
}

func (t typable) Press(_ context.Context, pane board.Terminal, key terminal.Key) error {
	t.pressed(pane.Pane, key)
	return nil
}

func (typable) Paste(context.Context, board.Terminal, string) error { return errors.ErrUnsupported }

// A denial whose key refuses only the call is followed by a second key. Much can have changed between the two.
func TestTheKeyThatFollowsADenial(t *testing.T) {
	box := &agent.Box{
		Read: func(screen string) (string, bool) { return strings.CutPrefix(screen, "> ") }, Interrupt: terminal.CtrlC,
		NoInterrupt: func(draft string) error {
			if draft != "" {
				return agent.ErrDraft
			}
			return nil
		},
	}
	dialog := &agent.Dialog{Next: func(screen, _ string, _ bool) (agent.Step, error) {
		if screen != "Proceed?" {
			return agent.Step{}, agent.ErrNoDialog
		}
		return agent.Step{Key: terminal.CtrlC, Last: true, GoesOn: true}, nil
	}}
	session := func(id string, p *proc.Process, state board.State, box *agent.Box) []agent.Observation {
		o := agent.Observation{Process: p, Hosted: true, Handle: agent.Handle{Box: box}, Signals: []agent.Signal{{Trust: agent.Reported, State: state}}}
		if o.ID = id; state == board.Waiting {
			(&agent.Call{ID: "call", Description: agent.Description{Text: "make"}}).Wait(&o.Signals[0])
			o.Handle.Dialog = dialog
		}
		return []agent.Observation{o}
	}
	for name, tc := range map[string]struct {
		screen, id      string
		noBox           bool
		detached, moved bool
		keys            int
		says            string
	}{
		"the turn goes on":          {screen: "> ", keys: 2},
		"it asks again":             {screen: "Sure?", keys: 2},
		"the key would clear a box": {screen: "> my draft", keys: 1, says: "holds a draft"},
		"the session was replaced":  {screen: "> ", id: "other", keys: 1},
		"another is in front":       {screen: "> ", noBox: true, keys: 1, says: "no longer shows"},
		"it has left its terminal":  {screen: "> ", detached: true, keys: 1, says: "no longer shows"},
		"another process has it":    {screen: "> ", moved: true, keys: 1, says: "no longer shows"},
	} {
		t.Run(name, func(t *testing.T) {
			m := agenttest.New(t, time.Unix(100000, 0))
			process, cast := m.Start(10, 1, "/work", "staged"), new(staged)
			m.Start(20, 1, "/work", "staged")
			show := func(screen string) {
				m.Terminal.Show(process, "", screen)
				m.Terminal.Shown[0].Typable = true
			}
			process.TTY = m.Path("tty") // no terminal of this machine
			show("Proceed?")
			cast.sessions = func(first, _ *proc.Process) []agent.Observation { return session("one", first, board.Waiting, box) }

			var keys []string
			host := typable{m.Terminal, func(pane string, key terminal.Key) {
				keys = append(keys, pane+" "+string(key))
				show(tc.screen)
				cast.sessions = func(p, second *proc.Process) []agent.Observation {
					switch {
					case len(keys) > 1:
						return session("one", p, board.Idle, box)
					case tc.noBox:
						return session("one", p, board.Working, nil)
					case tc.detached:
						p = nil
					case tc.moved:
						p = second
					}
					return session(cmp.Or(tc.id, "one"), p, board.Working, box)
				}
			}}
			options := m.Options()
			options.Agents, options.Terminals = []agent.Agent{cast}, []terminal.Host{host}
			local := &Local{
				Open:      func() (*monitor.Monitor, error) { return monitor.New(options), nil },
				Terminals: options.Terminals, StateDir: m.Path("state"), Now: options.Now,
			}
			b, err := local.snapshot(t.Context(), monitor.Query{Haste: monitor.Hasty})
			if err != nil {
				t.Fatal(err)
			}

			err = local.Answer(t.Context(), *agenttest.Find(t, b, "staged:one"), board.Deny)
			agenttest.Equal(t, "keys", keys, slices.Repeat([]string{"%10 C-c"}, tc.keys))
			// A refusal would say that nothing was sent.
			_, refused := errors.AsType[*RefusedError](err)
			if refused || (err == nil) != (tc.says == "") || err != nil && !strings.Contains(err.Error(), tc.says) {
				t.Errorf("the result is %v, want %q", err, tc.says)
			}
		})
	}
}
