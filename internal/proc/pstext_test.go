package proc

import (
	"strings"
	"testing"
	"time"
)

func TestParsePSRow(t *testing.T) {
	at := time.Unix(testStart, 0).UTC()
	for line, want := range map[string]psRow{
		"  700   650   690   690   501  20480 S+   ttys007   125:03.25 Sat Sep  5 19:09:47 2026     Code Helper (GPU\n": {user: 501, Stat: Stat{
			ID: ID{700, testStart}, PPID: 650, Group: 690, Name: "Code Helper (GPU", TTY: "/dev/ttys007", StartedAt: at,
			CPU: 125*time.Minute + 3250*time.Millisecond, RSS: 20 << 20,
		}},
		"  701     1   701     0    -2      0 Z    ??          0:00.00 Sat Sep  5 19:09:47 2026     sh              \n": {user: -2, Stat: Stat{
			ID: ID{701, testStart}, PPID: 1, Group: 701, Name: "sh", Defunct: true, StartedAt: at,
		}},
		"    702       1     702     650  1000     4 T pts/3    2-01:00:05 Sat Sep  5 19:09:47 2026 tmux: server\n": {user: 1000, Stat: Stat{
			ID: ID{702, testStart}, PPID: 1, Group: 702, Name: "tmux: server", TTY: "/dev/pts/3", Stopped: true, Behind: true, StartedAt: at,
			CPU: 49*time.Hour + 5*time.Second, RSS: 4 << 10,
		}},
		"  700 650 690 690 501 20480 S+ ttys007 0:03.25 六  9月/ 5 19:09:47 2026 node\n": {},
		"1 2 3 4 5 6": {},
		"":            {},
	} {
		row, parsed := parsePSRow(line)
		same(t, line, row, want)
		same(t, line, parsed, want.PID != 0)
	}
}

func TestSplitCommand(t *testing.T) {
	for _, tc := range []struct{ name, line, want string }{
		{"claude", "claude --resume abc", "claude|--resume|abc"},
		{"claude", "/Users/a/Library/Application Support/Claude/claude --verbose", "/Users/a/Library/Application Support/Claude/claude|--verbose"},
		{"pi", "/opt/node /opt/bin/pi -c", "/opt/node|/opt/bin/pi|-c"},
		{"zsh", "/bin/zsh -c -l source /s.sh && eval x", "/bin/zsh|-c|-l|source /s.sh && eval x"},
		{"codex", "codex -c model=o3 --color=never resume", "codex|-c|model=o3|--color=never|resume"},
		{"node", "npm exec vite API_KEY=two words PATH=/bin", "npm|exec|vite"},
		{"node", "npm run dev --host API_KEY=secret", "npm|run|dev|--host"},
		{"node", "npm run dev --host npm_config__auth=secret", "npm|run|dev|--host"},
		{"node", "vite https_proxy=http://a:secret@b", "vite"},
		{"", "", ""},
	} {
		same(t, tc.line, strings.Join(splitCommand(tc.line, tc.name), "|"), tc.want)
	}
}

func TestSplitEnviron(t *testing.T) {
	const command = "make CLAUDE_PID=5"
	for line, want := range map[string]string{
		command: "",
		command + " HOME=/Users/A  B npm_config_//r/:_auth=secret X=": "HOME=/Users/A  B|npm_config_//r/:_auth=secret|X=|",
		command + "0 A=b": "unreadable",
		"sleep A=b":       "unreadable",
	} {
		environ, read := splitEnviron([]byte(line), []byte(command))
		if !read {
			environ = []byte("unreadable")
		}
		same(t, line, strings.ReplaceAll(string(environ), "\x00", "|"), want)
	}
}

func TestParseLsof(t *testing.T) {
	output := "p7\x00\nfcwd\x00n/a b (deleted)\x00\nf3\x00n[::1]:80\x00\np8\x00\nfcwd\x00n/proc/8/cwd (readlink: Permission denied)\x00\n"
	same(t, "entries", parseLsof([]byte(output)), map[int][]lsofEntry{7: {{"cwd", "/a b"}, {"3", "[::1]:80"}}})
}
