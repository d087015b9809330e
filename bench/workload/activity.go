//go:build linux

package workload

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/flocktop/flocktop/bench/transcript"
)

const recordsPerSecond = 2

// StartWriting makes the working sessions, but for those with the given titles, call tools and get results.
// Until stop has returned, nothing else may use those sessions, or ask for the truth. It may be called again.
func (w *Workload) StartWriting(except ...string) (stop func() error) {
	ctx, cancel := context.WithCancel(context.Background())
	var writers errgroup.Group
	for _, s := range w.live {
		if (s.activity == thinking || s.activity == runningTool) && !slices.Contains(except, s.title) {
			dice := w.dice.Split()
			writers.Go(func() error { return s.keepWriting(ctx, dice) })
		}
	}
	return sync.OnceValue(func() error {
		cancel()
		return writers.Wait()
	})
}

func (s *session) keepWriting(ctx context.Context, dice *transcript.Dice) error {
	// Agents are not in step, so a monitor cannot serve them all with one refresh.
	next := time.Now().Add(dice.Between(0, time.Second))
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Until(next)):
		}
		before := s.Records()
		if err := s.step(dice); err != nil {
			return err
		}
		next = next.Add(time.Duration(s.Records()-before) * time.Second / recordsPerSecond)
	}
}

func (s *session) step(dice *transcript.Dice) error {
	if s.activity == thinking {
		return s.openCall(transcript.Call{Command: dice.Command()})
	}
	return s.closeCall()
}
