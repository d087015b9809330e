package settings

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/flocktop/flocktop/internal/agent"
)

// Target is one settings file of one agent.
type Target struct {
	Agent agent.Agent
	Path  string
	// WithStatusLine has Install take the status line too, if the agent has one.
	WithStatusLine bool

	home  string
	setup agent.HookSetup
}

// HasStatusLine reports whether the agent can show `flocktop statusline`.
func (t Target) HasStatusLine() bool {
	_, ok := t.Agent.(agent.StatusLineHost)
	return ok
}

// User is where the user's agents keep their files.
type User struct {
	Home       string
	Getenv     func(string) string
	Configured map[string][]string // further home folders, by agent
}

// Installable returns the names of the agents that can be given hooks.
func Installable(agents []agent.Agent) []string {
	var names []string
	for _, a := range agents {
		if _, ok := a.(agent.HookInstaller); ok {
			names = append(names, a.Name())
		}
	}
	return names
}

// Targets returns the settings file in each home of the named agents, or of all
// that are in use. An agent that has not run yet gets the home that it would make.
func (u User) Targets(agents []agent.Agent, named []string) []Target {
	var targets []Target
	for _, a := range agents {
		installer, ok := a.(agent.HookInstaller)
		if !ok || len(named) > 0 && !slices.Contains(named, a.Name()) {
			continue
		}
		setup := installer.HookSetup()
		for _, home := range u.homes(a.Name(), setup.Homes, len(named) > 0) {
			t := Target{Agent: a, Path: filepath.Join(home, setup.File), home: home, setup: setup}
			if !slices.ContainsFunc(targets, func(other Target) bool { return follow(other.Path) == follow(t.Path) }) {
				targets = append(targets, t)
			}
		}
	}
	return targets
}

func (u User) homes(name string, homes agent.Homes, wanted bool) []string {
	usual := homes.Usual(u.Home)
	found := slices.DeleteFunc(append([]string{usual}, u.Configured[name]...), func(home string) bool {
		_, err := os.Stat(home)
		return err != nil
	})
	if moved := u.Getenv(homes.Variable); moved != "" {
		moved, _ = filepath.Abs(filepath.Join(moved, homes.Below))
		return append(found, moved)
	}
	if _, err := exec.LookPath(name); len(found) == 0 && (wanted || err == nil) {
		return []string{usual}
	}
	return found
}
