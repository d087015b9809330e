package pi

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/terminal"
	"github.com/flocktop/flocktop/internal/usage"
)

// models is what flocktop wants of models.json. It is not cached.
type models struct {
	Providers map[string]struct {
		BaseURL string `json:"baseUrl"`
		Models  []struct {
			ID     string `json:"id"`
			Window int64  `json:"contextWindow"`
		} `json:"models"`
	} `json:"providers"`
}

func (c *Pi) observe(pass *agent.Pass, cl *client) agent.Observation {
	o := agent.Observation{Process: cl.Process, PrivatePorts: true}
	o.Cwd, o.StartedAt = cl.Cwd(), cl.StartedAt
	o.Setup.Home, o.Setup.Mode = homes.Fact(pass, cl.Process, cl.home), board.Known("")
	// An extension's dialog would take Enter as its first option.
	o.Handle.Box = &agent.Box{Read: readBox, Submit: terminal.Enter, OnlyAtRest: true, Interrupt: terminal.Escape}

	var shown screen
	switch s := cl.session; {
	case s == nil && cl.link == board.Ambiguous:
		shown = readScreen(pass.Screen(cl.Process, agent.Loosely))
	case s == nil:
		// An old Pi, which says so in its greeting, writes nothing until its first reply is complete.
		if shown = lookAt(pass, cl.Process, cl.StartedAt); strings.Contains(shown.text, " pi v0.") {
			shown = readScreen(pass.Screen(cl.Process, agent.Loosely))
		}
	case len(s.Calls) > 0 && cl.link != board.Exact:
		shown = readScreen(pass.Screen(cl.Process, agent.Loosely))
	case !s.Active() && pass.Now.Sub(s.written) > 2*agent.Closely: // so that the look is later than the write
		// /new writes nothing until the next prompt.
		if shown = lookAt(pass, cl.Process, s.written); shown.fresh && s.Tally.Total() > 0 {
			cl.session, cl.link, cl.by, cl.why = nil, board.Unlinked, "screen", "it shows a new session, which has no file yet"
		}
	}
	o.Linked(cl.link, cl.by, cl.why)
	o.Signals = cl.signals(shown)
	if s := cl.session; s != nil {
		c.fill(pass, cl.home, s, &o)
		o.OpenedAt, o.Finished = cl.StartedAt, s.FinishedAfter(cl.StartedAt)
	}
	return o
}

func (cl *client) signals(shown screen) []agent.Signal {
	s := cl.session
	seen := agent.Signal{Source: "screen", Trust: agent.Shown}
	switch {
	case shown.asks != "" && (s == nil || len(s.Calls) > 0):
		seen.State, seen.Reason, seen.Saw, seen.Prompt = board.Waiting, board.Dialog, "a dialog is open", &board.Prompt{Text: shown.asks}
		if seen.Since = cl.StartedAt; s != nil {
			seen.Since = s.LastAt
		}
	case s != nil && s.Phase == agent.Failed && shown.busy:
		seen.State, seen.Reason, seen.Since, seen.Saw = board.Working, board.Retry, s.PhaseAt, "it tries the request again"
	case s != nil && (s.Active() || s.Phase == agent.Failed) && s.LastAt.Before(cl.StartedAt.Add(-time.Second)):
		return []agent.Signal{{Source: "transcript", State: board.Idle, Reason: board.Interrupted, Since: s.LastAt, Saw: "its last turn was cut off before this process began"}}
	case s != nil:
		return []agent.Signal{s.Signal("transcript")}
	case shown.busy:
		seen.State, seen.Saw = board.Working, "its spinner turns"
	case shown.hasBox:
		seen.State, seen.Saw = board.Idle, "its message box has no spinner"
	case cl.link == board.Unlinked:
		return []agent.Signal{{Source: "transcript", State: board.Idle, Since: cl.StartedAt, Saw: "none is written before the first prompt"}}
	default:
		return nil
	}
	return []agent.Signal{seen}
}

// fill copies what is stored of a session into an observation.
func (c *Pi) fill(pass *agent.Pass, home string, s *session, o *agent.Observation) {
	s.Fill(&o.Session)
	o.ID, o.Cwd, o.Transcript, o.Model, o.Title = s.ID, s.Cwd, s.path, s.Model, cmp.Or(s.Name, o.Title)
	o.Subagents = []board.Subagent{}
	o.Setup.Home, o.Resume = homes.Fact(pass, o.Process, home), homes.Command(pass, home, s.Cwd, "pi", "--session", s.path)
	if s.Tally.Total() > 0 {
		o.Usage = s.Tally.Usage()
	}
	window, address := usage.Window(s.Model), ""
	doc := c.models.Read(pass, filepath.Join(home, "models.json"))
	if doc.Value != nil {
		provider := doc.Value.Providers[s.Provider]
		address = provider.BaseURL
		for _, model := range provider.Models {
			if model.ID == s.Model {
				window = cmp.Or(model.Window, window)
			}
		}
	}
	if doc.Damage == "" && o.Process != nil {
		agent.EndpointAt(&o.Setup, "", address)
	}
	o.Context = agent.ContextOf(s.Context, window)
}
