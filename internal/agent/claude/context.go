package claude

import (
	"cmp"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/usage"
)

const (
	narrowWindow = 200_000
	wideWindow   = 1_000_000
	// defaultCompactWindow is where the CLI compacts a wide window, unless it is told otherwise.
	defaultCompactWindow = 400_000
)

// contextOf gives the percentage as the CLI does: of the window that it compacts at.
func contextOf(t *transcript, compactWindow int64) *board.Context {
	if t.Context == 0 {
		return nil
	}
	window := usage.Window(t.Model)
	switch model := usage.BaseModel(t.Model); {
	case t.Wide, window > 0 && t.Context > narrowWindow: // use above a window proves a larger one
		window = wideWindow
	case model == "claude-opus-4-6", model == "claude-sonnet-4-6": // wide only on request
		window = narrowWindow
	}
	context := &board.Context{Used: t.Context, Window: window}
	if window > 0 {
		limit := min(window, cmp.Or(compactWindow, defaultCompactWindow))
		context.Percent = min(100, int(math.Round(100*float64(t.Context)/float64(limit))))
		if limit < window {
			context.Usable = limit
		}
	}
	return context
}

// settings is the part of settings.json that matters here. It is never cached.
type settings struct {
	Env struct {
		Endpoint string `json:"ANTHROPIC_BASE_URL"`
	} `json:"env"`
	Permissions struct {
		DefaultMode string `json:"defaultMode"`
	} `json:"permissions"`
	AutoCompactWindow int64 `json:"autoCompactWindow"`
	ModelSettings     map[string]struct {
		AutoCompactWindow int64 `json:"autoCompactWindow"`
	} `json:"modelSettings"`
}

// compactWindow returns the auto-compact window that the user has set for a run, or 0.
func (c *Claude) compactWindow(pass *agent.Pass, r *run, model string) int64 {
	flag, _ := agent.Flag(agent.ArgsOf(r.process), "--autocompact")
	if given := cmp.Or(r.process.Marker(windowVariable), flag); given != "" {
		return parseTokens(given)
	}
	for _, s := range c.settingsOf(pass, r) {
		if window := cmp.Or(s.ModelSettings[usage.BaseModel(model)].AutoCompactWindow, s.AutoCompactWindow); window > 0 {
			return window
		}
	}
	return 0
}

// settingsOf returns the files that apply to a run, the strongest first.
func (c *Claude) settingsOf(pass *agent.Pass, r *run) (found []*settings) {
	for _, path := range []string{
		filepath.Join(r.cwd(), ".claude", "settings.local.json"),
		filepath.Join(r.cwd(), ".claude", "settings.json"),
		filepath.Join(r.home, "settings.json"),
	} {
		if s := c.settings.Read(pass, path).Value; s != nil {
			found = append(found, s)
		}
	}
	return found
}

// parseTokens reads "250000", "250k" or "1m". "auto" gives 0.
func parseTokens(s string) int64 {
	tokens, err := strconv.ParseFloat(strings.NewReplacer("k", "e3", "m", "e6").Replace(strings.ToLower(s)), 64)
	if err != nil || tokens < 1 || tokens > wideWindow {
		return 0
	}
	return int64(tokens)
}
