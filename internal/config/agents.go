package config

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Agent is the settings for one agent: one that flocktop knows, or one of the user's own.
type Agent struct {
	// Homes are folders to look in besides the usual one and those of running sessions.
	Homes []string `json:"homes,omitempty" toml:"homes"`

	Names         []string `json:"names,omitempty"          toml:"names"`
	Paths         []string `json:"paths,omitempty"          toml:"paths"`
	NotSessions   []string `json:"not_sessions,omitempty"   toml:"not_sessions"`
	ResumeFlags   []string `json:"resume_flags,omitempty"   toml:"resume_flags"`
	ResumeCommand []string `json:"resume_command,omitempty" toml:"resume_command"`
	ApprovalsOff  []string `json:"approvals_off,omitempty"  toml:"approvals_off"`
}

// AgentKind says which settings a built-in agent takes.
type AgentKind int

// The kinds.
const (
	Fixed     AgentKind = iota // none
	HasStore                   // homes
	ByProcess                  // paths
)

type agentList struct {
	key    string
	values []string
}

func (a *Agent) lists() []agentList {
	return []agentList{
		{"homes", a.Homes}, {"names", a.Names}, {"paths", a.Paths}, {"not_sessions", a.NotSessions},
		{"resume_flags", a.ResumeFlags}, {"resume_command", a.ResumeCommand}, {"approvals_off", a.ApprovalsOff},
	}
}

// checkAgents also puts the user's home in place of a leading ~.
func (c *Config) checkAgents(userHome string, choices Choices) (key []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(c.Agents)) {
		a := c.Agents[name]
		kind, builtIn := choices.Agents()[name]
		if !builtIn {
			if err := a.checkOwn(name, choices); err != nil {
				return []string{"agents", name}, err
			}
		}
		for _, list := range a.lists() {
			for i, value := range list.values {
				if err = takes(name, kind, builtIn, list.key); err == nil {
					list.values[i], err = checkValue(list.key, value, userHome, choices)
				}
				if err != nil {
					return []string{"agents", name, list.key}, err
				}
			}
		}
	}
	return nil, nil
}

func (a *Agent) checkOwn(name string, choices Choices) error {
	const longest = 40 // as a hook's provider, so that the two meet
	switch {
	case len(a.Names) == 0:
		return fmt.Errorf("%q is not one of: %s. An agent of your own needs names = [\"its-program\"]",
			name, strings.Join(slices.Sorted(maps.Keys(choices.Agents())), ", "))
	case name == "" || len(name) > longest || name[0] == '.' || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789.-") != "":
		return fmt.Errorf("an agent's name is up to %d small letters, digits, dots and dashes, and begins with no dot", longest)
	}
	return nil
}

func takes(name string, kind AgentKind, builtIn bool, key string) error {
	switch {
	case key == "homes" && kind != HasStore:
		return fmt.Errorf("flocktop reads no store of %s, so it has no homes", name)
	case key == "homes", !builtIn, key == "paths" && kind == ByProcess:
		return nil
	}
	return fmt.Errorf("%s is built in, and takes no %s; give an agent of your own another name", name, key)
}

func checkValue(key, value, userHome string, choices Choices) (string, error) {
	if strings.TrimSpace(value) == "" {
		return "", errors.New("must not hold an empty text")
	}
	switch key {
	case "homes":
		home, ok := fullPath(value, userHome)
		if !ok {
			return "", fmt.Errorf("%q must be a full path, or begin with ~/", value)
		}
		return home, nil
	case "paths":
		if rest, inHome := strings.CutPrefix(filepath.ToSlash(value), "~/"); inHome {
			value = userHome + "/" + rest
		}
		// Every script below a path counts as the agent.
		if value = strings.ReplaceAll(value, `\`, "/"); strings.Trim(value, "/$") == "" || strings.TrimRight(value, "/") == filepath.ToSlash(userHome) {
			return "", fmt.Errorf("%q is too wide; name the agent's own folder", value)
		}
	case "names":
		if strings.ContainsAny(value, `/\`) || strings.Contains(strings.TrimSuffix(value, "*"), "*") || value == "*" {
			return "", fmt.Errorf("%q must be a program's name, with * only after its start; folders go in paths", value)
		}
		if choices.RunsScripts(value) {
			return "", fmt.Errorf("%q runs other programs too; give the name of the script or module", value)
		}
	case "approvals_off":
		if value[0] != '-' {
			return "", fmt.Errorf("%q must be a flag, such as --yes or --mode=auto", value)
		}
	}
	return value, nil
}

// Homes returns the configured home folders, by agent.
func (c *Config) Homes() map[string][]string {
	homes := map[string][]string{}
	for name, agent := range c.Agents {
		homes[name] = agent.Homes
	}
	return homes
}

// agentsTOML explains the agents' tables once, and prints those that are set.
func (c *Config) agentsTOML(choices Choices) string {
	var stores []string
	for _, name := range slices.Sorted(maps.Keys(choices.Agents())) {
		if choices.Agents()[name] == HasStore {
			stores = append(stores, name)
		}
	}
	var out strings.Builder
	fmt.Fprintf(&out, agentsHelp, strings.Join(stores, ", "))
	for _, name := range slices.Sorted(maps.Keys(c.Agents)) {
		a, heading := c.Agents[name], name
		if strings.Contains(name, ".") {
			heading = quote(name)
		}
		fmt.Fprintf(&out, "\n[agents.%s]\n", heading)
		for _, list := range a.lists() {
			quoted := make([]string, len(list.values))
			for i, value := range list.values {
				quoted[i] = quote(value)
			}
			if len(quoted) > 0 {
				fmt.Fprintf(&out, "%s = [%s]\n", list.key, strings.Join(quoted, ", "))
			}
		}
	}
	return out.String()
}

const agentsHelp = `
# More home folders; those of running sessions are found by themselves.
# For %s.
# [agents.NAME]
# homes = ["~/another-home"]

# An agent of your own. Only names is needed.
# [agents.mine]
# names = ["mine"]                       # its program, script or Python module
# paths = ["/mine-cli/"]                 # if set, its path must have one of these in it
# not_sessions = ["login", "--serve"]    # subcommands and flags
# resume_flags = ["--resume"]            # a session's id follows these
# resume_command = ["mine", "--resume"]  # the id is added
# approvals_off = ["--yes"]
`
