package fleet

import (
	"context"

	"github.com/flocktop/flocktop/internal/board"
)

func (f *Fleet) read(ctx context.Context, ref board.StoryRef, op Op, query board.StoryQuery) (Reply, error) {
	return f.call(ctx, ref.Remote, Request{Op: op, Session: ref.Session, Subagent: ref.Subagent, Story: query})
}

// Story implements control.Reader.
func (f *Fleet) Story(ctx context.Context, ref board.StoryRef, query board.StoryQuery) (board.Story, error) {
	if ref.Remote == "" {
		return f.local.Story(ctx, ref, query)
	}
	reply, err := f.read(ctx, ref, OpStory, query)
	return reply.Story, err
}

// Files implements control.Reader.
func (f *Fleet) Files(ctx context.Context, ref board.StoryRef) ([]board.FileChange, error) {
	if ref.Remote == "" {
		return f.local.Files(ctx, ref)
	}
	reply, err := f.read(ctx, ref, OpFiles, board.StoryQuery{})
	return reply.Files, err
}

// Todo implements control.Reader.
func (f *Fleet) Todo(ctx context.Context, s *board.Session) ([]board.TodoItem, error) {
	if !s.Remote {
		return f.local.Todo(ctx, s)
	}
	reply, err := f.read(ctx, s.StoryRef(), OpTodo, board.StoryQuery{})
	return reply.Todo, err
}

// Team implements control.Reader.
func (f *Fleet) Team(ctx context.Context, s *board.Session) (board.Team, error) {
	if !s.Remote {
		return f.local.Team(ctx, s)
	}
	reply, err := f.read(ctx, s.StoryRef(), OpTeam, board.StoryQuery{})
	return reply.Team, err
}

// Capacity is control.Local's, for another host's session.
func (f *Fleet) Capacity(ctx context.Context, ref board.StoryRef) (*int, error) {
	reply, err := f.read(ctx, ref, OpTeam, board.StoryQuery{})
	return reply.Team.Capacity, err
}

// Goal is control.Local's, for another host's session.
func (f *Fleet) Goal(ctx context.Context, parent, subagent *board.Session) (string, error) {
	team, err := f.Team(ctx, parent)
	return team.Delegations[subagent.StoryRef().Subagent].Goal, err
}

// Servers implements control.Reader. They are this machine's.
func (f *Fleet) Servers(ctx context.Context) ([]board.TerminalServer, error) {
	return f.local.Servers(ctx)
}

// ListServer implements control.Reader.
func (f *Fleet) ListServer(ctx context.Context, server board.TerminalServer) board.TerminalServer {
	if server.Host == f.self {
		return f.local.ListServer(ctx, server)
	}
	reply, err := f.call(ctx, server.Host, Request{Op: OpServer, Address: server.Address})
	if server.Sessions, server.Problem = reply.Server.Sessions, reply.Server.Problem; err != nil {
		server.Problem = err.Error()
	}
	return server
}

// Preview implements control.Reader.
func (f *Fleet) Preview(ctx context.Context, pane board.TerminalPane) (board.Preview, error) {
	if pane.Remote == "" {
		return f.local.Preview(ctx, pane)
	}
	reply, err := f.call(ctx, pane.Remote, Request{Op: OpPreview, Address: pane.Address, Pane: pane.Pane, PID: pane.PID})
	return reply.Preview, err
}
