package codex

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/files"
)

// HookSetup implements agent.HookInstaller. The daemon tells the state and takes
// answers, so hooks only have to start the alerts, and the user has few to review.
// PermissionRequest is left out: Codex shows no dialog while that hook runs.
func (*Codex) HookSetup() agent.HookSetup {
	const quick = 10 // seconds
	return agent.HookSetup{Homes: homes, File: "hooks.json", Events: []agent.HookEntry{
		{Event: "UserPromptSubmit", Timeout: quick},
		{Event: "Stop", Timeout: quick},
		{Event: "SessionEnd"}, // Codex allows this one a second, and warns of more
	}}
}

// hookTrust is the part of config.toml in which Codex keeps the user's review.
type hookTrust struct {
	Hooks struct {
		State map[string]struct {
			Hash string `toml:"trusted_hash"`
		} `toml:"state"`
	} `toml:"hooks"`
}

// HookAdvice implements agent.HookAdviser. To trust a hook is the user's
// decision, so flocktop reads that record and never writes it.
func (*Codex) HookAdvice(file string, installed []agent.HookSlot) string {
	var trust hookTrust
	if data, err := files.Read(filepath.Join(filepath.Dir(file), "config.toml")); err == nil {
		_ = toml.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &trust) // what cannot be read is not known to be trusted
	}
	for _, slot := range installed {
		if trust.Hooks.State[fmt.Sprintf("%s:%s:%d:%d", file, snakeCase(slot.Event), slot.Group, slot.Index)].Hash == "" {
			return `Codex runs a new hook only once you trust it: its next start asks "Hooks need review". flocktop does not answer that for you.`
		}
	}
	return ""
}

func snakeCase(name string) string {
	var out strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}
