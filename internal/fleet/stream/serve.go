package stream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/fleet"
)

// Server is the host's side of a link.
type Server struct {
	Host   *fleet.Host
	Teller fleet.Teller // one that has told nothing yet
	Now    func() time.Time
	// Want says what the next boards should hold. It is first called before Watch.
	Want func(Want)
	// Watch publishes this machine's own boards until the context ends.
	Watch func(ctx context.Context, publish func(*board.Board)) error

	pace pace
}

// serving is one Serve under way.
type serving struct {
	*Server
	out     writer
	hangUp  context.CancelCauseFunc
	working sync.WaitGroup

	mu      sync.Mutex
	cancels map[int]context.CancelFunc // of the requests under way
}

// Serve works until its input ends or falls silent. An action that is under way by then is finished.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	if s.pace == (pace{}) {
		s.pace = usualPace()
	}
	if _, err := fmt.Fprintf(out, "\n%s\n", greeting); err != nil {
		return err
	}
	ctx, hangUp := context.WithCancelCause(ctx)
	v := &serving{Server: s, out: writer{to: out}, hangUp: hangUp, cancels: map[int]context.CancelFunc{}}
	err := v.obey(ctx, readOrders(ctx, in))
	hangUp(nil)
	v.working.Wait()
	return err
}

func readOrders(ctx context.Context, in io.Reader) <-chan order {
	orders := make(chan order)
	go func() {
		defer close(orders)
		for lines := newScanner(in); lines.Scan(); {
			o, err := fleet.Decode[order](lines.Bytes())
			if err != nil {
				return
			}
			select {
			case orders <- o:
			case <-ctx.Done():
				return
			}
		}
	}()
	return orders
}

func (v *serving) obey(ctx context.Context, orders <-chan order) error {
	for begun := false; ; {
		select {
		case <-ctx.Done():
			if err := context.Cause(ctx); !errors.Is(err, context.Canceled) {
				return err
			}
			return nil
		case <-time.After(v.pace.orphan):
			return errors.New("the other side has fallen silent")
		case o, open := <-orders:
			switch {
			case !open && !begun:
				return errors.New("its command does not pass stdin on; docker and kubectl need -i")
			case !open:
				return nil
			case o.Want != nil:
				if v.Want(*o.Want); !begun {
					begun = true
					v.tell(ctx)
				}
			case o.Request != nil:
				v.begin(ctx, o)
			case o.Cancel:
				v.end(o.ID)
			}
		}
	}
}

// tell starts to send the boards. A slow link skips boards, and never holds the monitor.
func (v *serving) tell(ctx context.Context) {
	boards := make(chan *board.Board, 1)
	v.working.Go(func() {
		v.hangUp(v.Watch(ctx, func(b *board.Board) {
			select {
			case <-boards:
			default:
			}
			boards <- b
		}))
	})
	// Nobody waits for this one, as a write to a dead link may never return.
	go func() {
		teller, begun := v.Teller, false
		beat := time.NewTicker(v.pace.beat)
		defer beat.Stop()
		for {
			var line news
			select {
			case b := <-boards:
				if line.Update, begun = new(teller.Tell(b, v.Now())), true; line.Update.Empty() {
					continue
				}
			case <-beat.C:
				if begun { // before that, an update would say that it has no sessions
					line.Update = new(fleet.Heartbeat(v.Now()))
				}
			case <-ctx.Done():
				return
			}
			if err := writeLine(&v.out, line); err != nil {
				v.hangUp(err)
			}
		}
	}()
}

func (v *serving) begin(ctx context.Context, o order) {
	acts := o.Request.Access() == fleet.Acts
	if acts { // half an answer is worse than a whole one
		ctx = context.WithoutCancel(ctx)
	}
	ctx, cancel := context.WithCancel(ctx)
	v.mu.Lock()
	v.cancels[o.ID] = cancel
	v.mu.Unlock()
	v.working.Go(func() {
		defer v.end(o.ID)
		if acts && v.Now().Sub(o.Heard) > v.pace.silence+v.pace.beat {
			go v.reply(o.ID, fleet.Failed(&control.RefusedError{Reason: "the request was too long on its way"}))
			return
		}
		reply := v.Host.Do(ctx, *o.Request)
		go v.reply(o.ID, reply)
	})
}

func (v *serving) reply(id int, reply fleet.Reply) {
	err := writeLine(&v.out, news{ID: id, Reply: &reply})
	if errors.Is(err, fleet.ErrTooLarge) {
		err = writeLine(&v.out, news{ID: id, Reply: new(fleet.Failed(errors.New("that is too much to send at once; --last asks for less")))})
	}
	if err != nil {
		v.hangUp(err)
	}
}

func (v *serving) end(id int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if cancel := v.cancels[id]; cancel != nil {
		cancel()
		delete(v.cancels, id)
	}
}
