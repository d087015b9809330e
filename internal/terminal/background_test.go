package terminal

import (
	"slices"
	"testing"

	"github.com/flocktop/flocktop/internal/board"
)

func TestBackgroundsFollowOnlyTheBackground(t *testing.T) {
	plain, behind := Backgrounds("a\x1b[48;5;215mb\x1b[38;2;0;49;41mc\n\x1b[1;44mé\x1b[49md\x1b[48;2;1;2;3me\x1b[mf\x1b[48m")
	var own board.Color
	orange, blue := board.Color{Kind: board.IndexedColor, Index: 215}, board.Color{Kind: board.IndexedColor, Index: 4}
	want := []board.Color{own, orange, orange, orange, blue, blue, own, {Kind: board.TrueColor, R: 1, G: 2, B: 3}, own}
	if plain != "abc\nédef" || !slices.Equal(behind, want) {
		t.Errorf("got %q on %v, want %v", plain, behind, want)
	}
}
