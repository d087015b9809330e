package board

import (
	"cmp"
)

// Fact is a value, none, or unknown. Its zero is unknown.
type Fact struct {
	Known bool
	Value string // empty if there is none
}

// Known returns a fact that was read. An empty value is "none".
func Known(value string) Fact { return Fact{true, value} }

// Setup is how a session was set up.
type Setup struct {
	Gateway Fact // the host that its requests go to in place of the vendor's
	Relay   Fact // the host of a relay that runs its model
	Home    Fact // its home folder or profile, if that is not the usual one
	Harness Fact // the label that a harness launched it with
	Mode    Fact // its permission mode, in the agent's own word; none is the default
	// ApprovalsOff means that the mode lets it run anything unasked.
	ApprovalsOff bool
	// App is the desktop app or editor that hosts it.
	App string
}

// Over returns the setup with what it does not know taken from an earlier one.
func (s Setup) Over(earlier Setup) Setup {
	if !s.Mode.Known {
		s.ApprovalsOff = s.ApprovalsOff || earlier.ApprovalsOff
	}
	s.Gateway, s.Relay, s.Home = cmp.Or(s.Gateway, earlier.Gateway), cmp.Or(s.Relay, earlier.Relay), cmp.Or(s.Home, earlier.Home)
	s.Harness, s.Mode, s.App = cmp.Or(s.Harness, earlier.Harness), cmp.Or(s.Mode, earlier.Mode), cmp.Or(s.App, earlier.App)
	return s
}
