package wire

import (
	"cmp"

	"github.com/flocktop/flocktop/internal/board"
)

// Setup is how a session was set up. Each of its first five is a value, "none", or null if it is not known.
type Setup struct {
	Gateway      *string `json:"gateway"`
	Relay        *string `json:"relay"`
	Home         *string `json:"home"`
	Harness      *string `json:"harness"`
	Mode         *string `json:"mode"`
	ApprovalsOff *bool   `json:"approvals_off"`
	App          *string `json:"app"`
}

// Command is one of an agent's own command lines.
type Command struct {
	Args  []string `json:"args"`
	Cwd   *string  `json:"cwd"`
	Env   []string `json:"env"`
	Unset []string `json:"unset"`
}

func fromSetup(s *board.Setup) Setup {
	out := Setup{
		Gateway: fromFact(s.Gateway), Relay: fromFact(s.Relay), Home: fromFact(s.Home), Harness: fromFact(s.Harness),
		Mode: fromFact(s.Mode), App: known(s.App),
	}
	if s.Mode.Known || s.ApprovalsOff {
		out.ApprovalsOff = &s.ApprovalsOff
	}
	return out
}

func fromFact(f board.Fact) *string {
	if !f.Known {
		return nil
	}
	return new(cmp.Or(f.Value, "none"))
}

func fromCommand(c *board.Command) *Command {
	if c == nil {
		return nil
	}
	return &Command{c.Args, known(c.Dir), append([]string{}, c.Env...), append([]string{}, c.Unset...)}
}
