package later

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestASeriesKeepsAnAnswerFreshAndWakesOnlyForNews(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const pace = time.Second
		var answer Answer[string]
		began, values, woken := time.Now(), make(chan string), make(chan struct{}, 10)
		wake := func() { woken <- struct{}{} }
		answer.Follow(began, wake, Series[string]{
			Pace: pace, News: func(before, after string) bool { return before != after },
			Run: func(give func(string)) error {
				for value := range values {
					give(value)
				}
				return nil
			},
		})
		expect := func(step, value string, at time.Duration, followed bool, wakes int) {
			t.Helper()
			synctest.Wait()
			if got := answer.Followed(time.Now(), pace); got != followed || answer.Value != value || answer.At.Sub(began) != at || len(woken) != wakes {
				t.Errorf("%s: followed %v, %q as of %v, %d wakes", step, got, answer.Value, answer.At.Sub(began), len(woken))
			}
			for len(woken) > 0 {
				<-woken
			}
		}
		next := func(after time.Duration, value string) {
			time.Sleep(after)
			values <- value
		}
		go next(time.Millisecond, "a")
		answer.Wait()
		expect("the first", "a", 0, true, 0)
		next(pace, "a")
		expect("the same", "a", pace, true, 0)
		next(pace, "b")
		expect("news", "b", 2*pace, true, 1)
		if answer.Followed(time.Now(), pace/2) {
			t.Error("it is taken to keep up a quicker pace than its own")
		}

		answer.Ask(time.Now(), wake, func() (string, error) { time.Sleep(time.Millisecond); return "c", nil })
		answer.Wait()
		next(pace, "b")
		expect("back to what it last said, after a single question", "b", 3*pace, true, 1)

		next(5*pace, "b")
		expect("one that was held up", "b", 4*pace, false, 0)
		close(values)
		expect("its end", "b", 4*pace, false, 1)
	})
}

func TestASeriesThatGivesNothingIsAFailedQuestion(t *testing.T) {
	var answer Answer[int]
	failure := errors.New("no server")
	answer.Follow(time.Now(), func() {}, Series[int]{Pace: time.Second, Run: func(func(int)) error { return failure }})
	if answer.Wait(); !errors.Is(answer.Err, failure) || answer.Followed(time.Now(), time.Hour) {
		t.Errorf("got %v", answer.Err)
	}
}
