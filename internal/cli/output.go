package cli

import (
	"errors"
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

// remarkFailure says why a command failed, unless it has done that itself.
func (env *Env) remarkFailure(err error) {
	// A host that finds several sessions sends only its message.
	if several, ok := errors.AsType[*board.AmbiguousError](err); ok && len(several.Matches) > 0 {
		env.remark("%q matches %d sessions; name one by the id in the first column:", several.Name, len(several.Matches))
		_ = display.Candidates(env.Stderr, several.Matches, display.Options{Width: env.RemarksWidth, Theme: env.style.theme})
	} else if !errors.Is(err, errReported) {
		env.remark("%v", err)
	}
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
