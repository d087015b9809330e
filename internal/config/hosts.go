package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/flocktop/flocktop/internal/board"
)

// Host is the way to another machine: SSH or Command.
type Host struct {
	SSH      string   `json:"ssh,omitempty"      toml:"ssh,omitempty"`
	Program  string   `json:"program,omitempty"  toml:"program,omitempty"`
	Command  []string `json:"command,omitempty"  toml:"command,omitempty"`
	Terminal []string `json:"terminal,omitempty" toml:"terminal,omitempty"`
	Off      bool     `json:"off,omitzero"       toml:"off,omitempty"`
}

func (c *Config) checkHosts() (key []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(c.Hosts)) {
		if err := board.CheckHostName(name); err != nil {
			return []string{"hosts", name}, err
		}
		if key, err := new(c.Hosts[name]).check(); err != nil {
			return append([]string{"hosts", name}, key...), err
		}
	}
	return nil, nil
}

func (h *Host) check() (key []string, err error) {
	switch ssh, command := h.SSH != "", len(h.Command) > 0; {
	case ssh && command:
		return nil, errors.New("takes ssh or command, and not both")
	case !ssh && !command && !h.Off:
		return nil, errors.New(`needs ssh = "me@machine", or a command that runs flocktop there`)
	case ssh && len(h.Terminal) > 0:
		return []string{"terminal"}, errors.New("goes with command; ssh needs none")
	case command && h.Program != "":
		return []string{"program"}, errors.New("goes with ssh; a command ends with the program")
	case command && h.Command[0] == "":
		return []string{"command"}, errors.New("the first item must name a program")
	case ssh:
		return []string{"ssh"}, CheckDestination(h.SSH)
	}
	return nil, nil
}

// CheckDestination says why a text is not one that ssh takes for a machine.
func CheckDestination(destination string) error {
	if destination == "" || destination[0] == '-' || strings.ContainsFunc(destination, func(r rune) bool { return r <= ' ' }) {
		return fmt.Errorf("%q must be a destination such as me@machine or ssh://machine:2222; options go in ~/.ssh/config", destination)
	}
	return nil
}

func (c *Config) hostsTOML() string {
	var out strings.Builder
	out.WriteString(hostsHelp)
	for _, name := range slices.Sorted(maps.Keys(c.Hosts)) {
		table, _ := toml.Marshal(c.Hosts[name]) // plain values, which a test prints
		fmt.Fprintf(&out, "\n[hosts.%s]\n%s", quote(name), table)
	}
	return out.String()
}

const hostsHelp = `
# Another machine that has flocktop, by your own ssh or by any command.
# [hosts.gpu-box]
# ssh = "me@gpu-box"
# program = "~/opt/flocktop"   # only if it is in no usual place
# off = true                   # reach it only when it is named
# [hosts.dev]
# command = ["docker", "exec", "-i", "dev", "flocktop"]
# terminal = ["docker", "exec", "-it", "dev", "flocktop"]   # for a jump
`
