package control

import (
	"context"

	"github.com/flocktop/flocktop/internal/board"
)

// Control is all that a front end can ask for. Its methods may block for seconds, and several may run at once.
type Control interface {
	Reader

	// Jump brings a session's terminal to the front.
	Jump(ctx context.Context, s board.Session) (Arrival, error)
	// JumpToPane does the same for a pane, whatever runs in it.
	JumpToPane(ctx context.Context, pane board.TerminalPane) (Arrival, error)
	// Resume brings an ended session back, and goes there.
	Resume(ctx context.Context, s board.Session) (Arrival, error)
	// MarkSeen records that the user opened a session's detail.
	MarkSeen(s board.Session) error

	// Launchable lists the agents that Start knows.
	Launchable(ctx context.Context) ([]board.Launcher, error)
	// Start starts a session. A *LaunchError means that the launch itself is at fault.
	Start(ctx context.Context, launch board.Launch) (Started, error)
	// Retry starts a managed run that failed or was stopped again, as a new one.
	Retry(ctx context.Context, s board.Session) (Started, error)

	// Answer gives an option to the very prompt that s holds, or to none.
	Answer(ctx context.Context, s board.Session, option string) error
	Send(ctx context.Context, s board.Session, message string) error
	Interrupt(ctx context.Context, s board.Session) error
	Stop(ctx context.Context, s board.Session) error
	Name(ctx context.Context, s board.Session, name string) error
	Hide(s board.Session, hidden bool) error

	// Kill ends the victims that a new scan bears out, and nothing else.
	Kill(ctx context.Context, victims []Victim) (Killed, error)
	// Keep has the leftover with this root never offered again, or undoes that.
	Keep(ctx context.Context, root board.Process, keep bool) (board.Leftover, error)
}

// Reader supplies what is too large for a board, and so is read only while someone looks at it.
type Reader interface {
	Story(ctx context.Context, ref board.StoryRef, query board.StoryQuery) (board.Story, error)
	Files(ctx context.Context, ref board.StoryRef) ([]board.FileChange, error)
	Todo(ctx context.Context, s *board.Session) ([]board.TodoItem, error)
	Team(ctx context.Context, s *board.Session) (board.Team, error)

	Spending(ctx context.Context) (*board.Spending, error)
	// UsageReport leaves the plans' limits out, which are on the board.
	UsageReport(ctx context.Context, query board.UsageQuery) (*board.UsageReport, error)

	Servers(ctx context.Context) ([]board.TerminalServer, error)
	ListServer(ctx context.Context, server board.TerminalServer) board.TerminalServer
	Preview(ctx context.Context, pane board.TerminalPane) (board.Preview, error)
}
