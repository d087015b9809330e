package cli

import (
	"fmt"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/text"
)

// remark writes to stderr, where it cannot spoil a result.
func (env *Env) remark(format string, args ...any) {
	fmt.Fprintln(env.Stderr, "flocktop:", env.legible(text.Visible(strings.TrimSpace(fmt.Sprintf(format, args...)))))
}

func (env *Env) remarkProblems(b *board.Board) {
	for _, problem := range b.Problems {
		env.remark("%s: %s", b.Origin(problem), problem.Message)
	}
}

// say writes a line of a result that is not drawn by package display.
func (env *Env) say(line string) error {
	_, err := fmt.Fprintln(env.Stdout, env.legible(line))
	return err
}

// legible returns a text as the terminal can show it.
func (env *Env) legible(s string) string {
	if env.style.theme.ASCII {
		return display.ASCII(s)
	}
	return s
}
