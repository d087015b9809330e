package demo

import (
	"context"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
)

const paneWidth = 76

// Servers returns the samples' server, and one with no agent.
func (Records) Servers(context.Context) ([]board.TerminalServer, error) {
	return []board.TerminalServer{
		{Host: host, Kind: "tmux", Name: "default", Address: "/tmp/tmux-1000/default"},
		{Host: host, Kind: "tmux", Name: "servers", Address: "/tmp/tmux-1000/servers"},
	}, nil
}

// ListServer returns the samples' panes, among some others.
func (Records) ListServer(_ context.Context, server board.TerminalServer) board.TerminalServer {
	window := func(session string, index int, name string, id int, commands ...string) board.TerminalWindow {
		w := board.TerminalWindow{Index: index, Name: name, Active: index == 1}
		for i, command := range commands {
			at := pane(session, index, id+i)
			at.Server, at.Address, at.Location = server.Name, server.Address, strings.TrimSuffix(at.Location, "0")+string(rune('0'+i))
			w.Panes = append(w.Panes, board.TerminalPane{Terminal: *at, Index: i, Command: command, Cwd: Home + "/src/" + name, Width: paneWidth, Height: 40, Active: i == 0})
		}
		return w
	}
	type windows = []board.TerminalWindow
	server.Sessions = []board.TerminalSession{{Name: "dev", Windows: windows{window("dev", 1, "web", 30, "npm")}}}
	if server.Name == "default" {
		server.Sessions = []board.TerminalSession{
			{Name: "app", Windows: windows{window("app", 1, "mobile", 15, "copilot")}},
			{Name: "docs", Windows: windows{window("docs", 1, "docs", 12, "gemini")}},
			{Name: "ops", Windows: windows{window("ops", 1, "infra", 21, "codex"), window("ops", 2, "deploy", 18, "opencode")}},
			{Name: "work", Attached: true, Windows: windows{
				window("work", 1, "api", 1, "claude", "zsh"), window("work", 2, "api", 3, "claude"), window("work", 3, "cli", 5, "claude"), window("work", 4, "web", 7, "codex"),
			}},
		}
	}
	return server
}

// screen is a preview in the making.
type screen struct{ board.Preview }

const plain, red, green, yellow, blue, grey = 0, 1, 2, 3, 4, 244

// write adds a row for each line of words. Only the first has the mark.
func (s *screen) write(color uint8, mark string, wordsColor uint8, words string) {
	paint := func(color uint8, text string) board.Stretch {
		if color == plain {
			return board.Stretch{Text: text}
		}
		return board.Stretch{Text: text, Style: board.Style{Foreground: board.Color{Kind: board.IndexedColor, Index: color}}}
	}
	for line := range strings.SplitSeq(ansi.Wrap(strings.ReplaceAll(words, "\t", "    "), paneWidth-len(mark), ""), "\n") {
		s.Rows, mark = append(s.Rows, []board.Stretch{paint(color, mark), paint(wordsColor, line)}), "  "
	}
}

// Preview draws a sample's story as its agent might.
func (r Records) Preview(_ context.Context, pane board.TerminalPane) (board.Preview, error) {
	var out screen
	s := r.board().SessionIn(&pane)
	switch {
	case pane.Command == "npm":
		out.write(blue, "$ ", plain, "npm run dev\n")
		out.write(green, "  ready ", grey, "in 412 ms")
		out.write(green, "➜ ", blue, "http://localhost:4000/")
	case s == nil:
		out.write(blue, "$ ", plain, "git status --short")
		out.write(red, " M ", plain, "billing/plan.go")
		out.write(red, "?? ", plain, "billing/prorate.go")
		out.write(blue, "$ ", plain, "")
	default:
		out.tell(s)
	}
	return out.Preview, nil
}

func (s *screen) tell(session *board.Session) {
	for _, e := range storyOf(session) {
		switch {
		case e.Kind == board.EntryPrompt:
			s.write(blue, "> ", blue, e.Text+"\n")
		case e.Kind == board.EntryReply:
			s.write(plain, "● ", plain, e.Text+"\n")
		case e.Call != nil && e.Call.Status == board.CallFailed:
			s.write(red, "● ", plain, e.Text)
			s.write(grey, "  ", grey, e.Call.Output+"\n")
		case e.Call != nil:
			s.write(green, "● ", plain, e.Text+"\n")
		}
	}
	s.write(grey, "", grey, strings.Repeat("─", paneWidth))
	if p := session.Prompt; p != nil {
		s.write(yellow, "? ", yellow, p.Text)
		for i, option := range p.Options {
			s.write(grey, "  "+string(rune('1'+i))+". ", plain, option.Label)
		}
		return
	}
	s.write(blue, "> ", plain, "")
}

// JumpToPane only explains that there is nowhere to go.
func (*Backend) JumpToPane(context.Context, board.TerminalPane) (control.Arrival, error) {
	return control.Arrival{Message: "This is sample data. With a real pane, you would be there now."}, nil
}

// Resume brings a sample back.
func (b *Backend) Resume(ctx context.Context, s board.Session) (control.Arrival, error) {
	arrival := control.Arrival{Message: "This is sample data. A real session would have opened in its own folder."}
	return arrival, b.act(ctx, s.ID, turn{state: board.Idle, replied: s.LastReply})
}
