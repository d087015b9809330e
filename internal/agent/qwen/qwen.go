// Package qwen reads Qwen Code's sessions.
//
// A registry file, <home>/sessions/<pid>.json, ties a process to its session;
// without one the link is inferred. The transcript tells the turn and the
// tokens, and the terminal a wait.
package qwen

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/gemini/family"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/terminal"
	"github.com/flocktop/flocktop/internal/usage"
)

const (
	knownVersion = "0.24.4"

	homeVariable    = "QWEN_HOME"
	runtimeVariable = "QWEN_RUNTIME_DIR"
	workerVariable  = "QWEN_CODE_NO_RELAUNCH"
	apiVariable     = "OPENAI_BASE_URL"
)

var homes = agent.Homes{Variable: homeVariable, Default: ".qwen"}

// Qwen is the reader for Qwen Code.
type Qwen struct {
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
func New() *Qwen { return new(Qwen) }

// Name implements agent.Agent.
func (*Qwen) Name() string { return "qwen" }

// Card implements agent.Carded.
func (*Qwen) Card() agent.Card {
	return agent.Card{Title: "Qwen Code", Level: agent.Full, RanAgainst: knownVersion, Home: "`~/.qwen` (`QWEN_HOME`, `QWEN_RUNTIME_DIR`)"}
}

// Markers implements agent.Agent.
func (*Qwen) Markers() []string {
	return []string{homeVariable, workerVariable, runtimeVariable, apiVariable, childVariable, sessionVariable, launcherVariable, "HOME"}
}

// Memory implements agent.Rememberer.
func (q *Qwen) Memory() any { return &q.memory }

// run is a process, and the session that it has open.
type run struct {
	process   *proc.Process
	home, cwd string
	project   string // the folder that has its transcripts
	entry     *entry // nil without one
	link      family.Link
}

// Observe implements agent.Agent.
func (q *Qwen) Observe(pass *agent.Pass) []agent.Observation {
	m := &q.memory
	q.homes, q.claimed = homes.All(pass, &m.Homes), map[string]bool{}
	family.NoteHomes(pass, homes, q.homes)
	var observations []agent.Observation
	for _, r := range q.link(pass) {
		observations = append(observations, q.observe(pass, r))
	}
	m.Live.sweep()
	m.Settings.Sweep()
	m.Pairs.Sweep()
	m.Starts.Sweep(pass)
	return observations
}

func (q *Qwen) observe(pass *agent.Pass, r *run) agent.Observation {
	p := r.process
	o := agent.Observation{Process: p}
	manner := family.Manner{Title: stateInTitle, StartupDialogs: []string{"Do you trust this folder?", "Connect a Provider"}}
	if r.entry != nil { // the versions without a registry lack this key too
		manner.Queue, o.Version = terminal.CtrlQ, string(r.entry.Version)
	}
	var window int64
	if s := r.link.Session; s != nil {
		if s.Path != "" {
			pass.Files.Watch(subagentsOf(s))
			t := q.memory.Live.complete(pass, s)
			window, o.Version = t.window(), cmp.Or(o.Version, t.Version)
		}
		o.Resume = homes.Command(pass, r.home, r.cwd, "qwen", "--resume", s.ID)
		if moved := p.Marker(runtimeVariable); moved != "" {
			o.Resume.Env = append(o.Resume.Env, runtimeVariable+"="+moved)
		}
	}
	manner.Observe(pass, &q.memory.Starts, &o, r.link, window)
	o.Cwd, o.Setup.Home = r.cwd, homes.Fact(pass, p, r.home)
	// A provider in its settings is not looked into, so no address means unknown.
	if address, _ := agent.Flag(agent.ArgsOf(p), "--openai-base-url"); address != "" || p.Marker(apiVariable) != "" {
		agent.EndpointAt(&o.Setup, "dashscope.aliyuncs.com", cmp.Or(address, p.Marker(apiVariable)))
	}
	q.memory.Starts.Mode(pass, &q.memory.Settings, &o, filepath.Join(r.cwd, homes.Default), r.home)
	return o
}

// window is the size that the CLI reckons with, unless its settings give another.
func (t *transcript) window() int64 {
	has := func(prefix string) bool { return strings.HasPrefix(strings.ToLower(t.Model), prefix) }
	switch {
	case t.Window > 0:
		return t.Window
	case has("qwen3-coder-plus"), has("qwen3-coder-flash"), has("qwen3."), has("qwen-plus-latest"), has("qwen-flash-latest"), has("coder-model"):
		return 1_000_000
	case has("qwen"):
		return 256 << 10
	}
	return usage.Window(t.Model)
}

// stateInTitle cannot tell idle: older versions never show a sign.
func stateInTitle(title string) board.State {
	switch {
	case strings.HasPrefix(title, "◐"):
		return board.Working
	case strings.HasPrefix(title, "✳"):
		return board.Waiting
	}
	return ""
}
