package agent

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// Endpoint fills in the gateway and the relay from the first of these variables that a process has.
// They must be among the agent's Markers. vendor is the host that is no gateway.
func Endpoint(setup *board.Setup, p *proc.Process, vendor string, variables ...string) {
	if !p.HasEnviron() {
		return
	}
	address := ""
	if at := slices.IndexFunc(variables, func(name string) bool { return p.Marker(name) != "" }); at >= 0 {
		address = p.Marker(variables[at])
	}
	EndpointAt(setup, vendor, address)
}

// EndpointAt is Endpoint for an address, which may be empty. Only its host is kept: the rest can hold a key.
func EndpointAt(setup *board.Setup, vendor, address string) {
	setup.Gateway, setup.Relay = board.Known(""), board.Known("")
	switch endpoint, err := url.Parse(address); {
	case err != nil:
		setup.Gateway, setup.Relay = board.Fact{}, board.Fact{}
	case slices.Contains(strings.Split(endpoint.Path, "/"), "relay"):
		setup.Relay.Value = endpoint.Host
	case endpoint.Hostname() != vendor:
		setup.Gateway.Value = endpoint.Host
	}
}

// Fact says whether a home, which a process uses, is the usual one. The process may be nil.
func (h Homes) Fact(pass *Pass, p *proc.Process, home string) board.Fact {
	switch {
	case home != pass.Files.Resolve(h.Usual(pass.UserHome)):
		return board.Known(home)
	case p != nil && !p.HasEnviron():
		return board.Fact{}
	}
	return board.Known("")
}

// Command returns a command line that works on a session's home, whether or not its process lives.
func (h Homes) Command(pass *Pass, home, dir string, args ...string) *Command {
	command := &Command{Args: args, Dir: dir}
	// To name even the usual home can move an agent's settings, so that is done only if the user does it.
	switch ours := pass.Getenv(h.Variable); {
	case h.Fact(pass, nil, home).Value != "", ours != "" && pass.Files.Resolve(filepath.Join(ours, h.Below)) == home:
		command.Env = []string{h.Variable + "=" + strings.TrimSuffix(home, string(filepath.Separator)+h.Below)}
	case ours != "":
		command.Unset = []string{h.Variable}
	}
	return command
}

// Card is what the manual says of an agent.
type Card struct {
	Title string // "Claude Code"
	Level Level
	// RanAgainst is the version that the end-to-end tests run, or "" if it was never run.
	RanAgainst string
	Home       string // where its store is, for a reader of the manual
	// InRiNG is zero unless RiNG reads the agent's own files or processes.
	InRiNG RingName
}

// RingName is what RiNG's JSON calls an agent.
type RingName struct {
	Provider, Source string
	// BareID means that a session's id lacks the agent's name, and that Source is only for a session which has one.
	BareID bool
}

// Level is how much flocktop knows of an agent.
type Level string

// The levels.
const (
	Full       Level = "Full"
	StoreRead  Level = "Store"
	ByProcess  Level = "Process"
	LocalModel Level = "Local model"
)

// Carded is an Agent that has its place in the manual. All the built-in ones do.
type Carded interface {
	Card() Card
}
