package demo

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/text"
)

// runTime is how long a sample run works: long enough to stop it.
const runTime = 10 * beatLength

// launched is a sample that the user started.
type launched struct {
	board.Launch
	at time.Time
}

// Launchable lists a few agents, whatever is installed.
func (*Backend) Launchable(context.Context) ([]board.Launcher, error) {
	return []board.Launcher{
		{Agent: "claude", Installed: true, Headless: true},
		{Agent: "codex", Installed: true, Headless: true},
		{Agent: "gemini", Installed: true, Headless: true},
		{Agent: "grok", Headless: true},
		{Agent: "opencode", Installed: true},
	}, nil
}

// Start adds a sample.
func (b *Backend) Start(ctx context.Context, launch board.Launch) (control.Started, error) {
	launchers, _ := b.Launchable(ctx)
	if err := cmp.Or(control.CheckLaunch(&launch, launchers), pause(ctx)); err != nil {
		return control.Started{}, err
	}
	started := control.Started{Arrival: control.Arrival{Message: "This is sample data. No real agent was started."}}
	b.change(func() {
		b.deeds.launched = append(b.deeds.launched, launched{launch, time.Now()})
		started.Session = b.deeds.started(len(b.deeds.launched)-1, time.Now()).ID
	})
	return started, nil
}

// Retry starts a sample run again.
func (b *Backend) Retry(ctx context.Context, s board.Session) (control.Started, error) {
	if err := control.Retryable(&s); err != nil {
		return control.Started{}, err
	}
	return b.Start(ctx, board.Launch{Agent: s.Agent, Folder: s.Cwd, Headless: true, Prompt: s.LastPrompt, Model: s.Model, AllowWrites: s.Run.AllowWrites})
}

// started returns the nth sample that the user started.
func (d *deeds) started(n int, now time.Time) board.Session {
	const longestTitle = 80
	l := &d.launched[n]
	s := board.Session{
		Agent: l.Agent, PID: 60100 + n, Project: text.Name(path.Base(l.Folder)), Branch: "main", Model: text.Name(l.Model),
		State: board.Idle, Since: l.at, StartedAt: l.at, Usage: usage(0, 0), CPUPercent: new(2.0), RSSBytes: megabytes(140),
	}
	if !l.Headless {
		s.ID, s.Terminal = board.ProcessID(s.Agent, s.PID), pane(s.Agent+"-"+s.Project, 0, 40+n)
		return s
	}
	s.Run = &board.Run{ID: fmt.Sprintf("run-%08x", 0x5e1d07a2+n), Status: board.RunRunning, AllowWrites: l.AllowWrites}
	s.ID, s.State, s.Reason, s.Usage = s.Agent+":"+s.Run.ID, board.Working, board.Model, usage(21_000, 0.04)
	s.LastPrompt = text.Block(l.Prompt, longestMessage)
	s.Title = text.Line(strings.TrimSpace(l.Prompt), longestTitle)
	switch end, turns := l.at.Add(runTime), d.turns[s.ID]; {
	case len(turns) > 0 && turns[len(turns)-1].state == board.Ended:
		s.Run.Status = board.RunStopped
	case now.After(end):
		s.State, s.Reason, s.Since, s.LastReply = board.Ended, board.Exited, end, "This is sample data. A real agent would have replied here."
		s.Run.Status, s.Run.ExitCode = board.RunCompleted, new(0)
	}
	return s
}
