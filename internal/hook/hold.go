package hook

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/store"
)

const (
	// dialogPatience is how long the dialog has to appear; if it does not, it may be
	// waiting for us. Until then its witness may still tell of the dialog before.
	dialogPatience = 2 * time.Second
	// ownerCheck is how often a waiting hook makes sure that its agent lives.
	ownerCheck = 5 * time.Second
)

// hold is a hook that waits beside an open dialog, for an answer from flocktop.
type hold struct {
	dialog      agent.HeldDialog
	asks        agent.Description
	self, owner proc.ID
	alive       func(proc.ID) bool
	listener    net.Listener
	socket      string
	record      string // the path of the session's record
	call        string // the id of the call that it is about; empty if that is not certain
}

// prepareHold returns nil unless this hook can wait without harm.
func (r *Receiver) prepareHold(e *event) *hold {
	holder, ok := ability[agent.HookHolder](r.Agents, e.Agent)
	if !ok || e.Name != permissionRequest || r.System == nil {
		return nil
	}
	dialog := holder.Hold(&e.HookEvent, r.Getenv)
	if dialog == nil {
		return nil
	}
	self, selfErr := r.System.Stat(r.Self)
	owner, ownerErr := r.System.Stat(dialog.Owner())
	if selfErr != nil || ownerErr != nil {
		return nil
	}
	h := &hold{dialog: dialog, asks: dialog.Describe(), self: self.ID, owner: owner.ID, alive: proc.NewTable(r.System, nil).Alive}
	h.socket, h.record = r.Folder.socketOf(Process(self.ID)), r.Folder.recordOf(e.Agent, e.Session)
	var err error
	if h.listener, err = listen(h.socket); err != nil {
		r.Folder.Refuse(e.at, e.Agent, err)
		return nil
	}
	return h
}

func (h *hold) close() {
	_ = h.listener.Close()
	_ = os.Remove(h.socket)
}

// wait returns when it has printed an answer, or none can be given any more.
func (h *hold) wait(ctx context.Context, stdout io.Writer) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	var written <-chan fsnotify.Event // without it, the timer notices
	if watcher, err := fsnotify.NewWatcher(); err == nil {
		defer watcher.Close()
		if watcher.Add(filepath.Dir(h.dialog.Witness())) == nil {
			written = watcher.Events
		}
	}
	requests := accept(ctx, h.listener)
	timer := time.NewTimer(dialogPatience)
	defer timer.Stop()

	appeared, overdue := false, false
	for {
		open, err := h.dialog.Open()
		appeared = appeared || open
		unsure := appeared && err != nil && !errors.Is(err, os.ErrNotExist)
		if overdue && !open && !unsure || !h.wanted() {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-written:
		case <-timer.C:
			overdue = true
			timer.Reset(ownerCheck)
		case conn := <-requests:
			if serve(conn, func(r request) error { return h.answer(r, stdout) }) {
				return
			}
		}
	}
}

// wanted reports whether the agent lives and the call is still open. A hook is not told when the user says yes.
func (h *hold) wanted() bool {
	record, _ := Read(h.record)
	return record != nil && h.alive(h.owner) && slices.ContainsFunc(record.Calls, func(c Call) bool { return c.ID == h.call })
}

func (h *hold) answer(r request, stdout io.Writer) error {
	if r.Call != h.call {
		return errors.New("the hook waits for another call")
	}
	reply, err := h.dialog.Reply(r.Option)
	if err != nil {
		return err
	}
	if open, _ := h.dialog.Open(); !open || !h.wanted() {
		return errors.New("the dialog is no longer open")
	}
	_, err = stdout.Write(append(reply, '\n'))
	return err
}

// release tells the boards that the call is no longer held.
func (r *Receiver) release(e *event, call string) {
	unlock, err := store.LockFolder(string(r.Folder))
	if err != nil {
		return // they also see that this process is gone
	}
	defer unlock()
	if record, _ := Read(r.Folder.recordOf(e.Agent, e.Session)); record == nil {
		return
	}
	_, _ = r.Folder.update(e.Agent, e.Session, func(record *Record) {
		for i := range record.Calls {
			if c := &record.Calls[i]; c.ID == call {
				c.Holder, c.Owner, c.Asks = Process{}, Process{}, agent.Description{}
			}
		}
	})
}
