package grok

import (
	"bytes"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
)

const (
	vendor        = "api.x.ai"
	alwaysApprove = "always-approve"
)

var endpointVariables = []string{"GROK_MODELS_BASE_URL", "GROK_XAI_API_BASE_URL", "GROK_CLI_CHAT_PROXY_BASE_URL"}

// Card implements agent.Carded.
func (*Grok) Card() agent.Card {
	return agent.Card{Title: "Grok", Level: agent.Full, RanAgainst: "1.0.41", Home: "`~/.grok` (`GROK_HOME`)"}
}

// settings is the part of config.toml that says where requests go.
type settings struct {
	Models map[string]struct {
		Model    string `toml:"model"`
		Endpoint string `toml:"base_url"`
	} `toml:"model"`

	stamp files.Stamp
}

// settingsIn returns nil if the file cannot be read.
func (g *Grok) settingsIn(pass *agent.Pass, home string) *settings {
	path := filepath.Join(home, "config.toml")
	stamp, err := pass.Files.Stat(path)
	if files.Missing(err) {
		return &settings{}
	}
	if known := g.settings[home]; known != nil && known.stamp == stamp {
		return known
	}
	read := &settings{stamp: stamp}
	if data, err := files.Read(path); err != nil || toml.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), read) != nil {
		return nil
	}
	if g.settings == nil {
		g.settings = map[string]*settings{}
	}
	g.settings[home] = read
	return read
}

// endpointOf returns the address of the model with this name, and false if there are several.
func (s *settings) endpointOf(model string) (address string, ok bool) {
	for key, m := range s.Models {
		if model == "" || key != model && m.Model != model {
			continue
		}
		if ok && address != m.Endpoint {
			return "", false
		}
		address, ok = m.Endpoint, true
	}
	return address, true
}

func (g *Grok) setup(pass *agent.Pass, r *run, s *session) board.Setup {
	setup := board.Setup{Home: homes.Fact(pass, r.process, r.home)}
	if file := g.settingsIn(pass, r.home); file != nil {
		if address, ok := file.endpointOf(s.summary.Model); address != "" {
			agent.EndpointAt(&setup, vendor, address)
		} else if ok {
			agent.Endpoint(&setup, r.process, vendor, endpointVariables...)
		}
	}
	mode, _ := agent.Flag(r.process.Args(), "--permission-mode")
	_, unasked := agent.Flag(r.process.Args(), "--always-approve", "--yolo")
	if mode == "bypassPermissions" || mode == alwaysApprove {
		mode, unasked = "", true
	}
	recorded := s.events != nil && s.events.PhaseAt.After(r.process.StartedAt)
	if recorded { // a key switches it, so the last turn knows better
		unasked = s.events.Unasked
	}
	switch {
	case unasked:
		setup.Mode, setup.ApprovalsOff = board.Known(alwaysApprove), true
	case recorded || mode != "":
		setup.Mode = board.Known(mode)
	}
	return setup
}
