package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/store"
)

// Receiver is one run of `flocktop hook`.
type Receiver struct {
	Folder Folder
	Agents []agent.Agent
	System proc.System // nil where processes cannot be read
	// Self and Parent are the pids of this process and of the one that ran it.
	Self, Parent int
	Getenv       func(string) string
	Now          func() time.Time

	LogPayloads bool
	// Summon is called when a session is alive, for someone to send its alerts.
	Summon func()
}

// Receive records the event on stdin. If its agent takes an answer from the
// hook, it then waits for one, and prints it. What goes wrong is kept for doctor.
func (r *Receiver) Receive(ctx context.Context, provider string, stdin io.Reader, stdout io.Writer) {
	at := r.Now().UTC() // before anything that can wait, so that events keep their order
	e := new(event)
	payload, err := readPayload(stdin)
	if err == nil {
		e, err = r.parse(payload, provider)
	}
	if e.at = at; e.Agent == "" {
		e.Agent = AgentNamed(provider, r.Agents)
	}
	if r.LogPayloads {
		_ = r.Folder.logPayload(e, payload) // a debugging aid must not cost the event
	}
	if err == nil {
		err = r.take(ctx, e, stdout)
	}
	if err != nil {
		r.Folder.Refuse(at, e.Agent, err)
	}
}

func (r *Receiver) take(ctx context.Context, e *event, stdout io.Writer) error {
	m := e.meaning()
	if m.state == "" {
		return nil
	}
	h := r.prepareHold(e)
	if h != nil {
		defer h.close()
	}
	if err := r.record(e, m, h); err != nil {
		return fmt.Errorf("cannot record the event: %w", err)
	}
	if m.state != board.Ended {
		r.Summon()
	}
	if h != nil && h.call != "" {
		h.wait(ctx, stdout)
		r.release(e, h.call)
	}
	return nil
}

var errNoTurn = errors.New("it had no turn within 2 s, as hooks come too fast or one is suspended")

func (r *Receiver) record(e *event, m meaning, h *hold) error {
	unlock, err := store.LockFolder(string(r.Folder))
	if errors.Is(err, context.DeadlineExceeded) {
		return errNoTurn
	}
	if err != nil {
		return err
	}
	defer unlock()
	_, answers := ability[agent.HookHolder](r.Agents, e.Agent)
	record, err := r.Folder.update(e.Agent, e.Session, func(record *Record) {
		record.apply(e, m)
		if senders := r.senders(e, record.Senders); len(senders) > 0 {
			domain := r.System.Domain()
			record.Senders, record.Machine, record.Namespace = senders, domain.Machine, domain.Namespace
		}
		if !answers {
			return
		}
		if call := record.track(e); call != nil && h != nil {
			h.call, call.Holder, call.Owner, call.Asks = call.ID, Process(h.self), Process(h.owner), h.asks
		}
	})
	switch {
	case err != nil:
		return err
	case record.State == board.Ended:
		return r.retire(record)
	case record.Events == 1:
		return r.admit(record)
	}
	return nil
}

// maxSessions keeps a tool that makes up a new id for each event from flooding the board and the disk.
const maxSessions = 1000

// admit takes a new session's record away again if there is no room for it.
func (r *Receiver) admit(record *Record) error {
	paths, _ := recordsIn(r.Folder.Live())
	if len(paths)-r.retireTheDead(record, paths) <= maxSessions {
		return nil
	}
	return errors.Join(fmt.Errorf("hooks tell of %d live sessions already", maxSessions), r.Folder.retire(record, false))
}

func (r *Receiver) retire(record *Record) error {
	_, hasHistory := ability[agent.Historian](r.Agents, record.Agent)
	return r.Folder.retire(record, !hasHistory)
}

// retireTheDead clears away the sessions that never reported their end, so that
// a board's cost does not grow with them. It runs once for each new session.
func (r *Receiver) retireTheDead(newest *Record, paths []string) (retired int) {
	if r.System == nil {
		return 0
	}
	const sample = 8 // more than one keeps up with the new ones, and few keep the hook cheap
	table := proc.NewTable(r.System, nil)
	for i := range min(len(paths), sample) {
		record, _ := Read(paths[(newest.At.Nanosecond()/1000+i)%len(paths)])
		if record != nil && record.ID() != newest.ID() && record.Over(newest.At, table.Domain(), table.Alive) != "" && r.retire(record) == nil {
			retired++
		}
	}
	return retired
}
