package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/config"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/notify"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/store"
	"github.com/flocktop/flocktop/internal/terminal"
	"github.com/flocktop/flocktop/internal/text"
	"github.com/flocktop/flocktop/internal/tui"
	"github.com/flocktop/flocktop/internal/usage"
)

// Env is everything outside the program. Tests supply their own, and so never
// meet the user's sessions.
type Env struct {
	Context        context.Context //nolint:containedctx // it spans the program's life
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Attended means that stdin is a terminal, so that a question can be asked.
	Attended bool
	// Interactive means that stdout is a terminal, which is Width cells wide.
	Interactive bool
	Width       int
	// Plain means that the terminal would show escape sequences as text.
	Plain bool
	// RemarksWidth is that of stderr, or 0 if it is not a terminal.
	RemarksWidth int

	Getenv   func(string) string
	Now      func() time.Time
	UserHome func() (string, error)
	Hostname func() (string, error)
	// Locale is the language that the system has apart from its variables. It may be nil.
	Locale func() string
	System func() (proc.System, error)
	// Readers is where System comes from, or nil.
	Readers   *proc.Choice
	Terminals []terminal.Host
	Detach    func(args ...string) error // runs flocktop again, in the background
	Become    func(*exec.Cmd) error      // has a command take this process's place
	Program   func() (string, error)

	style style
	hosts hosts
}

// Native returns this process's real surroundings.
func Native() *Env {
	cobra.MousetrapHelpText = "" // or each run on Windows lists every process
	readers := proc.Chosen()
	env := &Env{
		Context: context.Background(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Getenv: os.Getenv, Now: time.Now, UserHome: os.UserHomeDir, Hostname: os.Hostname, Locale: systemLocale,
		System: readers.Open, Readers: readers, Terminals: terminal.All(os.Getenv), Detach: detachSelf, Become: become, Program: os.Executable,
	}
	env.Attended = term.IsTerminal(int(os.Stdin.Fd()))
	if stdout := int(os.Stdout.Fd()); term.IsTerminal(stdout) {
		env.Interactive, env.Plain = true, !takesEscapes(os.Stdout)
		env.Width, _, _ = term.GetSize(stdout)
	}
	if takesEscapes(os.Stderr) {
		env.RemarksWidth, _, _ = term.GetSize(int(os.Stderr.Fd()))
	}
	return env
}

func (env *Env) display() display.Options {
	colored := env.Interactive && !env.Plain && env.Getenv("NO_COLOR") == "" && env.Getenv("TERM") != "dumb"
	return display.Options{Width: env.Width, Color: colored, Theme: env.style.theme, Now: env.Now()}
}

// setup is the user's folders and settings.
type setup struct {
	home   string
	dirs   store.Dirs
	config config.Config
	prices string // differs when the user's prices do
}

func choices() config.Choices {
	return config.Choices{
		Sorts: tui.SortKeys(), Themes: display.Themes(), CheckColor: display.CheckColor,
		Agents: sync.OnceValue(agentKinds), RunsScripts: agent.RunsScripts,
	}
}

// setup returns the default settings along with any mistake in the user's.
func (env *Env) setup() (setup, error) {
	home, err := env.UserHome()
	if err != nil {
		return setup{config: config.Defaults(choices())}, fmt.Errorf("cannot find your home folder: %w", err)
	}
	s := setup{home: home, dirs: store.Locate(home, env.Getenv)}
	s.config, err = config.Load(config.Path(s.dirs.Config), home, choices())
	env.adopt(&s.config)
	s.prices = usage.Override(s.config.Overrides())
	return s, err
}

func (env *Env) monitor(s setup) (*monitor.Monitor, error) {
	system, err := env.System()
	if err != nil {
		return nil, err
	}
	return monitor.New(monitor.Options{
		System: system, Agents: s.agents(), Terminals: env.Terminals,
		Cache: store.NewCache(s.dirs.Cache, s.cacheKey()), Marks: store.MarksIn(s.dirs.State), StateDir: s.dirs.State,
		Host: env.hostname(), UserHome: s.home, Getenv: env.Getenv, Homes: s.config.Homes(), Now: env.Now,
		QuestionsWait: s.config.Notify.QuestionsWait,
	}), nil
}

func (env *Env) hostname() string {
	host, _ := env.Hostname()
	return text.Name(cmp.Or(host, "localhost"))
}

// open returns a monitor with the user's settings. The caller closes it.
func (env *Env) open() (*monitor.Monitor, setup, error) {
	s, err := env.setup()
	if err != nil {
		return nil, s, err
	}
	m, err := env.monitor(s)
	return m, s, err
}

// control returns what acts on this machine's sessions.
func (env *Env) control(s setup) *control.Local {
	return &control.Local{
		Open:      func() (*monitor.Monitor, error) { return env.monitor(s) },
		Terminals: env.Terminals, Marks: store.MarksIn(s.dirs.State), StateDir: s.dirs.State,
		Observed:    func() bool { return notify.Running(s.dirs.State) },
		OwnTerminal: env.Attended && env.Interactive, Settings: s.config, Getenv: env.Getenv, Now: env.Now,
		Program: env.Program, Agents: s.agents, Home: s.home,
	}
}

// cacheKey changes with whatever makes the same files and processes read differently.
func (s *setup) cacheKey() string {
	return store.Build() + s.prices + agent.Digest(fmt.Append(nil, s.config.Agents))
}
