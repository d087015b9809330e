package cli

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/config"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/demo"
	"github.com/flocktop/flocktop/internal/fleet"
	"github.com/flocktop/flocktop/internal/fleet/stream"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/lean"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/notify"
	"github.com/flocktop/flocktop/internal/tui"
)

// liveBackend gives the screen its boards, and carries out its keys.
type liveBackend struct {
	control.Control
	local   *control.Local
	fleet   *fleet.Fleet // nil if there is no other host
	monitor *monitor.Monitor
	boards  chan *board.Board
}

func (b *liveBackend) Boards() <-chan *board.Board { return b.boards }

// boardQuery is hasty so that the rows come first; CPU follows with the next poll.
func boardQuery() monitor.Query {
	return monitor.Query{Haste: monitor.Hasty, Load: true, Limits: true, News: true}
}

func (b *liveBackend) ShowEnded(show bool) {
	query := boardQuery()
	if show {
		query.Ended = recently
	}
	if b.monitor.SetQuery(query); b.fleet != nil {
		b.fleet.ShowEnded(query.Ended)
	}
}

// publish replaces a board that the screen has not taken yet.
func (b *liveBackend) publish(next *board.Board) {
	select {
	case <-b.boards:
	default:
	}
	b.boards <- next
}

func runBoard(ctx context.Context, env *Env, popup bool) error {
	s, err := env.setup()
	if err != nil {
		return err
	}
	alertsAs := "board"
	if popup { // it closes too soon to send reminders, or to take a click on an alert
		alertsAs = ""
	}
	options := env.screenOptions(s.config.Board)
	options.Popup, options.Quiet = popup, env.quiet(s)
	return env.live(ctx, s, alertsAs, func(ctx context.Context, backend *liveBackend) error { return tui.Run(ctx, backend, options) })
}

// live watches the hosts for as long as a front end runs, and sends alerts under the name of a command, if one is given.
func (env *Env) live(ctx context.Context, s setup, alertsAs string, show func(context.Context, *liveBackend) error) error {
	m, err := env.monitor(s)
	if err != nil {
		return err
	}
	defer m.Close()
	lean.ForWeeks()
	m.SetQuery(boardQuery())
	local := env.control(s)
	backend := &liveBackend{Control: local, local: local, monitor: m, boards: make(chan *board.Board, 1)}
	if backend.fleet, err = env.connect(s, local, stream.Want{News: true}, env.hosts.named); err != nil {
		return err
	}
	if backend.fleet != nil {
		backend.Control = backend.fleet
	}

	ctx, stop := context.WithCancel(ctx)
	publish := backend.publish
	var sending sync.WaitGroup
	defer sending.Wait()
	failed := make(chan error, 2)
	// A panic on another goroutine would end the program with the terminal still raw.
	rescue := func() {
		if cause := recover(); cause != nil {
			failed <- fmt.Errorf("this is a bug: %v\n%s", cause, debug.Stack())
			stop()
		}
	}
	if alertsAs != "" {
		// A board of some hosts gives way to any that has them all.
		sender := env.sender(s, alertsAs, len(env.hosts.named) > 0)
		sending.Go(func() {
			defer rescue()
			sender.Run(ctx)
		})
		publish = func(b *board.Board) {
			backend.publish(b)
			sender.Offer(b)
		}
	}
	watched := make(chan error, 1)
	go func() {
		defer close(backend.boards)
		defer close(watched)
		defer rescue()
		watched <- env.watch(ctx, m, publish)
	}()
	err = show(ctx, backend)
	stop()
	if err = cmp.Or(<-watched, err); len(failed) > 0 {
		return <-failed
	}
	return err
}

// quiet returns what tells a front end whether alerts are held.
func (env *Env) quiet(s setup) func() (until time.Time, on bool) {
	return func() (time.Time, bool) {
		quiet, _ := notify.QuietAt(s.dirs.State, env.Now()) // doctor reports a file that cannot be read
		return quiet.Until, quiet.On
	}
}

func (env *Env) screenOptions(settings config.Board) tui.Options {
	return tui.Options{Sort: settings.Sort, Theme: env.style.theme, Mouse: settings.Mouse}
}

func demoCommand(env *Env) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "demo",
		Short: "Show the board with sample sessions",
		Args:  noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			s, err := env.setup()
			if err != nil {
				return err
			}
			if asJSON || !env.Interactive {
				env.remark("%s", lang.T("demo: sample data"))
				format, _ := (&listOptions{json: asJSON}).chooseFormat()
				return env.printBoard(demo.Board(env.Now()), format, false)
			}
			ctx, stop := context.WithCancel(command.Context())
			defer stop()
			options := env.screenOptions(s.config.Board)
			options.Label = lang.T("demo: sample data")
			return tui.Run(ctx, demo.New(ctx), options)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the sample board once, as JSON")
	return command
}
