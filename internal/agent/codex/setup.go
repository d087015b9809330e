package codex

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/proc"
)

const (
	endpointVariable = "OPENAI_BASE_URL"
	vendor           = "api.openai.com"
	fullAccess       = "danger-full-access"
)

// Card implements agent.Carded.
func (*Codex) Card() agent.Card {
	return agent.Card{
		Title: "Codex", Level: agent.Full, RanAgainst: "0.177.3", Home: "`~/.codex` (`CODEX_HOME`)",
		InRiNG: agent.RingName{Provider: "codex", Source: "codex"},
	}
}

// settings is the part of config.toml that says where requests go.
type settings struct {
	Provider  string `toml:"model_provider"`
	Endpoint  string `toml:"openai_base_url"`
	Providers map[string]struct {
		Endpoint string `toml:"base_url"`
	} `toml:"model_providers"`

	stamp files.Stamp
}

// settingsIn returns nil if the file cannot be read.
func (c *Codex) settingsIn(pass *agent.Pass, home string) *settings {
	path := filepath.Join(home, "config.toml")
	stamp, err := pass.Files.Stat(path)
	if files.Missing(err) {
		return &settings{}
	}
	if known := c.settings[home]; known != nil && known.stamp == stamp {
		return known
	}
	read := &settings{stamp: stamp}
	if data, err := files.Read(path); err != nil || toml.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), read) != nil {
		return nil
	}
	c.settings[home] = read
	return read
}

func (c *Codex) setup(pass *agent.Pass, r row) board.Setup {
	var (
		args     []string
		recorded = &rollout{}
		home     string
		runner   = r.client // the process that makes its requests
	)
	if r.client != nil {
		args, home = agent.ArgsOf(r.client), homes.Of(pass, r.client)
	}
	if t := r.thread; t != nil {
		home, runner = t.home, t.owner
		if t.current() && !t.dormant {
			recorded = t.rollout
		}
	}
	setup := board.Setup{Home: homes.Fact(pass, runner, home)}
	if profile, _ := agent.Flag(args, "-p", "--profile"); profile != "" {
		setup.Home = board.Known(strings.TrimSpace(setup.Home.Value + " profile " + profile))
	}
	if file := c.settingsIn(pass, home); file != nil {
		setEndpoint(&setup, runner, file, args, cmp.Or(recorded.Provider, override(args, "model_provider"), file.Provider))
	}
	if recorded.Approvals != "" {
		setMode(&setup, recorded.Approvals, recorded.Sandbox)
	} else {
		modeFromArgs(&setup, args)
	}
	return setup
}

func setEndpoint(setup *board.Setup, runner *proc.Process, file *settings, args []string, provider string) {
	builtIn := provider == "" || provider == "openai"
	address := cmp.Or(override(args, "model_providers."+provider+".base_url"), file.Providers[provider].Endpoint)
	if builtIn {
		address = cmp.Or(override(args, "openai_base_url"), file.Endpoint)
	}
	switch {
	case address != "":
		agent.EndpointAt(setup, vendor, address)
	case builtIn:
		agent.Endpoint(setup, runner, vendor, endpointVariable)
	default:
		setup.Gateway = board.Known(provider)
	}
}

// override returns the value that `-c key=value` gives a setting.
func override(args []string, key string) (value string) {
	for at := 1; at < len(args) && args[at] != "--"; at++ {
		if given, ok := strings.CutPrefix(args[at], key+"="); ok && (args[at-1] == "-c" || args[at-1] == "--config") {
			value = strings.Trim(given, `"'`)
		}
	}
	return value
}

// modeFromArgs is for the time before the first turn, which records the mode.
func modeFromArgs(setup *board.Setup, args []string) {
	approvals, _ := agent.Flag(args, "-a", "--ask-for-approval")
	sandbox, _ := agent.Flag(args, "-s", "--sandbox")
	if _, bypasses := agent.Flag(args, "--dangerously-bypass-approvals-and-sandbox", "--yolo"); bypasses {
		approvals, sandbox = "never", fullAccess
	}
	if _, reviewed := agent.Flag(args, "--approve-for-me"); reviewed {
		approvals = "auto_review"
	}
	if approvals != "" || sandbox != "" {
		setMode(setup, approvals, sandbox)
	}
}

// setMode names what differs from the default. With the sandbox on, a command that is never asked about still cannot leave it.
func setMode(setup *board.Setup, approvals, sandbox string) {
	unusual := slices.DeleteFunc([]string{approvals, sandbox}, func(word string) bool {
		return word == "" || word == "on-request" || word == "workspace-write"
	})
	setup.Mode = board.Known(strings.Join(unusual, ", "))
	setup.ApprovalsOff = sandbox == fullAccess && approvals != "untrusted"
}

func (t *thread) resume(pass *agent.Pass) *board.Command {
	if t.path == "" {
		return nil
	}
	return homes.Command(pass, t.home, t.cwd(), "codex", "resume", t.id)
}
