package terminal

import (
	"bufio"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/proc"
)

func TestWezTermUnderHyprland(t *testing.T) {
	s := newScene(t, "linux", "wezterm-gui", map[string]string{"WEZTERM_UNIX_SOCKET": "/w", "HYPRLAND_INSTANCE_SIGNATURE": "h"})
	s.standIn("wezterm", `*list-clients*) echo '[{"focused_pane_id":7}]';;
*list*) echo '[{"pane_id":6,"tty_name":null},{"pane_id":7,"tty_name":"/dev/ttys004","title":"Fix"}]';;
*get-text*7*) echo ❯;;`)
	hyprctl := func(active string) {
		s.standIn("hyprctl", `*clients*) echo '[{"address":"0xa","pid":9},{"address":"0xb","pid":10}]';;
*activewindow*) echo '{"address":"`+active+`"}';;
*focuswindow*) echo ok;;
*) echo Invalid dispatcher;;`)
	}
	hyprctl("0xa")
	s.watched(false)
	s.converses()
	s.jumps("wezterm:7, a window of wezterm", "")
	s.wasAsked("activate-pane --pane-id 7", "send-text --no-paste --pane-id 7 \r", "7 \x1b[200~hi\x1b[201~",
		`hl.dsp.focus({ window = "address:0xb" })`, "focuswindow address:0xb")
	hyprctl("0xb")
	s.watched(true)
}

func TestZellij(t *testing.T) {
	s := newScene(t, "linux", "zellij", map[string]string{"ZELLIJ_PANE_ID": "3"})
	socket := s.serve(nil)
	s.system.Processes[makerPID].Args = []string{"zellij", "--server", socket}
	s.standIn("zellij", `*list-panes*) exit 2;; *list-clients*) echo '1 terminal_0 zsh';;`)
	s.isNotTypable("zellij")
	if trip, err := s.jump(); err != nil || trip.Attach == nil || !strings.Contains(trip.Doubts[0], "before 0.44") {
		t.Errorf("an old zellij without a client: %+v, %v", trip, err)
	}

	s.add(20, 1, "zellij", "/dev/ttys001", nil)
	s.standIn("zellij", `*list-panes*) echo '[{"id":3,"is_plugin":true},{"id":3,"title":"Fix"}]';; *dump-screen*terminal_3*) echo ❯;;`)
	s.converses()
	s.watched(false)
	s.jumps("sock:3", "cannot raise the window of a terminal on /dev/ttys001")
	s.wasAsked("--session sock action focus-pane-id terminal_3", "write-chars --pane-id terminal_3 -- \r")

	later := time.Now().Add(time.Hour)
	if err := os.Chtimes(socket, later, later); err != nil {
		t.Fatal(err)
	}
	s.isNotTypable("") // another session has taken the name
}

func TestHerdr(t *testing.T) {
	env := map[string]string{}
	s := newScene(t, "linux", "herdr", env)
	env["HERDR_SOCKET_PATH"] = s.serve(func(request string) string {
		switch {
		case strings.Contains(request, "pane.list"):
			return `{"result":{"panes":[{"pane_id":"w1:p1"},{"pane_id":"w2:p1","focused":true}]}}`
		case strings.Contains(request, "w1:p1"):
			return `{"result":{"process_info":{"tty":"/dev/ttys002"}}}`
		}
		return `{"result":{"process_info":{"shell_pid":11},"read":{"text":"❯"}}}`
	})
	s.watched(false) // it has no client
	s.add(20, 1, "herdr", "/dev/ttys001", nil)
	s.watched(true)
	s.converses()
	s.jumps("w2:p1", "/dev/ttys001")
	s.wasAsked(`"pane.focus","params":{"pane_id":"w2:p1"}`, `"pane.send_text","params":{"pane_id":"w2:p1","text":"\r"}`)
}

