package later

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

// The clock is synctest's, so no time really passes.
func TestAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			answer  Answer[int]
			failure = errors.New("no answer")
			woken   = make(chan struct{}, 10)
		)
		for _, step := range []struct {
			name   string
			result int
			takes  time.Duration
			fails  error

			waited time.Duration
			value  int
			late   bool
		}{
			{name: "the first is awaited", result: 1, takes: time.Hour, waited: time.Hour, value: 1},
			{name: "a quick one", result: 2, takes: patience / 2, waited: patience / 2, value: 2},
			{name: "a slow one", result: 3, takes: time.Hour, waited: patience, value: 2, late: true},
			{name: "a failure keeps the value", result: 4, takes: 1, fails: failure, waited: 1, value: 3},
			{name: "no wait after a failure", result: 5, takes: 1, value: 3, late: true},
			{name: "patience returns", result: 6, takes: 1, waited: 1, value: 6},
		} {
			began, at := time.Now(), answer.At
			answer.Ask(began, func() { woken <- struct{}{} }, func() (int, error) {
				<-time.After(step.takes)
				return step.result, step.fails
			})
			answer.Ask(began, nil, func() (int, error) { panic("asked while running") })
			answer.Wait()
			answer.Wait() // adds no patience
			if waited := time.Since(began); waited != step.waited || answer.Value != step.value || answer.Running() != step.late {
				t.Fatalf("%s: %+v after %v", step.name, answer, waited)
			}
			if step.late {
				<-woken
				answer.Wait()
			}
			if step.fails == nil {
				at = began
			}
			synctest.Wait()
			if answer.Running() || len(woken) > 0 || !errors.Is(answer.Err, step.fails) || !answer.At.Equal(at) || !answer.Tried.Equal(began) {
				t.Fatalf("%s: ended as %+v, with %d needless wakes", step.name, answer, len(woken))
			}
		}
	})
}
