package story

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/text"
)

// Opener opens the story of a session or a subagent.
type Opener func(ctx context.Context, ref board.StoryRef) (Source, error)

// Read opens a story for the length of one call to read.
func Read[T any](ctx context.Context, open Opener, ref board.StoryRef, read func(Source) (T, error)) (value T, err error) {
	source, err := open(ctx, ref)
	if err != nil {
		return value, err
	}
	defer func() { _ = source.Close() }()
	return read(source)
}

// Bounds on what is kept of each subagent, as there can be hundreds.
const (
	maxMessages = 50
	maxMessage  = 8 << 10
)

// Delegations reads what passed between each of a session's subagents and its parent, to any depth.
// One whose transcript cannot be read gets a Problem.
func Delegations(ctx context.Context, open Opener, s *board.Session) (map[string]board.Delegation, error) {
	all := map[string]board.Delegation{}
	delegate(ctx, open, s, all)
	return all, ctx.Err()
}

func delegate(ctx context.Context, open Opener, parent *board.Session, all map[string]board.Delegation) {
	if len(parent.Subagents) == 0 || ctx.Err() != nil {
		return
	}
	goals, goalErr := Read(ctx, open, parent.StoryRef(), func(source Source) (map[string]string, error) {
		return goalsOf(ctx, source, parent.Subagents)
	})
	for i := range parent.Subagents {
		sub := &parent.Subagents[i]
		child := parent.Open(sub)
		d, err := Read(ctx, open, child.StoryRef(), func(source Source) (board.Delegation, error) { return exchange(ctx, source, sub) })
		if err = cmp.Or(err, goalErr); err != nil {
			d.Problem = line(err.Error())
		}
		d.Goal = goals[sub.ID]
		all[sub.ID] = d
		delegate(ctx, open, child, all)
	}
}

// isAsked reports whether an entry asks something of the story's agent.
func isAsked(e *board.Entry) bool {
	return e.Kind == board.EntryPrompt || e.Kind == board.EntryMessage && e.From == board.Parent
}

// Goal returns the last thing that a story's agent was asked before a subagent began.
func Goal(ctx context.Context, source Source, began time.Time) (string, error) {
	goals, err := goalsOf(ctx, source, []board.Subagent{{StartedAt: began}})
	return goals[""], err
}

// goalsOf returns, for each subagent, the last thing that its parent was asked before it began.
func goalsOf(ctx context.Context, source Source, subagents []board.Subagent) (map[string]string, error) {
	goals := map[string]string{}
	left := slices.DeleteFunc(slices.Clone(subagents), func(sub board.Subagent) bool { return sub.StartedAt.IsZero() })
	err := each(ctx, source, isAsked, func(e *board.Entry) bool {
		left = slices.DeleteFunc(left, func(sub board.Subagent) bool {
			if e.At.After(sub.StartedAt) {
				return false
			}
			goals[sub.ID] = text.Cut(e.Text, maxMessage)
			return true
		})
		return len(left) > 0
	})
	return goals, err
}

// exchange takes a subagent's messages from its own story, where a prompt is from
// its parent, and the reply that closes a turn goes back there.
func exchange(ctx context.Context, source Source, sub *board.Subagent) (d board.Delegation, err error) {
	ended := sub.State != board.Working && sub.State != board.Waiting
	closes, lastTurn := ended, true
	err = each(ctx, source, func(*board.Entry) bool { return true }, func(e *board.Entry) bool {
		switch {
		case isAsked(e):
			e.Kind, e.From, closes, lastTurn = board.EntryMessage, board.Parent, true, false
		case e.Kind == board.EntryReply && closes:
			if e.Kind, e.To, closes = board.EntryMessage, board.Parent, false; lastTurn {
				d.Result = e.Text
			}
		case e.Kind == board.EntryCall, e.Kind == board.EntryError, e.Kind == board.EntryInterrupt:
			closes = false
		}
		if e.Kind == board.EntryMessage {
			e.Text = text.Cut(e.Text, maxMessage)
			// The earliest so far takes the last place, so that the assignment is kept.
			d.Messages = append(d.Messages[:min(len(d.Messages), maxMessages-1)], *e)
		}
		return true
	})
	slices.Reverse(d.Messages)
	return d, err
}
