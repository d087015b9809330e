package config

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
)

var choices = Choices{
	Sorts: []string{"state", "cost"}, Themes: []string{"auto", "dark"},
	Agents: func() map[string]AgentKind {
		return map[string]AgentKind{"claude": HasStore, "codex": HasStore, "crush": ByProcess, "ollama": Fixed}
	},
	RunsScripts: func(program string) bool { return program == "node" },
}

func load(t *testing.T, home, content string) (Config, error) {
	t.Helper()
	path := Path(t.TempDir())
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path, home, choices)
}

// savedAs returns a file as each kind of editor would save it.
func savedAs(content string) map[string]string {
	crlf := strings.ReplaceAll(content, "\n", "\r\n")
	wide := func(order binary.AppendByteOrder) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + crlf)) {
			data = order.AppendUint16(data, unit)
		}
		return string(data)
	}
	return map[string]string{
		"plain": content, "BOM": "\ufeff" + content, "CRLF": crlf,
		"UTF-16LE": wide(binary.LittleEndian), "UTF-16BE": wide(binary.BigEndian),
	}
}

func TestLoad(t *testing.T) {
	home := t.TempDir()
	want := Config{
		Language: "auto", Colors: map[string]string{},
		Board:  Board{Sort: "cost", Theme: "auto"},
		Jump:   Defaults(choices).Jump,
		Hosts:  map[string]Host{},
		Agents: map[string]Agent{"claude": {Homes: []string{filepath.Join(home, "é🐑"), home}}, "codex": {}},
	}
	want.Notify.setDefaults()
	want.Kill.setDefaults()
	want.Web.setDefaults()
	want.Fleet.setDefaults()
	for form, content := range savedAs("[board]\nsort = 'cost'\nmouse = false\n[agents.claude]\nhomes = ['~/é🐑/', '~']\n[agents.codex]\n") {
		got, err := load(t, home, content)
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", form, err, diff)
		}
	}
	if got, err := Load(Path(home), home, choices); err != nil || !cmp.Equal(got, Defaults(choices)) {
		t.Errorf("without a file: %+v, %v", got, err)
	}
}

func TestPrintedSettingsLoadAgain(t *testing.T) {
	want := Defaults(choices)
	want.Board = Board{Sort: "cost", Theme: "dark"}
	want.Agents["codex"] = Agent{Homes: []string{filepath.Join(t.TempDir(), "a \"b\" \\é\u00a0\a\v\x7f")}}
	want.Agents["crush"] = Agent{Paths: []string{"/opt/crush/"}}
	want.Agents["my.bot"] = Agent{
		Names: []string{"bot"}, Paths: []string{"/bot/"}, NotSessions: []string{"login"},
		ResumeFlags: []string{"-r"}, ResumeCommand: []string{"bot", "-r"}, ApprovalsOff: []string{"--yes"},
	}
	got, err := load(t, "", want.TOML(choices))
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestMistakesNameLineAndKey(t *testing.T) {
	for _, tc := range []struct {
		content   string
		line      int
		key, says string
	}{
		{"[board]\nmouse = false\nsrot = 'cost'\n", 3, "board.srot", "no such setting"},
		{"\n[bord]\nsort = 'cost'\n", 2, "bord", "no such setting"},
		{"[board]\n# sort = 'cost'\nsort = 'size'\n", 3, "board.sort", `"size" is not one of: state, cost`},
		{"\nboard = {theme = 'pink'}\n", 2, "board.theme", "auto, dark"},
		{"[web]\nurl = 'https://box.example/?token=ABC'\n", 2, "web.url", "may hold no token"},
		{"[web]\nurl = 'box.example'\n", 2, "web.url", "begins with https://"},
		{"[web]\nhosts = ['box.example:7717']\n", 2, "web.hosts", "no scheme, port or wildcard"},
		{"[board]\nmouse = 'no'\n", 2, "board.mouse", "true or false"},
		{"[board]\nsort = 1\n", 2, "board.sort", "a text in quotes"},
		{"[board]\nsort = cost\n", 2, "board.sort", ""},
		{"[board]\nsort = “cost”\n", 2, "board.sort", "curly quote “"},
		{"[board]\nsort =\u00a0'cost'\n", 2, "board.sort", "special space (U+00A0)"},
		{"[board]\nsort = 'é' ✓\n", 2, "board.sort", "'✓'"},
		{"[board]\nsort = \"\\é\"\n", 2, "board.sort", "'é'"},
		{"[board]\nsort: 'cost'\n", 2, "board.sort", ""},
		{"[board]\nsort = 'cost'\nsort = 'cost'\n", 3, "board.sort", "already"},
		{"[agents.codex]\n[agents.clod]\nhomes = []\n", 2, "agents.clod", "claude, codex"},
		{"[agents.codex]\nhomes = '~/a'\n", 2, "agents.codex.homes", "a list of texts"},
		{"[agents.claude]\nhomes = []\n[agents.codex]\nhomes = ['~a']\n", 4, "agents.codex.homes", "full path"},
		{"[agents.crush]\nhomes = ['~/a']\n", 2, "agents.crush.homes", "reads no store"},
		{"[agents.bot]\nnames = ['bot']\nhomes = ['~/a']\n", 3, "agents.bot.homes", "reads no store"},
		{"[agents.claude]\npaths = ['/a/']\n", 2, "agents.claude.paths", "built in"},
		{"[agents.crush]\nnames = ['a']\n", 2, "agents.crush.names", "built in"},
		{"\n[agents.bot]\npaths = ['/bot/']\n", 2, "agents.bot", "needs names"},
		{"[agents.My_Bot]\nnames = ['bot']\n", 1, "agents.My_Bot", "small letters"},
		{"[agents.bot]\nname = ['bot']\n", 2, "agents.bot.name", "no such setting"},
		{"[agents.bot]\nnames = 'bot'\n", 2, "agents.bot.names", "a list of texts"},
		{"[agents.bot]\nnames = ['*']\n", 2, "agents.bot.names", "a program's name"},
		{"[agents.bot]\nnames = ['/bin/bot']\n", 2, "agents.bot.names", "folders go in paths"},
		{"[agents.bot]\nnames = ['node']\n", 2, "agents.bot.names", "script or module"},
		{"[agents.bot]\nnames = ['bot']\npaths = ['~/']\n", 3, "agents.bot.paths", "too wide"},
		{"[agents.bot]\nnames = ['bot']\nresume_flags = ['']\n", 3, "agents.bot.resume_flags", "empty"},
		{"[agents.bot]\nnames = ['bot']\napprovals_off = ['yes']\n", 3, "agents.bot.approvals_off", "must be a flag"},
	} {
		for form, content := range savedAs(tc.content) {
			got, err := load(t, t.TempDir(), content)
			mistake, ok := errors.AsType[*MistakeError](err)
			if !ok || mistake.Line != tc.line || mistake.Key != tc.key || !strings.Contains(mistake.Message, tc.says) {
				t.Errorf("%q, %s: %v; want line %d: %s: %s", tc.content, form, err, tc.line, tc.key, tc.says)
			}
			if !cmp.Equal(got, Defaults(choices)) {
				t.Errorf("%q, %s: half applied as %+v", tc.content, form, got)
			}
		}
	}
}
