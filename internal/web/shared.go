package web

import (
	"context"
	"maps"
	"sync"
	"time"
)

// shared lets many pages that ask the same question cost as much as one.
type shared[Key comparable, Value any] struct {
	mu      sync.Mutex
	answers map[Key]*sharedAnswer[Value]
}

type sharedAnswer[Value any] struct {
	ready   chan struct{}
	value   Value
	err     error
	expires time.Time // zero until it is ready
	waiting int
	cancel  func()
}

// get returns an answer that is at most as old as life. The reading stops when nobody waits for it any more.
func (s *shared[Key, Value]) get(ctx context.Context, key Key, life time.Duration, read func(context.Context) (Value, error)) (value Value, err error) {
	answer := s.join(ctx, key, life, read)
	defer s.leave(key, answer)
	select {
	case <-answer.ready:
		return answer.value, answer.err
	case <-ctx.Done():
		return value, ctx.Err()
	}
}

func (s *shared[Key, Value]) join(ctx context.Context, key Key, life time.Duration, read func(context.Context) (Value, error)) *sharedAnswer[Value] {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(s.answers, func(_ Key, a *sharedAnswer[Value]) bool { return !a.expires.IsZero() && !now.Before(a.expires) })
	if s.answers == nil {
		s.answers = map[Key]*sharedAnswer[Value]{}
	}
	answer := s.answers[key]
	if answer == nil {
		ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
		answer = &sharedAnswer[Value]{ready: make(chan struct{}), cancel: cancel}
		s.answers[key] = answer
		go func() {
			defer close(answer.ready)
			answer.value, answer.err = read(ctx)
			s.mu.Lock()
			defer s.mu.Unlock()
			answer.expires = time.Now().Add(life)
		}()
	}
	answer.waiting++
	return answer
}

func (s *shared[Key, Value]) leave(key Key, answer *sharedAnswer[Value]) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if answer.waiting--; answer.waiting > 0 {
		return
	}
	if answer.cancel(); answer.expires.IsZero() {
		delete(s.answers, key)
	}
}
