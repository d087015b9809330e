//go:build linux

package workload

import (
	"fmt"
	"time"

	"github.com/flocktop/flocktop/bench/transcript"
)

const (
	month           = 30 * 24 * time.Hour // how long Claude Code keeps a transcript
	retiredProjects = 40                  // where no session is live
	justEnded       = 3
)

// writePast writes sessions that are over. A quarter are Codex's, a tenth are forks, and a tenth have subagents.
func (w *Workload) writePast(shape Shape) error {
	roles := cast()
	latest := map[transcript.Agent]*transcript.Transcript{}
	for i, size := range shares(w.dice, shape.PastSessions, shape.PastBytes, 1.5) {
		agent, project := transcript.Claude, roles[w.dice.IntN(len(roles))].project
		if i%4 == 1 {
			agent = transcript.Codex
		}
		age := w.dice.Between(3*time.Hour, month)
		if i < justEnded {
			age = time.Duration(i+2) * time.Minute
		} else if w.dice.IntN(2) == 0 {
			project = fmt.Sprint("experiment-", w.dice.IntN(retiredProjects))
		}
		var t *transcript.Transcript
		var err error
		if isFork := i%20 == 17 || i%20 == 18; isFork {
			t, err = forkOf(latest[agent], size)
		} else {
			t, err = w.compose(transcript.Options{Agent: agent, Store: storeOf(agent), Title: w.dice.Task(), Daemon: true}, project, size, age)
		}
		if err != nil {
			return err
		}
		if i%10 == 0 && agent == transcript.Claude {
			if err := addSubagents(t, 2, size); err != nil {
				return err
			}
		}
		t.Finish()
		if err := publish(t); err != nil {
			return err
		}
		latest[agent], w.past = t, append(w.past, t)
	}
	return nil
}

func forkOf(parent *transcript.Transcript, size int) (*transcript.Transcript, error) {
	fork, err := parent.Fork(parent.Now.Add(time.Minute))
	if err != nil {
		return nil, err
	}
	fork.Fill(size, fork.Started.Add(30*time.Minute))
	return fork, nil
}

// compose invents a session of about size bytes whose last record has the given age. Its turn is still open.
func (w *Workload) compose(options transcript.Options, project string, size int, age time.Duration) (*transcript.Transcript, error) {
	const bytesPerSecond = 1000
	var err error
	if options.Cwd, err = makeProject(project); err != nil {
		return nil, err
	}
	end := time.Now().Add(-age)
	options.Started = end.Add(-time.Minute - time.Duration(size/bytesPerSecond)*time.Second)
	t := transcript.New(w.dice.Split(), options)
	t.Fill(size, end)
	return t, nil
}

func addSubagents(t *transcript.Transcript, count, parentSize int) error {
	const largest = 400_000
	for range count {
		if err := t.AddSubagent(min(parentSize/8, largest)); err != nil {
			return err
		}
	}
	return nil
}

// publish puts a composed session on disk.
func publish(t *transcript.Transcript) error {
	if err := t.Backdate(); err != nil {
		return err
	}
	if t.Agent == transcript.Codex {
		return indexThread(t)
	}
	return nil
}
