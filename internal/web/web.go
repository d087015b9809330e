// Package web is the board in a browser. Like the terminal's, it holds no rules: it passes on what is
// on the Board, and hands actions to a control.Control.
//
//	Boards ─► hub ─► each change, encoded once ─► every stream
//	request ─► guard ─► route ─► the session or pane, looked up here ─► Control
package web

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/lang"
)

// Backend supplies the boards, and does what the user asks.
type Backend interface {
	control.Control

	// Boards delivers the latest board, and is closed when the source stops.
	Boards() <-chan *board.Board
	// ShowEnded says whether later boards include the sessions that ended in the last 24 hours.
	ShowEnded(show bool)
}

// Options are the user's settings, and what the page is told of the program.
type Options struct {
	Token     string
	Hosts     []string // the names that a request may be for, besides those of the Entrance
	PublicURL string   // where a proxy offers the page, or empty
	ReadOnly  bool

	Demo     bool
	Version  string
	Language lang.Language
	Home     string
	Now      func() time.Time
	// Quiet says whether alerts are held, and until when: zero for no end. It may be nil.
	Quiet func() (until time.Time, on bool)
}

// ErrStopped means that the backend closed its channel while the board was served.
var ErrStopped = errors.New("the source of the board stopped")

type server struct {
	Options
	backend Backend
	limits  limits
	guard   guard
	hub     *hub

	reading, acting slots
	terminals       terminals
	sums            sums
	bookmarks       bookmarks
}

// Serve answers requests until ctx is done, which is no error, and then lets the actions under way finish.
func Serve(ctx context.Context, entrance *Entrance, backend Backend, o Options) error {
	return serve(ctx, entrance, backend, o, defaultLimits())
}

func serve(ctx context.Context, entrance *Entrance, backend Backend, o Options, limits limits) error {
	s := &server{
		Options: o, backend: backend, limits: limits, guard: newGuard(entrance, o), hub: newHub(o, limits),
		reading: make(slots, limits.reads), acting: make(slots, limits.actions),
	}
	running, stop := context.WithCancelCause(ctx)
	crowd := &crowd{most: limits.connections}
	httpServer := &http.Server{
		Handler: s.guard.wrap(s.routes(), limits), BaseContext: func(net.Listener) context.Context { return running },
		ConnContext: crowd.admit, ConnState: crowd.track,
		ReadTimeout: limits.request, IdleTimeout: limits.idle, WriteTimeout: limits.write, MaxHeaderBytes: limits.headerBytes,
		ErrorLog: log.New(io.Discard, "", 0), // it would quote strangers' requests
	}
	var group sync.WaitGroup
	defer group.Wait()
	backend.ShowEnded(true)
	group.Go(func() { stop(s.hub.run(running, backend.Boards())) })
	group.Go(func() { stop(httpServer.Serve(entrance.listener)) })
	<-running.Done()

	// Shutdown would also wait for a browser's spare connections, which never send anything.
	_ = entrance.Close()
	s.acting.drain()
	_ = httpServer.Close()
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(running)
}
