// Package runs keeps the agents that flocktop runs headless.
//
// Each run has a private folder, and a keeper: a flocktop of its own that outlives the one that
// started it. The keeper is the agent's parent, saves what that prints, and alone writes the record.
package runs

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/store"
	"github.com/flocktop/flocktop/internal/text"
)

const idPrefix = "run-"

// Record is what was asked for, and what has come of it.
type Record struct {
	Agent       string `json:"agent"`
	Folder      string `json:"folder"`
	Model       string `json:"model"`
	AllowWrites bool   `json:"allow_writes"`
	Gist        string `json:"gist"` // the start of the prompt

	Status    board.RunStatus `json:"status"` // empty until its keeper has started the agent
	KeeperPID int             `json:"keeper_pid"`
	KeeperAt  uint64          `json:"keeper_start"`
	Session   string          `json:"session"` // the agent's own id
	StartedAt time.Time       `json:"started_at"`
	EndedAt   time.Time       `json:"ended_at"`
	ExitCode  *int            `json:"exit_code"`
	Error     string          `json:"error"`
}

// Keeper names the process that keeps it.
func (r *Record) Keeper() proc.ID { return proc.ID{PID: r.KeeperPID, Start: r.KeeperAt} }

// Dir is the folder of one run.
type Dir string

// In returns the folder that holds all runs.
func In(stateDir string) string { return filepath.Join(stateDir, "runs") }

// Named returns the folder of the run with this id, and false for what is no such id.
func Named(stateDir, id string) (Dir, bool) {
	digits, prefixed := strings.CutPrefix(id, idPrefix)
	if _, err := hex.DecodeString(digits); !prefixed || digits == "" || err != nil {
		return "", false
	}
	return Dir(filepath.Join(In(stateDir), id)), true
}

// ID is the run's.
func (d Dir) ID() string { return filepath.Base(string(d)) }

// StateDir is the one that it is in.
func (d Dir) StateDir() string { return filepath.Dir(filepath.Dir(string(d))) }

// Record is where its record is.
func (d Dir) Record() store.Record[Record] { return store.Record[Record](d.join("run.json")) }

// Stream is the file that has the agent's events.
func (d Dir) Stream() string { return d.join("stream.jsonl") }

func (d Dir) prompt() string   { return d.join("prompt.txt") }
func (d Dir) stopMark() string { return d.join("stop") }

func (d Dir) join(name string) string { return filepath.Join(string(d), name) }

// Create makes the folder of a new run.
func Create(stateDir string, launch *board.Launch) (Dir, error) {
	var random [4]byte
	_, _ = rand.Read(random[:]) // it never fails
	d, _ := Named(stateDir, idPrefix+hex.EncodeToString(random[:]))
	if err := cmp.Or(os.MkdirAll(In(stateDir), 0o700), os.Mkdir(string(d), 0o700)); err != nil {
		return "", err
	}
	record := Record{
		Agent: launch.Agent, Folder: launch.Folder, Model: launch.Model, AllowWrites: launch.AllowWrites,
		Gist: text.Block(text.WithoutKeys(strings.TrimSpace(launch.Prompt)), agent.MaxMessage),
	}
	if err := cmp.Or(os.WriteFile(d.prompt(), []byte(launch.Prompt), 0o600), d.Record().Write(record)); err != nil {
		return "", errors.Join(err, d.Remove())
	}
	return d, nil
}

// Launch returns what would run it again.
func (d Dir) Launch() (board.Launch, error) {
	prompt, err := files.Read(d.prompt())
	if err != nil {
		return board.Launch{}, fmt.Errorf("its prompt is no longer kept: %w", err)
	}
	r, err := d.Record().Read()
	return board.Launch{Agent: r.Agent, Folder: r.Folder, Headless: true, Prompt: string(prompt), Model: r.Model, AllowWrites: r.AllowWrites}, err
}

// MarkStopped notes that the agent is about to be ended on purpose.
func (d Dir) MarkStopped() error { return os.WriteFile(d.stopMark(), nil, 0o600) }

// Remove deletes all that is kept of it.
func (d Dir) Remove() error { return os.RemoveAll(string(d)) }

// Settled returns its record, in which a run whose keeper was killed has failed.
func (d Dir) Settled(alive func(proc.ID) bool) (Record, error) {
	r, err := d.Record().Read()
	if err != nil || r.Status != board.RunRunning || alive(r.Keeper()) {
		return r, err
	}
	if r, err = d.Record().Read(); err == nil && r.Status == board.RunRunning { // or it has only just ended
		r.Status, r.Error, r.EndedAt = board.RunFailed, "the flocktop that kept it was killed, or the machine went down", r.StartedAt
		if stamp, err := files.Stat(d.Stream()); err == nil && stamp.ModTime().After(r.EndedAt) {
			r.EndedAt = stamp.ModTime()
		}
	}
	return r, err
}
