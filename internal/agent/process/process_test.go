package process_test

import (
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent/agenttest"
	"github.com/flocktop/flocktop/internal/agent/process"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

const uuid = "0199c7aa-5a11-4e6b-8d7c-3f2b1a0e9d8c"

// machine runs each line as the child of the one before. A line is the executable, then the arguments.
func machine(t *testing.T, lines string) (*agenttest.Machine, *proctest.Process) {
	t.Helper()
	m := agenttest.New(t, time.Now())
	m.Start(1, 0, "/", "init")
	var p *proctest.Process
	for i, line := range strings.Split(lines, " > ") {
		parent, words := 1, strings.Fields(strings.ReplaceAll(line, "ID", uuid))
		if p != nil {
			parent = p.PID
		}
		p = m.Start(10+i, parent, "/work/api", words[1:]...)
		p.Exe, p.Name, p.Session = words[0], proc.Program(words[0]), 5
	}
	return m, p
}

// summary is each row's id, its mode if approvals are off, and its resume command.
func summary(b *board.Board) string {
	var words []string
	for i := range b.Sessions {
		s := &b.Sessions[i]
		if words = append(words, s.ID); s.Setup.ApprovalsOff {
			words = append(words, "!"+s.Setup.Mode.Value)
		}
		if s.Resume != nil {
			words = append(words, s.Resume.Args...)
		}
	}
	return strings.ReplaceAll(strings.Join(words, " "), uuid, "ID")
}

func TestTable(t *testing.T) {
	for _, tc := range [][2]string{
		{"/n/@ampcode/cli/bin/amp.exe amp threads continue T-ID --dangerously-allow-all", "amp:T-ID !dangerously-allow-all amp threads continue T-ID"},
		{"/h/.amp/bin/amp amp -x login", "amp:pid-10"},
		{"/usr/bin/python3 python3 /h/.local/bin/aider -v --yes-always", "aider:pid-10 !yes-always aider --restore-chat-history"},
		{"/n/droid/bin/droid droid resume ID", "droid:ID droid --resume ID"},
		{"/h/droid droid --fork ID > /h/droid droid exec --input-format stream-jsonrpc", "droid:pid-10"},
		{"/bin/node node /n/@kilocode/cli/bin/kilo -s ses_1a > /n/@kilocode/cli/bin/.kilo /n/@kilocode/cli/bin/.kilo -s ses_1a", "kilo:ses_1a kilo --session ses_1a"},
		{"/h/.kilo/bin/kilo kilo -s ses_1a --fork --auto", "kilo:pid-10 !auto"},
		{"/opt/goose goose session -r --session-id 20261108_1", "goose:20261108_1 goose session --resume --session-id 20261108_1"},
		{"/h/.local/bin/goose goose", "goose:pid-10"},
		{"/nix/store/a-crush-0.46/bin/crush crush -c /work -y -s ID", "crush:ID !yolo crush --session ID"},
		{"/usr/bin/crush crush --yolo=false", "crush:pid-10"},
		{"/h/kiro-cli kiro-cli chat -a --resume-id ID > /h/kiro-cli-chat kiro-cli-chat chat > /h/bun bun tui.js", "kiro:ID !trust-all-tools kiro-cli chat --resume-id ID"},
		{"/h/devin/cli/_versions/3/bin/devin devin -r calm-otter --permission-mode bypass", "devin:calm-otter !bypass devin --resume calm-otter"},
		{"/h/devin/cli/_versions/3/bin/devin devin --permission-mode smart", "devin:pid-10"},
		{"/bin/bash bash /h/.local/bin/muse resume ID > /h/muse-bin-1.4 /h/muse-bin-1.4 resume ID", "muse:ID muse resume ID"},
		{"/bin/node node /n/command-code/dist/index.mjs --resume title --yolo", "commandcode:pid-10 !yolo"},
		{"/h/.local/bin/agy agy --conversation=ID", "antigravity:ID agy --conversation ID"},
		{"/h/bun bun /n/@oh-my-pi/pi-coding-agent/dist/cli.js --approval-mode yolo", "omp:pid-10 !yolo"},

		{"/h/go/bin/goose goose -dir migrations postgres up", ""},
		{"/h/.local/bin/goose goose up", ""},
		{"/opt/homebrew/Cellar/goose/3/bin/goose goose status", ""},
		{`C:\Windows\System32\cmd.exe cmd.exe /c command-code`, ""},
		{"/usr/bin/amp amp notes.txt", ""},
		{"/usr/bin/kilo kilo main.c", ""},
		{"/usr/bin/muse muse song.med", ""},
		{"/usr/bin/omp omp --get-tasks", ""},
		{"/bin/python3 python3 /v/bin/crush analyze", ""},
		{"/bin/node node /h/candy-crush-clone/server.js", ""},
		{"/bin/bash bash /usr/bin/agy .", ""},
		{"/opt/datadog-agent/bin/agent agent run", ""},
		{"/usr/bin/vim vim aider droid /h/.amp/bin/amp", ""},
		{"/bin/python3 python3 ask.py use aider or droid", ""},
		{"/h/kiro_cli_desktop kiro_cli_desktop", ""},
		{"/h/.amp/bin/amp amp threads list", ""},
		{"/h/.amp/bin/amp amp --no-tui", ""},
		{"/h/droid droid daemon", ""},
		{"/h/droid droid --version", ""},
	} {
		m, _ := machine(t, tc[0])
		b := m.List()
		agenttest.Equal(t, tc[0], summary(b), tc[1])
		for _, s := range b.Sessions {
			agenttest.Equal(t, tc[0], string(s.State)+" "+s.Cwd, "unknown /work/api")
		}
	}
}

func TestAnAgentThatAToolStartsIsASession(t *testing.T) {
	m, inner := machine(t, "/h/droid droid > /h/droid droid exec review")
	inner.Session = inner.PID
	agenttest.Equal(t, "rows", agenttest.Standings(m.List()), map[string]string{"droid:pid-10": "unknown", "droid:pid-11": "unknown"})
}

func TestLeftoversByMarker(t *testing.T) {
	for pair, want := range map[string]string{"CRUSH=1": "crush certain", "AGENT=amp": "amp certain", "GOOSE_TERMINAL=1": "goose perhaps", "AGENT=smith": ""} {
		m, orphan := machine(t, "/bin/vite vite")
		name, value, _ := strings.Cut(pair, "=")
		orphan.Env[name] = value
		got := ""
		for _, left := range m.List().Leftovers {
			got += left.Agent + map[bool]string{true: " certain", false: " perhaps"}[left.Doubt == ""]
		}
		agenttest.Equal(t, pair, got, want)
	}
}

func TestTheUsersOwn(t *testing.T) {
	own := map[string]process.Own{
		"mine": {
			Names: []string{"Bot.exe"}, NotSessions: []string{"login", "--serve"}, ApprovalsOff: []string{"--yes"},
			ResumeFlags: []string{"-r"}, ResumeCommand: []string{"bot", "-r"},
		},
		"placed": {Names: []string{"helper"}, Paths: []string{"/helper-cli/"}},
		"crush":  {Paths: []string{"/conda/bin/crush$"}},
	}
	for line, want := range map[string]string{
		"/bin/bot bot -r login --yes": "mine:login !yes bot -r login", "/bin/python3 python3 -m bot": "mine:pid-10",
		"/bin/bot bot -r a;b": "mine:pid-10", "/bin/bot bot login": "", "/bin/bot bot --serve": "",
		"/opt/helper-cli/helper helper": "placed:pid-10", "/bin/helper helper": "", "/conda/bin/crush crush": "crush:pid-10",
	} {
		m, _ := machine(t, line)
		options := m.Options()
		options.Agents = process.WithOwn(options.Agents, own)
		mon := monitor.New(options)
		b, err := mon.Snapshot(t.Context(), monitor.Query{Haste: monitor.Hasty})
		if mon.Close(); err != nil {
			t.Fatal(err)
		}
		agenttest.Equal(t, line, summary(b), want)
	}
}
