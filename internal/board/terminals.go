package board

import (
	"crypto/sha256"
	"fmt"
	"iter"
)

// TerminalServer is one multiplexer's server, with all that it shows.
// Its Address names a socket, so a web server takes it from its own listing and never from a client.
type TerminalServer struct {
	Host     string
	Kind     string // "tmux"
	Name     string // "default"
	Address  string
	Sessions []TerminalSession // none if it is not running, or has not been asked
	Problem  string            // why it could not be listed
}

// Panes yields every pane, once for each session that has its window.
func (s *TerminalServer) Panes() iter.Seq[*TerminalPane] {
	return func(yield func(*TerminalPane) bool) {
		for _, session := range s.Sessions {
			for _, window := range session.Windows {
				for i := range window.Panes {
					if !yield(&window.Panes[i]) {
						return
					}
				}
			}
		}
	}
}

// PaneID names one of the server's panes. With the pid in it, it never names a later server's pane of the same number.
func (s *TerminalServer) PaneID(p *TerminalPane) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %d", s.Host, s.Address, p.Pane, p.PID))
	return fmt.Sprintf("%x", sum[:8])
}

// TerminalSession is a group of windows that a client attaches to.
type TerminalSession struct {
	Name     string
	Attached bool
	Windows  []TerminalWindow
}

// TerminalWindow is a screenful of panes. It may be in several sessions.
type TerminalWindow struct {
	Index  int
	Name   string
	Active bool // its session has it in front
	Panes  []TerminalPane
}

// TerminalPane shows one program.
type TerminalPane struct {
	Terminal
	Index         int
	PID           int    // of the process that it was started with
	Command       string // the name of the program in the foreground
	Cwd           string
	Width, Height int
	Active        bool // its window has it in front
	Dead          bool // its process has exited, and its screen was kept
	Own           bool // flocktop itself runs in it
}

// SessionIn returns the live session in a pane, or nil. Of several, it is the one that the others run under.
func (b *Board) SessionIn(pane *TerminalPane) (found *Session) {
	if b == nil || pane.Dead {
		return nil
	}
	for i := range b.Sessions {
		s := &b.Sessions[i]
		if t := s.Terminal; t == nil || s.State == Ended || t.TTY != pane.TTY || t.Pane != pane.Pane || t.Remote != pane.Remote {
			continue
		}
		if found == nil || found.Parent != "" && s.Parent == "" {
			found = s
		}
	}
	return found
}

// Preview is a pane's screen, down to the last row that has any text. It holds no control character and no secret.
type Preview struct {
	Rows [][]Stretch
}

// Stretch is a part of a row in one style.
type Stretch struct {
	Text  string
	Style Style
}

// Style is how a program has drawn some text. The zero Style is the terminal's own.
type Style struct {
	Foreground, Background Color
	Effects                Effects
}

// Color is the terminal's default (zero), one of its table of 256, or 24 bits of red, green and blue.
type Color struct {
	Kind    ColorKind
	R, G, B uint8
	Index   uint8
}

// ColorKind says which fields of a Color count.
type ColorKind uint8

// The kinds of colour.
const (
	DefaultColor ColorKind = iota
	IndexedColor
	TrueColor
)

// Effects is a set of ways to stress text.
type Effects uint8

// The effects.
const (
	Bold Effects = 1 << iota
	Dim
	Italic
	Underline
	Reverse
	Strike
)
