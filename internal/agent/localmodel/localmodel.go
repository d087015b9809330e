// Package localmodel finds the terminals in which someone chats with a model on this machine.
//
// The servers are strangers to it: an agent's members are never leftovers, and a server can be one.
package localmodel

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// Client is one program that chats with a local model.
type Client struct {
	name     string
	card     agent.Card
	identity agent.Identity
	// chat returns the model, if that is known, and whether these arguments start a chat.
	chat func(args []string) (model string, ok bool)
}

// Ollama returns the reader for `ollama run`.
func Ollama() *Client {
	return &Client{
		name: "ollama", card: agent.Card{Title: "Ollama", Level: agent.LocalModel, RanAgainst: "0.24.0"},
		identity: agent.Identity{Names: []string{"ollama"}}, chat: ollamaChat,
	}
}

// LlamaCpp returns the reader for llama-cli.
func LlamaCpp() *Client {
	return &Client{
		name: "llama.cpp", card: agent.Card{Title: "llama.cpp", Level: agent.LocalModel, RanAgainst: "build 9222"},
		identity: agent.Identity{Names: []string{"llama-cli"}, Common: []string{"llama"}, Telltales: []string{"cli", "client"}}, chat: llamaChat,
	}
}

// Name implements agent.Agent.
func (c *Client) Name() string { return c.name }

// Card implements agent.Carded.
func (c *Client) Card() agent.Card {
	card := c.card
	card.InRiNG = agent.RingName{Provider: c.name, Source: c.name}
	return card
}

// Markers implements agent.Agent.
func (*Client) Markers() []string { return nil }

// Clues implements agent.Clued.
func (c *Client) Clues() []string { return c.identity.Clues() }

// Role implements agent.Agent.
func (c *Client) Role(p *proc.Process) agent.Role {
	if p.TTY == "" || c.identity.Role(p) != agent.Session {
		return agent.Stranger
	}
	if _, ok := c.model(p); !ok {
		return agent.Stranger
	}
	return agent.Session
}

func (c *Client) model(p *proc.Process) (string, bool) {
	args, _ := c.identity.Match(p)
	return c.chat(args)
}

// Observe implements agent.Agent.
func (c *Client) Observe(pass *agent.Pass) []agent.Observation {
	var seen []agent.Observation
	for _, member := range pass.Members {
		p := member.Process
		model, _ := c.model(p)
		o := agent.Observation{
			Process: p, PrivatePorts: true,
			Session: board.Session{Cwd: p.Cwd(), Model: model, LastAction: cmp.Or(model, p.Name), StartedAt: p.StartedAt, LastActive: p.StartedAt},
			Signals: []agent.Signal{{Source: "process", Saw: "a chat with a local model is open", Trust: agent.Shown, State: board.Idle, Since: p.StartedAt}},
		}
		o.Linked(board.Unlinked, "process", "it keeps no transcript")
		seen = append(seen, o)
	}
	return seen
}

func ollamaChat(args []string) (model string, ok bool) {
	if len(args) == 0 || args[0] != "run" {
		return "", false
	}
	for at := 1; at < len(args); at++ {
		next := ""
		if at+1 < len(args) {
			next = args[at+1]
		}
		switch args[at] {
		case "--":
			return next, next != ""
		case "--dimensions", "--format", "--keepalive", "--width", "--height", "--steps", "--seed", "--negative":
			at++
		case "--think":
			if slices.Contains([]string{"true", "false", "high", "medium", "low"}, next) {
				at++
			}
		default:
			if !strings.HasPrefix(args[at], "-") {
				return args[at], true
			}
		}
	}
	return "", false
}

func llamaChat(args []string) (model string, ok bool) {
	if repository, _ := agent.Flag(args, "-hf", "-hfr", "--hf-repo", "-dr", "--docker-repo"); repository != "" {
		return repository, true
	}
	file, _ := agent.Flag(args, "-m", "--model")
	// The rest of an address can hold a key.
	if address, _ := agent.Flag(args, "-mu", "--model-url"); file == "" {
		if parsed, err := url.Parse(address); err == nil {
			file = parsed.Path
		}
	}
	if file == "" {
		return "", true
	}
	return path.Base(strings.ReplaceAll(file, `\`, "/")), true
}
