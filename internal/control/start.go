package control

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/terminal"
)

// Started is a new session.
type Started struct {
	// Session goes on naming it once the agent has given it an id of its own: see board.Session.StartedAs.
	Session string
	Arrival
}

// LaunchError means that a Launch makes no sense as it stands.
type LaunchError struct{ Reason string }

func (e *LaunchError) Error() string { return e.Reason }

func badLaunch(format string, args ...any) error { return &LaunchError{fmt.Sprintf(format, args...)} }

// Launchable lists the agents that can be started.
func (l *Local) Launchable(context.Context) ([]board.Launcher, error) {
	var launchers []board.Launcher
	for _, a := range l.Agents() {
		if program := agent.Program(a); program != "" {
			_, err := exec.LookPath(program)
			_, headless := a.(agent.Headless)
			launchers = append(launchers, board.Launcher{Agent: a.Name(), Installed: err == nil, Headless: headless})
		}
	}
	return launchers, nil
}

// CheckLaunch says what is wrong with a launch, as far as that shows without a look at the machine.
func CheckLaunch(launch *board.Launch, among []board.Launcher) error {
	var names []string
	for _, launcher := range among {
		if launcher.Headless || !launch.Headless {
			names = append(names, launcher.Agent)
		}
	}
	switch known := slices.Contains(names, launch.Agent); {
	case !known && launch.Headless:
		return badLaunch("%q is not an agent that flocktop can run headless. Those are: %s", launch.Agent, strings.Join(names, ", "))
	case !known:
		return badLaunch("%q is not an agent that flocktop can start. Those are: %s", launch.Agent, strings.Join(names, ", "))
	case launch.Folder == "":
		return badLaunch("it needs a folder to work in")
	case !launch.Headless && (launch.Prompt != "" || launch.Model != "" || launch.AllowWrites):
		return badLaunch("only a headless run takes a prompt, a model or permission to write. In a terminal, give the agent its own arguments after --")
	case launch.Headless && len(launch.Args) > 0:
		return badLaunch("a headless run takes no arguments for the agent, as they could undo its limits")
	case launch.Headless && strings.TrimSpace(launch.Prompt) == "":
		return badLaunch("a headless run needs a prompt")
	case len(launch.Prompt) > LongestPrompt:
		return badLaunch("the prompt is longer than %d MiB", LongestPrompt>>20)
	}
	return nil
}

// LongestPrompt is in bytes.
const LongestPrompt = 4 << 20

// Start starts a session. If it cannot, nothing is left behind.
func (l *Local) Start(ctx context.Context, launch board.Launch) (Started, error) {
	launchers, err := l.Launchable(ctx)
	if err == nil {
		err = CheckLaunch(&launch, launchers)
	}
	if err == nil {
		launch.Folder, err = l.folder(launch.Folder)
	}
	if err != nil {
		return Started{}, err
	}
	agents := l.Agents()
	program := agent.Program(agents[slices.IndexFunc(agents, func(a agent.Agent) bool { return a.Name() == launch.Agent })])
	how := &board.Command{Args: append([]string{program}, launch.Args...), Dir: launch.Folder}
	command := commandFor(how)
	if _, missing := errors.AsType[*exec.Error](command.Err); missing {
		return Started{}, fmt.Errorf("%s is not on PATH. Install it first", program)
	}
	if command.Err != nil {
		return Started{}, command.Err
	}
	self, err := l.Program()
	if err != nil {
		return Started{}, err
	}
	if launch.Headless {
		return l.startRun(ctx, self, &launch)
	}
	session, err := inNewSession(ctx, self, launch.Agent+"-"+filepath.Base(launch.Folder), command)
	if errors.Is(err, terminal.ErrNoTmux) {
		return Started{}, fmt.Errorf("%w. Install it first; only a headless run needs none", err)
	}
	if err != nil {
		return Started{}, err
	}
	return l.welcome(ctx, &launch, session, how)
}

// folder returns the full path of a folder that is there.
func (l *Local) folder(path string) (string, error) {
	if rest, atHome := strings.CutPrefix(path, "~"); atHome && (rest == "" || os.IsPathSeparator(rest[0])) {
		path = l.Home + rest
	}
	if !filepath.IsAbs(path) {
		return "", badLaunch("the folder %q must be a full path, or start with ~", path)
	}
	path = filepath.Clean(path)
	switch info, err := os.Stat(path); {
	case files.Missing(err):
		return "", fmt.Errorf("there is no folder %s", path)
	case err != nil:
		return "", err
	case !info.IsDir():
		return "", fmt.Errorf("%s is not a folder", path)
	}
	return path, nil
}

// welcome waits for the agent in a new tmux session to be on the board, and goes there if that was asked for.
func (l *Local) welcome(ctx context.Context, launch *board.Launch, session terminal.NewSession, how *board.Command) (Started, error) {
	// An agent that dislikes its arguments has said so by then.
	const steadyAfter, lookEvery = 2 * time.Second, 100 * time.Millisecond
	started := Started{Session: board.ProcessID(launch.Agent, session.PID), Arrival: Arrival{Message: "started in the tmux session " + session.Name}}
	m, err := l.Open()
	if err != nil {
		return started, fmt.Errorf("%s, but: %w", started.Message, err)
	}
	defer m.Close()
	var target *monitor.Target
	began := time.Now()
	err = until(ctx, 2*patience, func() (bool, error) {
		if err := pause(ctx, lookEvery); err != nil {
			return false, err
		}
		target, _ = m.TargetBelow(ctx, launch.Agent, session.PID)
		if root := m.Procs().Get(session.PID); root == nil || root.Defunct {
			return false, fmt.Errorf("%s ended as soon as it had started. To see why, run: %s", launch.Agent, how.ShellLine())
		}
		return target != nil && (target.State != board.Unknown || time.Since(began) > steadyAfter), nil
	})
	switch {
	case target == nil && errors.Is(err, ErrTimedOut):
		started.Message, started.Approximate = started.Message+", but it is not on the board", true
		target = &monitor.Target{Process: m.Procs().Get(session.PID), Procs: m.Procs()}
	case err != nil:
		return Started{}, err
	default:
		started.Session = board.ProcessID(launch.Agent, target.PID)
	}
	if launch.Attach {
		if arrival, err := l.goTo(ctx, target); err == nil {
			started.Attach = arrival.Attach
		} else {
			started.Message, started.Approximate = started.Message+", but "+err.Error(), true
		}
	}
	return started, nil
}
