package process

import (
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
)

var (
	words       = strings.Fields
	isAmpThread = agent.Shaped(`T-[0-9a-fA-F-]{16,}`)
	isKiloID    = agent.Shaped(`ses_[0-9A-Za-z]+`)
	isGooseID   = agent.Shaped(`[0-9]{8}_[0-9]+`)
	isDevinID   = agent.Shaped(`[a-z]+(-[a-z]+)+`)
)

// Table returns the built-in agents.
func Table() []*Agent {
	return []*Agent{{
		ID: "amp", Title: "Amp", Ran: "0.0.1790142911",
		Identity: agent.Identity{
			Common: words("amp"), // also a text editor
			Paths:  words("/.amp/bin/ /@ampcode/ /@sourcegraph/amp/ /Cellar/ampcode/ /nix/store/*-amp-cli-"),
			Valued: words("-m --mode -x --execute -l --label --title --visibility --settings-file --log-level --log-file --mcp-config " +
				"--features --executor --runner-dir --attach --project --orb-size"),
			Sessions: []string{"", "last", "l", "threads continue", "threads c", "thread continue", "t continue", "t c"},
			Servers:  words("--no-tui"),
		},
		Launch: agent.Launch{
			Resumes: words("continue c -c"), IsID: isAmpThread, Resume: words("amp threads continue"),
			ApprovalsOff: words("--dangerously-allow-all"),
		},
		Marker: "AGENT=amp",
	}, {
		ID: "aider", Title: "Aider",
		Identity: agent.Identity{
			Names: words("aider"), Verbose: true,
			Others: words("--list-models --models --upgrade --update --just-check-update --show-repo-map --show-prompts --shell-completions"),
		},
		Launch: agent.Launch{ApprovalsOff: words("--yes-always --yes")},
		Reopen: words("aider --restore-chat-history"),
	}, {
		ID: "droid", Title: "Droid", Ran: "0.215.0",
		Identity: agent.Identity{
			Names: words("droid"), Servers: words("daemon"), Others: words("search find update mcp plugin computer doctor help"),
			Valued: words("--settings --append-system-prompt --append-system-prompt-file --fork --cwd -w --worktree --worktree-dir --auto"),
		},
		Launch: agent.Launch{
			Resumes: words("-r --resume resume -s --session-id"), IsID: agent.LooksLikeID, Resume: words("droid --resume"),
			ApprovalsOff: words("--skip-permissions-unsafe"),
		},
	}, {
		ID: "kilo", Title: "Kilo",
		Identity: agent.Identity{
			Names: words("kilocode kilo-darwin-* kilo-linux-*"), Common: words("kilo .kilo"), // also a text editor
			Paths:   words("/@kilocode/cli /.kilo/bin/ /Cellar/kilo/"),
			Servers: words("serve web acp"), Valued: words("-m --model -s --session --agent --prompt --port --hostname --log-level"),
			Others: words("auth mcp models stats export import session agent debug upgrade uninstall completion db config"),
		},
		Launch: agent.Launch{
			Resumes: words("-s --session"), IsID: isKiloID, Forks: words("--fork"), Resume: words("kilo --session"), ApprovalsOff: words("--auto"),
		},
	}, {
		ID: "goose", Title: "Goose",
		Identity: agent.Identity{
			Common: words("goose"), Telltales: words("session s run acp"), // also a database migration tool
			Paths:    words("/.local/bin/goose$ /.cargo/bin/goose$ /block-goose-cli/ /nix/store/*-goose-cli-"),
			Sessions: append(words("session s run acp project p"), ""), Others: []string{"session list", "session remove", "session export"},
		},
		Launch: agent.Launch{
			Resumes: words("--session-id --id"), IsID: isGooseID, Forks: words("--fork"), Resume: words("goose session --resume --session-id"),
		},
		Marker: "GOOSE_TERMINAL", AppMarksToo: true,
	}, {
		ID: "crush", Title: "Crush", Ran: "0.46.1",
		Identity: agent.Identity{
			Common: words("crush"), Telltales: words("--yolo --continue --session"), // also a tool of Ceph's, and a shell
			Paths: words("/@charmland/crush/ /Cellar/crush/ /nix/store/*-crush- /go/bin/crush$ /usr/bin/crush$ /usr/local/bin/crush$ " +
				"/.local/bin/crush$ /charmbracelet.crush_ /scoop/apps/crush/"),
			Servers: words("server"), Sessions: []string{"", "run"}, Valued: words("-c --cwd -D --data-dir -s --session -H --host"),
		},
		Launch: agent.Launch{Resumes: words("-s --session"), IsID: agent.LooksLikeID, Resume: words("crush --session"), ApprovalsOff: words("--yolo -y")},
		Marker: "CRUSH=1",
	}, {
		ID: "kiro", Title: "Kiro CLI",
		// kiro-cli stays as the parent of kiro-cli-chat and of the interface.
		Identity: agent.Identity{Names: words("kiro-cli"), Sessions: []string{"", "chat", "acp"}, Valued: words("--agent --model --resume-id")},
		Launch: agent.Launch{
			Resumes: words("--resume-id"), IsID: agent.LooksLikeID, Resume: words("kiro-cli chat --resume-id"), ApprovalsOff: words("--trust-all-tools -a"),
		},
	}, {
		ID: "devin", Title: "Devin",
		Identity: agent.Identity{
			Common: words("devin"), Paths: words("/devin/cli/_versions/ /Caskroom/devin-cli/"), // also its desktop app
			Others: words("auth mcp list update version setup uninstall"), Valued: words("--permission-mode --model -r --resume -p --print"),
		},
		Launch: agent.Launch{
			Resumes: words("-r --resume"), IsID: isDevinID, Resume: words("devin --resume"),
			ApprovalsOff: words("--permission-mode=dangerous --permission-mode=bypass"),
		},
	}, {
		ID: "muse", Title: "Muse",
		// muse is a launcher for this, and also a music sequencer.
		Identity: agent.Identity{Names: words("muse-bin-*"), Servers: words("serve"), Others: words("login logout"), Valued: words("--model --effort")},
		Launch: agent.Launch{
			Resumes: words("resume --session-id"), IsID: agent.LooksLikeID, Resume: words("muse resume"), ApprovalsOff: words("--yolo"),
		},
	}, {
		ID: "commandcode", Title: "Command Code",
		Identity: agent.Identity{
			Names: words("commandcode command-code"), Common: words("cmd cmdc"), Titles: []string{"⌘ *"}, Paths: words("/command-code/dist/"),
			Others: words("auth feedback help info login logout mcp skills status taste update whoami"),
			Valued: words("-r --resume -p --print --permission-mode --model"),
		},
		Launch: agent.Launch{
			Resumes: words("-r --resume --session"), IsID: agent.LooksLikeID, Resume: words("command-code --resume"),
			ApprovalsOff: words("--yolo --dangerously-skip-permissions"),
		},
	}, {
		ID: "antigravity", Title: "Antigravity",
		Identity: agent.Identity{
			Common: words("agy"), Telltales: words("--conversation --dangerously-skip-permissions"), // also opens its editor
			Paths: words("/.local/bin/agy$ /agy/bin/agy$ /Caskroom/antigravity-cli/"), Others: words("update install plugin models changelog help"),
		},
		Launch: agent.Launch{
			Resumes: words("--conversation"), IsID: agent.LooksLikeID, Resume: words("agy --conversation"),
			ApprovalsOff: words("--dangerously-skip-permissions"),
		},
		Marker: "ANTIGRAVITY_AGENT", AppMarksToo: true,
	}, {
		ID: "omp", Title: "omp",
		Identity: agent.Identity{
			Common: words("omp"), Titles: words("omp"), // also a client of OpenVAS
			Paths:   words("/@oh-my-pi/pi-coding-agent/ /.local/bin/omp$ /Cellar/omp/"),
			Servers: words("auth-broker auth-gateway browser-relay"), Valued: words("--model --provider --approval-mode -r --resume --session"),
			Others: words("agents bench commit completions config gc grep install login models plugin ps setup shell skill ssh stats update usage worktree"),
		},
		Launch: agent.Launch{
			Resumes: words("-r --resume --session"), IsID: agent.LooksLikeID, Resume: words("omp --resume"),
			ApprovalsOff: words("--yolo --auto-approve --approval-mode=yolo"),
		},
	}}
}
