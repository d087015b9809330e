package skim

import "testing"

func TestOnlyAWholeObjectIsTakenForARepeat(t *testing.T) {
	var echo Echo
	for _, step := range []struct {
		value   string
		repeats bool
	}{{`{"n":1}`, false}, {` {"n":1}`, true}, {`{"n":12}`, false}, {`1`, false}, {`12`, false}, {`{"n":12}`, false}, {`{"n":12}`, true}} {
		c := New([]byte(step.value))
		if got := c.Repeats(&echo, func(c *Cursor) { c.Raw() }); got != step.repeats || c.Peek() != 0 || c.Err() != nil {
			t.Errorf("%s repeats: %v, with %q left, %v", step.value, got, c.Head(10), c.Err())
		}
	}
}
