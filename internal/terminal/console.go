package terminal

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flocktop/flocktop/internal/board"
)

// Key is one key: a named one, or a single printable character.
type Key string

// The named keys.
const (
	Enter     Key = "Enter"
	Escape    Key = "Escape"
	Tab       Key = "Tab"
	Backspace Key = "BSpace"
	Up        Key = "Up"
	Down      Key = "Down"
	Left      Key = "Left"
	Right     Key = "Right"
	CtrlC     Key = "C-c"
	CtrlQ     Key = "C-q"
	CtrlU     Key = "C-u"
)

// ErrUnsafe means that keys would not reach the pane's program alone, so none was sent.
var ErrUnsafe = errors.New("keys would go astray")

// Typist is a Host that can type into one pane. Both methods fail with
// ErrUnsafe, and send nothing, in copy mode, in synchronised panes and the like.
type Typist interface {
	Press(ctx context.Context, pane board.Terminal, key Key) error
	// Paste enters text as one bracketed paste, with no Enter.
	Paste(ctx context.Context, pane board.Terminal, text string) error
}

// Confirm asks a pane's server whether it still is that pane: one that was
// started anew gives the same pane ids to other programs.
func Confirm(ctx context.Context, hosts []Host, where board.Terminal) (Host, Pane, error) {
	at := slices.IndexFunc(hosts, func(host Host) bool { return host.Kind() == where.Kind })
	if at < 0 {
		return nil, Pane{}, fmt.Errorf("%s is in no terminal that flocktop knows", where.TTY)
	}
	host := hosts[at]
	panes, err := host.Panes(ctx, where.Address)
	if err != nil {
		return nil, Pane{}, err
	}
	at = slices.IndexFunc(panes, func(p Pane) bool { return p.Pane == where.Pane && p.TTY == where.TTY })
	if at < 0 {
		return nil, Pane{}, fmt.Errorf("%s pane %s is gone", where.Kind, where.Location)
	}
	return host, panes[at], nil
}

// Console is a pane that can be read and typed into.
type Console interface {
	Read(ctx context.Context) (string, error)
	// ReadTyped is Read without faint text, where the host tells which that is. A message box's placeholder is faint.
	ReadTyped(ctx context.Context) (string, error)
	// ReadStyled is Read with escape sequences for the colours, where the host tells them.
	ReadStyled(ctx context.Context) (string, error)
	Press(ctx context.Context, key Key) error
	Paste(ctx context.Context, text string) error
}

// Open returns the console of a pane that is Typable.
func Open(ctx context.Context, hosts []Host, where board.Terminal) (Console, error) {
	host, _, err := Confirm(ctx, hosts, where)
	if err != nil {
		return nil, err
	}
	typist, ok := host.(Typist)
	if !ok || !where.Typable {
		return nil, fmt.Errorf("flocktop cannot type into %s", where.Kind)
	}
	return console{host, typist, where}, nil
}

type console struct {
	host   Host
	typist Typist
	pane   board.Terminal
}

func (c console) Read(ctx context.Context) (string, error) { return c.host.Read(ctx, c.pane) }

func (c console) Press(ctx context.Context, key Key) error { return c.typist.Press(ctx, c.pane, key) }

func (c console) Paste(ctx context.Context, text string) error {
	return c.typist.Paste(ctx, c.pane, text)
}
