package bus

import "testing"

// A publisher that is leaving may finish before the end of its context has reached keepLinked's.
func TestWorkThatIsDoneIsNoFaultAndGetsNoNewLink(t *testing.T) {
	w := newWorld(t)
	links := 0
	w.member("a").keepLinked(t.Context(), func(*link) error {
		if links++; links > 1 {
			t.Fatal("it connected again")
		}
		return nil
	}, func(err error) { t.Fatalf("it reported %v", err) })
	if links != 1 {
		t.Errorf("it made %d links, want 1", links)
	}
}
