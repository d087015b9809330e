package board

import (
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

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
