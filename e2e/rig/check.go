package rig

import (
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/e2e/model"
)

// Check says what is wrong with a session, if anything.
type Check func(Session) error

func same[T comparable](field string, got, want T) error {
	if got != want {
		return fmt.Errorf("%s is %#v, want %#v", field, got, want)
	}
	return nil
}

func sameIfSet[T comparable](field string, got *T, want T) error {
	if got == nil {
		return fmt.Errorf("%s is null, want %#v", field, want)
	}
	return same(field, *got, want)
}

func null[T any](field string, got *T) error {
	if got != nil {
		return fmt.Errorf("%s is %#v, want null", field, *got)
	}
	return nil
}

// Is checks the state, written as "idle" for any reason or as "idle/done" for one.
// Only a waiting session may have a prompt.
func Is(want string) Check {
	return func(s Session) error {
		got := s.State
		if strings.Contains(want, "/") {
			got += "/" + s.Reason
		}
		if got == want && s.State != "waiting" {
			return null("prompt", s.Prompt)
		}
		return same("state", got, want)
	}
}

// Asks checks the prompt's whole text.
func Asks(text string) Check {
	return func(s Session) error {
		if s.Prompt == nil {
			return fmt.Errorf("prompt is null, want %q", text)
		}
		return same("prompt.text", s.Prompt.Text, text)
	}
}

// AsksAbout checks a part of the prompt's text.
func AsksAbout(part string) Check {
	return func(s Session) error {
		if s.Prompt == nil || !strings.Contains(s.Prompt.Text, part) {
			return fmt.Errorf("prompt is %+v, want %q in its text", s.Prompt, part)
		}
		return nil
	}
}

// PromptIsNot checks that the session asks something other than it did.
func PromptIsNot(old *Prompt) Check {
	return func(s Session) error {
		if s.Prompt == nil || s.Prompt.ID == old.ID {
			return fmt.Errorf("prompt is %+v, want an id other than %q", s.Prompt, old.ID)
		}
		return nil
	}
}

// Titled checks the title.
func Titled(title string) Check {
	return func(s Session) error { return same("title", s.Title, title) }
}

// UsesModel checks the model's name.
func UsesModel(name string) Check {
	return func(s Session) error { return same("model", s.Model, name) }
}

// LastDid checks the last action.
func LastDid(action string) Check {
	return func(s Session) error { return same("last_action", s.LastAction, action) }
}

// Linked checks how the process was tied to the transcript.
func Linked(how string) Check {
	return func(s Session) error { return same("link", s.Link, how) }
}

// WorksIn checks the folder, project and branch.
func WorksIn(dir string) Check {
	return func(s Session) error {
		return errors.Join(same("cwd", s.Cwd, dir), same("project", s.Project, path.Base(dir)), same("branch", s.Branch, Branch))
	}
}

// InItsPane checks that the session has exactly this agent's process and terminal.
func (a *Agent) InItsPane() Check {
	want := Terminal{Kind: "tmux", Server: a.Server.Name, Pane: a.Pane.ID, Location: a.Location, TTY: a.TTY}
	return func(s Session) error {
		return errors.Join(same("agent", s.Agent, a.kind), sameIfSet("pid", s.PID, a.PID), sameIfSet("terminal", s.Terminal, want))
	}
}

// NoTerminal checks that the session is detached.
func NoTerminal(s Session) error { return null("terminal", s.Terminal) }

// NoProcess checks that the session has no process of its own.
func NoProcess(s Session) error { return null("pid", s.PID) }

// Runs checks that a process is among the session's.
func Runs(pid int) Check {
	return func(s Session) error {
		if !s.runs(pid) {
			return fmt.Errorf("processes are %v, want %d among them", s.Processes, pid)
		}
		return nil
	}
}

// DoesNotRun checks that a process is not among the session's.
func DoesNotRun(pid int) Check {
	return func(s Session) error {
		if s.runs(pid) {
			return fmt.Errorf("processes are %v, want them without %d", s.Processes, pid)
		}
		return nil
	}
}

func (s Session) runs(pid int) bool {
	return slices.ContainsFunc(s.Processes, func(p Process) bool { return p.PID == pid })
}

// ListensOn checks all the session's ports.
func ListensOn(ports ...int) Check {
	return func(s Session) error {
		if s.Ports == nil || !slices.Equal(s.Ports, ports) {
			return fmt.Errorf("ports are %#v, want %v", s.Ports, ports)
		}
		return nil
	}
}

// HasSubagent checks that the session has one subagent, in this state.
func HasSubagent(state string) Check {
	return func(s Session) error {
		if len(s.Subagents) != 1 {
			return fmt.Errorf("subagents are %+v, want one", s.Subagents)
		}
		return same("the subagent's state", s.Subagents[0].State, state)
	}
}

// HasContext checks how full the window is.
func HasContext(want Context) Check {
	return func(s Session) error { return sameIfSet("context", s.Context, want) }
}

// Price is dollars for a million tokens of each kind.
type Price struct {
	Input, CacheWrite, CacheRead, Output float64
}

// Costs checks the cost against the session's own token counts.
func Costs(p Price) Check {
	return func(s Session) error {
		u := s.Usage
		if u == nil || u.CostUSD == nil {
			return errors.New("cost_usd is null")
		}
		want := (float64(u.Input)*p.Input + float64(u.CacheWrite)*p.CacheWrite +
			float64(u.CacheRead)*p.CacheRead + float64(u.Output)*p.Output) / 1e6
		// The JSON may round to a hundredth of a cent.
		if math.Abs(*u.CostUSD-want) > 0.00005 {
			return fmt.Errorf("cost_usd is %v, want %v", *u.CostUSD, want)
		}
		return nil
	}
}

// NoTokens checks that nothing is counted yet.
func NoTokens(s Session) error {
	if s.Usage == nil {
		return nil
	}
	return same("usage.total", s.Usage.Total, 0)
}

// UsageAsBilled checks the token counts against the model's own ledger for the session that the agent has now.
func (a *Agent) UsageAsBilled() Check {
	session := a.SessionID
	return func(s Session) error {
		billed := a.w.Model.Billed(session)
		if billed.Total() == 0 {
			return fmt.Errorf("the model has billed nothing to %s", session)
		}
		if s.Usage == nil {
			return fmt.Errorf("usage is null, want %+v", billed)
		}
		got := model.Tokens{Input: s.Usage.Input, CacheWrite: s.Usage.CacheWrite, CacheRead: s.Usage.CacheRead, Output: s.Usage.Output}
		return errors.Join(same("usage", got, billed), same("usage.total", s.Usage.Total, billed.Total()))
	}
}
