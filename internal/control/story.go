package control

import (
	"context"
	"errors"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/all"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/story"
)

// ErrNoStory means that a session has no transcript yet, or none that flocktop can read.
var ErrNoStory = errors.New("it has no transcript that flocktop can read")

// Story reads one page of what happened in a session or a subagent. The cost is that of the page.
func (*Local) Story(ctx context.Context, ref board.StoryRef, query board.StoryQuery) (board.Story, error) {
	return story.Read(ctx, OpenStory, ref, func(source story.Source) (board.Story, error) {
		return story.Page(ctx, source, ref.Over, query)
	})
}

// Files returns the files that a session's own tools changed, the latest first. It reads the whole story.
func (*Local) Files(ctx context.Context, ref board.StoryRef) ([]board.FileChange, error) {
	return story.Read(ctx, OpenStory, ref, func(source story.Source) ([]board.FileChange, error) {
		return story.Files(ctx, source, ref.Cwd)
	})
}

// Todo returns the items of a session's to-do list. It reads back as far as the list was last set.
func (*Local) Todo(ctx context.Context, s *board.Session) ([]board.TodoItem, error) {
	ref := s.StoryRef()
	if planner, ok := agentNamed(s.Agent).(agent.Planner); ok && ref.Transcript != "" && !s.Remote {
		if items := planner.Plan(ref); items != nil {
			return story.CleanTodo(items), nil
		}
	}
	if s.Todo == nil {
		return nil, nil
	}
	return story.Read(ctx, OpenStory, ref, func(source story.Source) ([]board.TodoItem, error) { return story.Todo(ctx, source) })
}

// Capacity returns how many subagents a session may run at once, or nil. It reads only the story's start.
func (*Local) Capacity(ctx context.Context, ref board.StoryRef) (*int, error) {
	return story.Read(ctx, OpenStory, ref, func(source story.Source) (*int, error) { return story.Capacity(ctx, source) })
}

// Team returns the goals, messages and results of a session's subagents. It reads all their stories.
func (l *Local) Team(ctx context.Context, s *board.Session) (team board.Team, err error) {
	if team.Capacity, err = l.Capacity(ctx, s.StoryRef()); err == nil {
		team.Delegations, err = story.Delegations(ctx, OpenStory, s)
	}
	return team, err
}

// Goal returns what a parent had been asked when it started an opened subagent.
func (*Local) Goal(ctx context.Context, parent, subagent *board.Session) (string, error) {
	return story.Read(ctx, OpenStory, parent.StoryRef(), func(source story.Source) (string, error) {
		return story.Goal(ctx, source, subagent.StartedAt)
	})
}

// OpenStory is the story.Opener for every agent.
func OpenStory(ctx context.Context, ref board.StoryRef) (story.Source, error) {
	if ref.Remote != "" {
		return nil, errElsewhere
	}
	narrator, ok := agentNamed(ref.Agent).(agent.Narrator)
	if !ok || ref.Transcript == "" {
		return nil, ErrNoStory
	}
	return narrator.Story(ctx, ref)
}

func agentNamed(name string) agent.Agent {
	for _, a := range all.Agents() {
		if a.Name() == name {
			return a
		}
	}
	return nil
}
