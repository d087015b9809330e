package control

import (
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/store"
)

// signalLogSize is how large the log grows before it takes the place of the one before.
const signalLogSize = 1 << 20

// signalEntry is a line of signals.jsonl.
type signalEntry struct {
	Format  int         `json:"format"`
	At      time.Time   `json:"at"`
	Signal  proc.Signal `json:"signal"`
	PID     int         `json:"pid"`
	Start   uint64      `json:"start"`
	Command string      `json:"command"`
	By      string      `json:"by"`
	Error   string      `json:"error,omitzero"`
}

// byStop marks the signals that end a session. Their Command is its id.
const byStop = "stop"

// sendSignal is the only way out for a signal, so that each one is logged.
func (l *Local) sendSignal(procs *proc.Table, to board.Process, signal proc.Signal, by string) error {
	err := procs.Signal(proc.ID{PID: to.PID, Start: to.Start}, signal)
	entry := signalEntry{Format: 1, At: l.Now().UTC(), Signal: signal, PID: to.PID, Start: to.Start, Command: to.Command, By: by}
	if err != nil {
		entry.Error = err.Error()
	}
	// A full disk, which leftovers may have caused, must not keep them alive.
	line, _ := json.Marshal(entry, jsontext.AllowInvalidUTF8(true))
	if unlock, lockErr := store.LockFolder(l.StateDir); lockErr == nil {
		_ = store.Log(filepath.Join(l.StateDir, "signals.jsonl")).Append(line, signalLogSize)
		unlock()
	}
	return err
}
