package cli

import (
	"context"
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/monitor"
)

// chosenProcess is a [HOST/]PID on the command line. As PID@START it cannot name a later process with that pid.
type chosenProcess struct{ board.Process }

func parseProcesses(args []string) ([]chosenProcess, error) {
	var chosen []chosenProcess
	for _, arg := range args {
		var (
			c   chosenProcess
			err error
		)
		host, process, remote := strings.Cut(arg, "/")
		if c.Remote = host; !remote {
			c.Remote, process = "", arg
		}
		digits, start, exact := strings.Cut(process, "@")
		if c.PID, err = strconv.Atoi(digits); err == nil && exact {
			c.Start, err = strconv.ParseUint(start, 10, 64)
		}
		if err != nil || c.PID <= 0 || remote && host == "" {
			return nil, usagef("%q is not a pid", arg)
		}
		chosen = append(chosen, c)
	}
	return chosen, nil
}

func (c *chosenProcess) is(process *board.Process) bool {
	return c.Remote == process.Remote && c.PID == process.PID && (c.Start == 0 || c.Start == process.Start)
}

// surveyFor returns the board of just the hosts that some processes are on, and names those as the board does.
// With no process, it is that of the hosts that --host names, or else of this machine. Each of them has answered.
func (env *Env) surveyFor(ctx context.Context, chosen []chosenProcess) (*board.Board, control.Control, error) {
	s, err := env.setup()
	if err != nil {
		return nil, nil, err
	}
	var named []string
	for _, c := range chosen {
		if c.Remote != "" && !env.isHost(s, c.Remote) {
			return nil, nil, usagef("%s is not among your hosts; --host takes an ssh destination", c.Remote)
		}
		host, err := env.hostFor(s, c.Remote)
		if err != nil {
			return nil, nil, err
		}
		named = append(named, host)
	}
	if len(chosen) == 0 {
		named = env.hosts.named
	}
	if len(named) == 0 {
		named = []string{board.ThisHost}
	}
	plan, err := env.planHosts(s, named)
	if err != nil {
		return nil, nil, err
	}
	for i := range chosen {
		if chosen[i].Remote = plan.only[i]; env.isSelf(s, named[i]) {
			chosen[i].Remote = ""
		}
	}
	b, acting, err := env.surveyOf(ctx, monitor.Query{Haste: monitor.Hasty}, named, namedPatience)
	if err == nil && env.hosts.fleet != nil {
		err = unreached(b)
	}
	return b, acting, err
}
