package rig

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"sync"

	"github.com/flocktop/flocktop/internal/sandbox"
)

// watcher is a flocktop watch --json that runs all through a story.
type watcher struct {
	stop           context.CancelFunc
	ended          chan struct{}
	stdout, stderr output
	state          string // its XDG_STATE_HOME
}

// RestartWatcher replaces the story's watch --json with one that has seen nothing yet.
func (w *World) RestartWatcher() {
	w.Helper()
	if w.watcher != nil {
		w.watcher.stop()
		<-w.watcher.ended
	}
	ctx, stop := context.WithCancel(w.Context())
	watch := &watcher{stop: stop, ended: make(chan struct{})}
	cmd := sandbox.Exec(ctx, os.Getenv(watcherVariable), "watch", "--json")
	// With files of its own it cannot help list, which has to be right with nothing else running.
	dir := w.TempDir()
	watch.state = dir + "/state"
	cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+dir+"/cache", "XDG_STATE_HOME="+watch.state)
	cmd.Stdout, cmd.Stderr = &watch.stdout, &watch.stderr
	cmd.WaitDelay = pollInterval
	w.Must(cmd.Start())
	go func() {
		defer close(watch.ended)
		_ = cmd.Wait() // board reports any end, whatever its cause
	}()
	w.Cleanup(func() { <-watch.ended })
	w.watcher = watch
}

// board is the newest board that the watcher has printed.
func (wt *watcher) board() (board Board, err error) {
	select {
	case <-wt.ended:
		return board, errors.New("it has exited")
	default:
	}
	line := wt.lastLine()
	if len(line) == 0 {
		return board, errors.New("it has printed nothing")
	}
	err = json.Unmarshal(line, &board)
	return board, err
}

func (wt *watcher) lastLine() (last []byte) {
	for line := range bytes.Lines(wt.stdout.soFar()) {
		if bytes.HasSuffix(line, []byte("\n")) {
			last = line
		}
	}
	return last
}

func (wt *watcher) remarks() []byte { return wt.stderr.soFar() }

// output collects a stream that is read while it grows.
type output struct {
	mu   sync.Mutex
	data []byte
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.data = append(o.data, p...)
	return len(p), nil
}

func (o *output) soFar() []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.data
}
