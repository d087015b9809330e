package wire

import "github.com/flocktop/flocktop/internal/board"

// Terminals is what `terminals --json` prints.
type Terminals struct {
	Schema  int              `json:"schema"`
	Servers []TerminalServer `json:"servers"`
}

// TerminalServer has null for its sessions, and a problem, if it could not be listed.
type TerminalServer struct {
	Host     string            `json:"host"`
	Kind     string            `json:"kind"`
	Name     string            `json:"name"`
	Socket   string            `json:"socket"`
	Problem  *string           `json:"problem"`
	Sessions []TerminalSession `json:"sessions"`
}

// TerminalSession is a group of windows.
type TerminalSession struct {
	Name     string           `json:"name"`
	Attached bool             `json:"attached"`
	Windows  []TerminalWindow `json:"windows"`
}

// TerminalWindow is a screenful of panes.
type TerminalWindow struct {
	Index  int            `json:"index"`
	Name   string         `json:"name"`
	Active bool           `json:"active"`
	Panes  []TerminalPane `json:"panes"`
}

// TerminalPane shows one program.
type TerminalPane struct {
	ID       string     `json:"id"`
	Pane     string     `json:"pane"`
	Index    int        `json:"index"`
	Location string     `json:"location"`
	TTY      *string    `json:"tty"`
	PID      int        `json:"pid"`
	Command  *string    `json:"command"`
	Cwd      *string    `json:"cwd"`
	Width    int        `json:"width"`
	Height   int        `json:"height"`
	Active   bool       `json:"active"`
	Dead     bool       `json:"dead"`
	Agent    *PaneAgent `json:"agent"`
}

// PaneAgent is the session in a pane, with its fields named as in Session.
type PaneAgent struct {
	ID     string  `json:"id"`
	Agent  string  `json:"agent"`
	State  string  `json:"state"`
	Reason *string `json:"reason"`
	Title  *string `json:"title"`
	Name   *string `json:"name"`
}

// FromTerminals converts servers, and names the board's session in each pane.
func FromTerminals(servers []board.TerminalServer, b *board.Board) Terminals {
	return Terminals{Schema, all(servers, func(s *board.TerminalServer) TerminalServer {
		pane := func(p *board.TerminalPane) TerminalPane { return fromPane(s.PaneID(p), p, b.SessionIn(p)) }
		window := func(w *board.TerminalWindow) TerminalWindow {
			return TerminalWindow{w.Index, w.Name, w.Active, all(w.Panes, pane)}
		}
		session := func(s *board.TerminalSession) TerminalSession {
			return TerminalSession{s.Name, s.Attached, all(s.Windows, window)}
		}
		server := TerminalServer{Host: s.Host, Kind: s.Kind, Name: s.Name, Socket: s.Address, Problem: known(s.Problem)}
		if s.Problem == "" {
			server.Sessions = all(s.Sessions, session)
		}
		return server
	})}
}

func fromPane(id string, p *board.TerminalPane, s *board.Session) TerminalPane {
	pane := TerminalPane{
		ID: id, Pane: p.Pane, Index: p.Index, Location: p.Location, TTY: known(p.TTY), PID: p.PID, Command: known(p.Command), Cwd: known(p.Cwd),
		Width: p.Width, Height: p.Height, Active: p.Active, Dead: p.Dead,
	}
	if s != nil {
		pane.Agent = &PaneAgent{s.ID, s.Agent, string(s.State), known(string(s.Reason)), known(s.Title), known(s.Name)}
	}
	return pane
}
