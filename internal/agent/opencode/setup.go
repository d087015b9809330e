package opencode

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
)

// settings is what flocktop wants of an opencode.json. It is not cached.
type settings struct {
	Providers map[string]struct {
		Options struct {
			BaseURL string `json:"baseURL"`
		} `json:"options"`
		Models map[string]struct {
			Limit struct {
				Context int64 `json:"context"`
			} `json:"limit"`
		} `json:"models"`
	} `json:"provider"`
}

// setUp adds what a process's arguments and settings say.
func (c *OpenCode) setUp(pass *agent.Pass, st *store, cl *client, o *agent.Observation) {
	o.Setup.Home = homes.Fact(pass, cl.Process, st.home)
	if cl.Args() != nil {
		o.Setup.Mode = board.Known("")
	}
	if cl.approvesAll() {
		o.Setup.Mode, o.Setup.ApprovalsOff = board.Known("auto"), true
	}
	if cl.session == nil || cl.session.bill.Model == "" {
		return
	}
	global := filepath.Join(cmp.Or(cl.Marker("XDG_CONFIG_HOME"), filepath.Join(cmp.Or(cl.Marker("HOME"), pass.UserHome), ".config")), "opencode", "opencode.json")
	own, project := cl.Marker(configVariable), filepath.Join(cl.Cwd(), "opencode.json")
	if own != "" && !filepath.IsAbs(own) {
		own = filepath.Join(cl.Cwd(), own)
	}
	b, address, known := &cl.session.bill, "", cl.HasEnviron()
	for _, path := range [...]string{global, global + "c", own, project, project + "c"} { // the later wins
		if path == "" {
			continue
		}
		doc := c.settings.Read(pass, path)
		if known = known && doc.Damage == ""; doc.Value == nil {
			continue
		}
		provider := doc.Value.Providers[b.Provider]
		if window := provider.Models[b.Model].Limit.Context; window > 0 {
			o.Context = agent.ContextOf(b.Context, window)
		}
		address = cmp.Or(provider.Options.BaseURL, address)
	}
	// An address may be {env:NAME} or {file:PATH}, which is not followed.
	if (known || address != "") && !strings.HasPrefix(address, "{") {
		agent.EndpointAt(&o.Setup, "", address)
	}
}
