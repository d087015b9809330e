package terminal

import (
	"slices"
	"testing"
)

func TestBackgroundsFollowOnlyTheBackground(t *testing.T) {
	plain, behind := Backgrounds("a\x1b[48;5;215mb\x1b[38;2;0;49;41mc\n\x1b[1;44mé\x1b[49md\x1b[48;2;1;2;3me\x1b[mf\x1b[48m")
	want := []string{"", "48;5;215", "48;5;215", "48;5;215", "44", "44", "", "48;2;1;2;3", ""}
	if plain != "abc\nédef" || !slices.Equal(behind, want) {
		t.Errorf("got %q on %q, want %q", plain, behind, want)
	}
}