func TestCmux(t *testing.T) {
	s := newScene(t, "darwin", "cmux", map[string]string{"CMUX_SOCKET_PATH": "/c", "__CFBundleIdentifier": "com.cmuxterm.app"})
	s.standIn("cmux", `*tree*) echo '{"windows":[{"id":"W","key":true,"workspaces":[{"id":"K","title":"api","selected":true,
"panes":[{"surfaces":[{"id":"B","tty":null},{"id":"S","tty":"ttys004","focused":true}]}]}]}]}';;`)
	s.standIn("lsappinfo", `info*) echo '"CFBundleIdentifier"="com.apple.Safari"';;`)
	s.standIn("open", "")
	s.isNotTypable("cmux")
	s.watched(false)
	s.jumps("api, a window of cmux", "")
	s.wasAsked("focus-window --window W", "focus-panel --panel S --workspace K", "open -b com.cmuxterm.app")
}

func TestScriptedTerminals(t *testing.T) {
	for maker, kind := range map[string]string{"iTermServer-3.5": "iterm2", "Terminal": "terminal-app", "ghostty": "ghostty"} {
		t.Run(kind, func(t *testing.T) {
			s := newScene(t, "darwin", maker, nil)
			s.standIn("osascript", `"- /dev/ttys004"*) echo found:;; *) printf '/dev/ttys001\ttrue\tzsh\n/dev/ttys004\tfalse\tFix\tit\n\n';;`)
			s.isNotTypable(kind)
			s.watched(false)
			s.jumps(kind+":s004", "")
			s.wasAsked("is not running then return", "activate")
			if title := s.pane(agentPID).Title; title != "Fix\tit" {
				t.Errorf("the title is %q", title)
			}
			s.standIn("osascript", `*) echo 'Not authorized to send Apple events. (-1743)' >&2; exit 1;;`)
			if _, err := s.jump(); err == nil || !strings.Contains(err.Error(), "Automation") || !strings.Contains(err.Error(), agentTTY) {
				t.Errorf("without consent: %v", err)
			}
		})
	}
}

func TestTerminalsKnownOnlyByTheirWindows(t *testing.T) {
	for maker, kind := range map[string]string{"code": "vscode", "ghostty": "ghostty", ".kitty-wrapped": "kitty"} {
		t.Run(kind, func(t *testing.T) {
			s := newScene(t, "linux", maker, map[string]string{"TERM_PROGRAM": "vscode", "SWAYSOCK": "/s", "TMUX": "/inherited,1,0"})
			s.system.Processes[makerPID].PPID = 5
			s.add(5, 1, maker, "", nil)
			s.standIn("tmux", "")
			s.standIn("swaymsg", `*get_tree*) echo '{"nodes":[{"id":3,"pid":5,"name":"web","focused":true}],"floating_nodes":[{"id":4,"pid":5,"name":"x - api"}]}';;`)
			s.isNotTypable(kind)
			if s.log() != "" {
				t.Errorf("finding the pane ran %s", s.log())
			}
			s.watched(false)
			s.jumps("a window of "+kind, "has 2 windows")
			s.wasAsked("[con_id=4] focus")
		})
	}
}

func TestATerminalThatHangsCostsOnlyItself(t *testing.T) {
	env := map[string]string{"KITTY_LISTEN_ON": "unix:/inherited"}
	s := newScene(t, "linux", "nvim", env)
	env["NVIM"] = s.serve(nil)
	s.add(20, 1, "wezterm-gui", "", nil)
	s.add(21, 20, "claude", "/dev/ttys009", map[string]string{"WEZTERM_UNIX_SOCKET": "/w"})
	s.standIn("wezterm", `*) echo '[{"pane_id":1,"tty_name":"/dev/ttys009"}]';;`)
	s.add(30, 1, "cmux", "", nil)
	s.add(31, 30, "claude", "/dev/ttys010", map[string]string{"CMUX_SOCKET_PATH": "/c"})

	table, directory, now := s.table(), NewDirectory(s.hosts, func() {}), time.Now()
	agents := []*proc.Process{table.Get(agentPID), table.Get(21), table.Get(31)}
	directory.Track(t.Context(), now, agents, 0)
	for i, want := range []string{"", "wezterm", ""} {
		if pane, _ := directory.Pane(t.Context(), now, agents[i], time.Hour); pane.Kind != want {
			t.Errorf("agent %d is in %q, want %q", i, pane.Kind, want)
		}
	}
	_, problems := directory.Report()
	if len(problems) != 2 || problems[0].Message != "cmux is not on PATH" || !strings.Contains(problems[1].Message, "does not answer") {
		t.Errorf("the problems are %v", problems)
	}
	s.standIn("tmux", "*) exec sleep 60;;")
	if _, err := new(tmux).Panes(t.Context(), "/hung"); err == nil || !strings.Contains(err.Error(), "timed out") {
		t.Errorf("a hung tmux: %v", err)
	}
}

