// Package gemini reads Gemini CLI's sessions.
//
// Nothing on disk names a process, so without a hook the link is inferred. The
// transcript tells the turn and the tokens, and the terminal's title a wait.
package gemini

import (
	"path/filepath"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/gemini/family"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/terminal"
)

const (
	knownVersion = "0.72.0"

	homeVariable   = "GEMINI_CLI_HOME"
	workerVariable = "GEMINI_CLI_NO_RELAUNCH"
	childVariable  = "GEMINI_CLI"
	apiVariable    = "GOOGLE_GEMINI_BASE_URL"
	vertexVariable = "GOOGLE_VERTEX_BASE_URL"
)

var (
	homes  = agent.Homes{Variable: homeVariable, Default: ".gemini", Below: ".gemini"}
	manner = family.Manner{
		Title: stateInTitle, Queue: terminal.Tab,
		StartupDialogs: []string{"Do you trust the files in this folder?", "How would you like to authenticate"},
	}
)

// Gemini is the reader for Gemini CLI.
type Gemini struct {
	memory  memory
	past    store           // of ended sessions, which is not cached
	homes   []string        // as of the last Observe
	claimed map[string]bool // the ids of sessions that may be alive
}

// memory is what the cache holds.
type memory struct {
	Homes    []string
	Live     store
	Settings agent.Documents[family.Settings]
	Pairs    agent.Pairs
	Starts   family.Starts
}

// New returns a reader that knows nothing yet.
func New() *Gemini { return new(Gemini) }

// Name implements agent.Agent.
func (*Gemini) Name() string { return "gemini" }

// Card implements agent.Carded.
func (*Gemini) Card() agent.Card {
	return agent.Card{Title: "Gemini CLI", Level: agent.Full, RanAgainst: knownVersion, Home: "`~/.gemini` (`GEMINI_CLI_HOME`)"}
}

// Markers implements agent.Agent.
func (*Gemini) Markers() []string {
	return []string{homeVariable, workerVariable, childVariable, apiVariable, vertexVariable, "HOME"}
}

// Memory implements agent.Rememberer.
func (g *Gemini) Memory() any { return &g.memory }

// project is a folder, as one home knows it.
type project struct{ home, cwd string }

// Observe implements agent.Agent.
func (g *Gemini) Observe(pass *agent.Pass) []agent.Observation {
	m := &g.memory
	g.homes, g.claimed = homes.All(pass, &m.Homes), map[string]bool{}
	family.NoteHomes(pass, homes, g.homes)
	rivals := map[project][]*proc.Process{}
	for _, member := range pass.Members {
		if member.Role == agent.Session {
			in := project{homes.Of(pass, member.Process), member.Cwd()}
			rivals[in] = append(rivals[in], member.Process)
		}
	}
	var observations []agent.Observation
	for in, processes := range rivals {
		links := g.link(pass, in, processes)
		for _, p := range processes {
			observations = append(observations, g.observe(pass, in, p, links[p]))
		}
	}
	m.Live.sweep()
	m.Settings.Sweep()
	m.Pairs.Sweep()
	m.Starts.Sweep(pass)
	return observations
}

func (g *Gemini) observe(pass *agent.Pass, in project, p *proc.Process, link family.Link) agent.Observation {
	o := agent.Observation{Process: p}
	var window int64
	if s := link.Session; s != nil {
		window, o.Resume = windowOf(s.Model), resume(pass, in, s)
	}
	manner.Observe(pass, &g.memory.Starts, &o, link, window)
	o.Cwd, o.Setup.Home = in.cwd, homes.Fact(pass, p, in.home)
	agent.Endpoint(&o.Setup, p, "generativelanguage.googleapis.com", apiVariable, vertexVariable)
	g.memory.Starts.Mode(pass, &g.memory.Settings, &o, filepath.Join(in.cwd, homes.Default), in.home)
	return o
}

func resume(pass *agent.Pass, in project, s *family.Session) *agent.Command {
	if in.cwd == "" || s.Lost { // it looks for the session in the folder that it starts in
		return nil
	}
	return homes.Command(pass, in.home, in.cwd, "gemini", "--resume", s.ID)
}

// windowOf is the size that the CLI itself reckons with.
func windowOf(model string) int64 {
	if strings.HasPrefix(model, "gemma-4") {
		return 256_000
	}
	return 1 << 20
}

func stateInTitle(title string) board.State {
	switch sign, _, _ := strings.Cut(title, "  "); sign {
	case "◇":
		return board.Idle
	case "✦", "⏲":
		return board.Working
	case "✋":
		return board.Waiting
	}
	return ""
}
