package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/fleet"
	"github.com/flocktop/flocktop/internal/fleet/stream"
	"github.com/flocktop/flocktop/internal/lean"
	"github.com/flocktop/flocktop/internal/monitor"
)

// streamCommand is what another machine's flocktop runs here. It never reaches this machine's own hosts.
func streamCommand(env *Env) *cobra.Command {
	return &cobra.Command{
		Use: stream.Verb, Hidden: true, Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			m, s, err := env.open()
			if err != nil {
				return err
			}
			defer m.Close()
			lean.ForWeeks()
			// A link that is cut must not end an action halfway.
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			host, offer := env.asHost(s)
			server := &stream.Server{
				Host: host, Teller: env.teller(s), Now: env.Now,
				Want: func(w stream.Want) {
					query := monitor.Query{Ended: w.Ended, News: w.News, Haste: monitor.Hasty, Limits: true}
					if w.Measured {
						query.Haste = monitor.Patient
					}
					m.SetQuery(query)
				},
				Watch: func(ctx context.Context, publish func(*board.Board)) error {
					return m.Watch(ctx, func(b *board.Board) {
						offer(b)
						publish(b)
					})
				},
			}
			return server.Serve(ctx, env.Stdin, env.Stdout)
		},
	}
}

// asHost returns what carries out other machines' requests here. It finds sessions first on the last of this machine's boards that it was offered.
func (env *Env) asHost(s setup) (host *fleet.Host, offer func(*board.Board)) {
	var latest atomic.Pointer[board.Board]
	latest.Store(new(board.Board))
	local := env.control(s)
	local.OwnTerminal = false
	return &fleet.Host{Control: local, Find: func(ctx context.Context, name string) (*board.Session, error) {
		if found, err := latest.Load().Find(name); !errors.Is(err, board.ErrNoSession) {
			return found, err
		}
		found, _, _, err := env.lookBack(ctx, s, name)
		return found, err
	}}, latest.Store
}
