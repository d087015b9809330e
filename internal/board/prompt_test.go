package board

import (
	"errors"
	"strconv"
	"strings"
	"testing"
)

func choice(several bool, labels ...string) Choice {
	q := Choice{Text: "Which?", Several: several}
	for i, label := range labels {
		q.Options = append(q.Options, Option{strconv.Itoa(i + 1), label})
	}
	return q
}

func TestUnderstand(t *testing.T) {
	permission := &Prompt{Options: []Option{{Allow, "Yes"}, {Deny, "No"}}}
	numbers := &Prompt{Questions: []Choice{choice(false, "4", "1", "3", "C++")}}
	two := &Prompt{Questions: []Choice{choice(false, "Here", "There"), choice(true, "A", "B", "C")}}
	for _, tc := range []struct {
		prompt      *Prompt
		typed, want string
	}{
		{permission, "allow", Allow}, {permission, "YES", Allow}, {permission, "no", Deny},
		{permission, "1", ""}, {permission, "2", ""}, {permission, "always", ""}, {permission, "allow allow", ""},
		{numbers, "3", "3"}, {numbers, "c++", "4"}, {numbers, "deny", Deny}, {numbers, "allow", ""},
		{numbers, "1", ""}, {numbers, "#1", "1"}, {numbers, "5", ""}, {numbers, "2+3", ""},
		{two, "there a+3", "2 1+3"}, {two, "1", ""}, {two, "1 1+1", ""}, {two, "1 0", ""}, {two, "1 2 3", ""},
	} {
		got, err := tc.prompt.Understand(strings.Fields(tc.typed))
		if tc.want == "" && !errors.Is(err, ErrNoSuchOption) || tc.want != "" && (got != tc.want || err != nil) {
			t.Errorf("%q gives %q, %v; want %q", tc.typed, got, err, tc.want)
		}
	}
}
