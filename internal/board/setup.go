package board

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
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

// Command is one of an agent's own command lines.
type Command struct {
	Args  []string // the program first
	Dir   string
	Env   []string // NAME=value pairs, over ours
	Unset []string // the names of those of ours that would lead it astray
}

// Line is the command as it is typed in a shell that is in its folder.
func (c *Command) Line() string {
	if onWindows(c.Dir) {
		return c.powerShellLine()
	}
	var words []string
	for _, name := range c.Unset {
		words = append(words, "-u", name)
	}
	if words != nil {
		words = slices.Insert(words, 0, "env")
	}
	for _, pair := range c.Env {
		name, value, _ := strings.Cut(pair, "=") // with its name quoted, it would be a program
		words = append(words, name+"="+shellquote.Join(value))
	}
	return strings.Join(append(words, shellquote.Join(c.Args...)), " ")
}

// ShellLine is the command as it is typed anywhere.
func (c *Command) ShellLine() string {
	if c.Dir == "" {
		return c.Line()
	}
	if onWindows(c.Dir) {
		return "Set-Location -LiteralPath " + powerShellText(c.Dir) + " -ErrorAction Stop; " + c.Line()
	}
	return shellquote.Join("cd", c.Dir) + " && " + c.Line()
}

// Advice is a call of flocktop for the user to copy into a shell. An id in it may be anyone's text.
func Advice(args ...string) string { return shellquote.Join(append([]string{"flocktop"}, args...)...) }
