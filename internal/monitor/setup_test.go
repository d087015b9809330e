package monitor_test

import (
	"os"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
)

var none = board.Known("")

func TestClaudesSetup(t *testing.T) {
	m := newMachine(t, noon)
	p := m.claude(100, idA)
	want := board.Setup{Gateway: none, Relay: none, Home: none, Harness: none}
	equal(t, "nothing set", m.session(idA).Setup, want)
	equal(t, "resume", m.session(idA).Resume, &board.Command{Args: []string{"claude", "--resume", idA}, Dir: "/work/api"})

	p.Args = []string{"claude", "--dangerously-skip-permissions"}
	p.Env = map[string]string{"ANTHROPIC_BASE_URL": "https://user:secret@openrouter.ai/api?key=secret", "HARNESS_DSH": "legal"}
	want.Gateway, want.Harness, want.Mode, want.ApprovalsOff = board.Known("openrouter.ai"), board.Known("legal"), board.Known("bypassPermissions"), true
	equal(t, "flags and variables", m.session(idA).Setup, want)

	m.append(transcriptOf(idA), `{"type":"permission-mode","permissionMode":"plan"}`+"\n")
	m.write(".claude/settings.json", `{"env":{"ANTHROPIC_BASE_URL":"https://grid.example/relay/v1"}}`)
	want.Gateway, want.Relay, want.Mode, want.ApprovalsOff = none, board.Known("grid.example"), board.Known("plan"), false
	equal(t, "settings, and a later mode", m.session(idA).Setup, want)
}

func TestCodexsSetup(t *testing.T) {
	m := newMachine(t, noon)
	p := m.start(100, 1, "/work/api", "codex", "--yolo", "-p", "work", "-c", `model_provider="router"`)
	m.write(".codex/config.toml", "\ufeff[model_providers.router]\r\nbase_url = 'https://openrouter.ai/api/v1'\r\n")
	want := board.Setup{
		Gateway: board.Known("openrouter.ai"), Relay: none, Home: board.Known("profile work"), Harness: none,
		Mode: board.Known("never, danger-full-access"), ApprovalsOff: true,
	}
	equal(t, "before its first turn", m.session("codex:pid-100").Setup, want)

	id := threadID(30)
	m.thread(p, id, "Tests")
	m.append(rolloutOf(id), m.record("turn_context", `{"approval_policy":"never","sandbox_policy":{"type":"read-only"}}`))
	want.Mode, want.ApprovalsOff = board.Known("never, read-only"), false
	equal(t, "as its last turn has it", m.session(id).Setup, want)
}

func TestUnknownErasesNoValue(t *testing.T) {
	m := newMachine(t, noon)
	p := m.claude(100, idA)
	p.Env["ANTHROPIC_BASE_URL"] = "https://openrouter.ai/api"
	mon := m.open()
	defer mon.Close()
	gateway := func() board.Fact {
		b, err := mon.Snapshot(t.Context(), monitor.Query{Haste: monitor.Hasty})
		check(t, err)
		return find(t, b, idA).Setup.Gateway
	}
	equal(t, "while it can be read", gateway(), board.Known("openrouter.ai"))
	p.Name, p.Denied = "claude-renamed", os.ErrPermission // a new name has its details read again
	equal(t, "once it cannot", gateway(), board.Known("openrouter.ai"))
	equal(t, "to a flocktop that never could", m.session(idA).Setup.Gateway, board.Fact{})
}

func TestAnAgentThatAnotherStartedDoesNotOwnThePane(t *testing.T) {
	m := newMachine(t, noon)
	outer := m.claude(100, idA)
	m.terminal.Show(outer, "", "")
	m.start(101, 100, "/work/api", "bash", "-c", "codex exec review").TTY = outer.TTY
	m.start(102, 101, "/work/api", "codex", "exec", "review").TTY = outer.TTY

	inner := m.session("codex:pid-102")
	equal(t, "its parent", inner.Parent, "claude:"+idA)
	equal(t, "its terminal", inner.Terminal, &board.Terminal{TTY: outer.TTY})
	equal(t, "the parent's pane", m.session(idA).Terminal.Pane, "%100")
}

func TestAppsAndErrands(t *testing.T) {
	const noRow = "no row"
	// Each line is a process below the last: its tty, then its executable.
	for chain, want := range map[string]string{
		"- /usr/share/code/code|- /bin/claude":                                "VS Code",
		"- /home/user/.vscode-server/bin/1/node|- /bin/sh|- /bin/claude":      "VS Code",
		"- /Applications/Claude.app/Contents/MacOS/Claude|- /bin/claude":      "Claude",
		"1 /bin/zsh|1 /bin/nvim|- /bin/nvim|- /bin/node|- /bin/claude":        "Neovim",
		"- /usr/share/code/code|1 /bin/zsh|1 /bin/claude":                     "",
		"- /usr/share/code/code|1 /bin/zsh|1 /bin/make|- /bin/claude":         "",
		"1 /bin/flocktop|1 /bin/sh|1 /bin/claude":                             noRow,
		"- /bin/flocktop|- /bin/claude":                                       noRow,
		"1 /bin/flocktop|1 /bin/xterm|2 /bin/zsh|2 /bin/claude":               "",
		"- /Applications/iTerm.app/Contents/MacOS/iTerm2|1 /bin/zsh|1 claude": "",
	} {
		m := newMachine(t, noon)
		for i, link := range strings.Split(chain, "|") {
			tty, exe, _ := strings.Cut(link, " ")
			p := m.start(100+i, 99+i, "/work/api", exe)
			if p.Exe = exe; tty != "-" {
				p.TTY = "/dev/pts/" + tty
			}
		}
		got := noRow
		if sessions := m.list().Sessions; len(sessions) == 1 {
			got = sessions[0].Setup.App
		}
		equal(t, chain, got, want)
	}
}

func TestAnAgentThatABoardLentItsTerminalIsASession(t *testing.T) {
	for lender, want := range map[string]int{"100": 1, "7": 0} { // the other is only inherited
		m := newMachine(t, noon)
		m.start(100, 1, "/work/api", "flocktop").TTY = "/dev/pts/1"
		p := m.start(101, 100, "/work/api", "claude")
		p.TTY, p.Env = "/dev/pts/1", map[string]string{monitor.LenderVariable: lender}
		equal(t, "rows with the lender "+lender, len(m.list().Sessions), want)
	}
}