func TestEveryTerminalIsAWay(t *testing.T) {
	kinds := []string{ByCommand}
	for _, host := range hostsOn("linux", nil, nil) {
		kinds = append(kinds, host.Kind())
	}
	for _, d := range desktops() {
		kinds = append(kinds, d.kind())
	}
	if !slices.Equal(slices.Sorted(slices.Values(kinds)), slices.Sorted(slices.Values(Ways()))) {
		t.Errorf("the kinds are %q, and the ways %q", kinds, Ways())
	}
}

func TestTmuxPaneIsVisibleUnlessItsClientLostTheFocus(t *testing.T) {
	for client, want := range map[string]bool{
		"attached,focused,UTF-8\t3.3a\t%1": true, "attached,UTF-8\t3.3a\t%1": false,
		"attached,UTF-8\t3.2a\t%1": true, "attached,focused\t3.6\t%2": false,
	} {
		panes, err := parsePanes("/s", "%1\t/dev/pts/1\t0\t1\twork:0.0\ta\tb\nclient\t/dev/pts/0\t7\t1\t"+client+"\twork\n")
		if err != nil || len(panes) != 1 || panes[0].Visible != want || panes[0].Title != "a\tb" {
			t.Errorf("%q: %+v, %v", client, panes, err)
		}
	}
}

func TestNeovimAnswers(t *testing.T) {
	read := func(data string) (string, error) { return readLuaAnswer(bufio.NewReader(strings.NewReader(data))) }
	long := strings.Repeat("x", 256)
	for data, want := range map[string]string{"\x94\x01\x01\xc0\xa2ok": "ok", "\x94\x01\x01\xc0\xda\x01\x00" + long: long} {
		if got, err := read(data); got != want || err != nil {
			t.Errorf("%q: %q, %v", data, got, err)
		}
		for cut := range len(data) {
			if _, err := read(data[:cut]); err == nil {
				t.Errorf("%q was taken for a whole answer", data[:cut])
			}
		}
	}
	if _, err := read("\x94\x01\x01\x92\x00\xa4gone\xc0"); err == nil || !strings.Contains(err.Error(), "gone") {
		t.Errorf("an error reads as %v", err)
	}
	if _, err := read("HTTP/1.1"); !errors.Is(err, errNotRPC) {
		t.Errorf("another protocol reads as %v", err)
	}
}

func TestAPaneIsOnShowOnlyIfTheTmuxAroundItIs(t *testing.T) {
	s := newScene(t, "linux", "tmux: server", map[string]string{"TMUX": "/inner,10,0"})
	s.add(20, 1, "tmux: server", "", nil)
	s.add(21, 20, "tmux: client", "/dev/pts/1", map[string]string{"TMUX": "/outer,20,0"})
	for active, want := range map[string]bool{"1": true, "0": false} {
		s.standIn("tmux", `*/inner*) printf '%%1\t/dev/ttys004\t0\t1\ta:0.0\t\nclient\t/dev/pts/1\t21\t1\tfocused\t3.4\t%%1\ta\n';;
*) printf '%%5\t/dev/pts/1\t0\t`+active+`\tb:0.0\t\nclient\t/dev/pts/0\t30\t1\tfocused\t3.4\t%%5\tb\n';;`)
		table, directory, now := s.table(), NewDirectory(s.hosts, func() {}), time.Now()
		pane, _ := directory.Pane(t.Context(), now, table.Get(agentPID), 0)
		if got := directory.OnShow(t.Context(), now, pane, table, now); got != want {
			t.Errorf("with the outer pane's active flag at %s, it is on show: %t", active, got)
		}
		if directory.OnShow(t.Context(), now, pane, table, now.Add(time.Second)) {
			t.Error("a listing from before the turn ended counts as a look")
		}
	}
}
