package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/text"
)

const jumpCommandLimit = 10 * time.Second

// jumpFact reaches the user's command as FLOCKTOP_NAME, and in place of an argument that is {name}.
type jumpFact struct{ name, value string }

func jumpFacts(s *board.Session, outerTTY string, outerPID int) []jumpFact {
	pane := cmp.Or(s.Terminal, new(board.Terminal))
	pid := func(n int) string {
		if n == 0 {
			return ""
		}
		return strconv.Itoa(n)
	}
	return []jumpFact{
		{"session", s.ID}, {"agent", s.Agent}, {"pid", pid(s.PID)}, {"cwd", s.Cwd}, {"project", s.Project}, {"title", cmp.Or(s.Name, s.Title)},
		{"terminal", pane.Kind}, {"pane", pane.Pane}, {"tty", pane.TTY}, {"outer_tty", outerTTY}, {"outer_pid", pid(outerPID)},
	}
}

func runJumpCommand(ctx context.Context, argv []string, facts []jumpFact) error {
	ctx, cancel := context.WithTimeout(ctx, jumpCommandLimit)
	defer cancel()
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.Env = os.Environ()
	for _, fact := range facts {
		command.Env = append(command.Env, "FLOCKTOP_"+strings.ToUpper(fact.name)+"="+fact.value)
		for i := 1; i < len(argv); i++ {
			if argv[i] == "{"+fact.name+"}" {
				command.Args[i] = fact.value
			}
		}
	}
	var stderr strings.Builder
	command.Stderr = &stderr
	command.WaitDelay = 100 * time.Millisecond // it may leave a terminal running
	const longest = 200
	switch err := command.Run(); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("[jump] command did not end within %v", jumpCommandLimit)
	default:
		return fmt.Errorf("[jump] command failed: %s", cmp.Or(text.Line(stderr.String(), longest), err.Error()))
	}
}
