//go:build linux

package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/flocktop/flocktop/bench/screen"
	"github.com/flocktop/flocktop/bench/workload"
)

// The longest pause between a tool call and its wait. It is random, so that the wait meets every phase of the
// board's timers: the pace of its refreshes, or where it has to poll, a poll of up to a second.
const (
	eventPause = 400 * time.Millisecond
	pollPause  = time.Second
)

func (b *bench) fileLatency() ([]result, error) {
	return b.latency("A wait in a file, until the screen shows it", 100, eventPause, b.load.FileProbe)
}

func (b *bench) socketLatency() ([]result, error) {
	return b.latency("A wait on a socket", 100, eventPause, b.load.SocketProbe)
}

func (b *bench) titleLatency() ([]result, error) {
	return b.latency("A wait in a pane title", 1000, pollPause, b.load.TitleProbe)
}

func (b *bench) latency(name string, limitMS float64, pause time.Duration, newProbe func() (*workload.Probe, error)) ([]result, error) {
	probe, err := newProbe()
	if err != nil {
		return nil, err
	}
	delays, err := b.timeWaits(probe, pause)
	if err := errors.Join(err, probe.Close()); err != nil {
		return nil, err
	}
	return []result{{
		name:   name + ", at worst",
		figure: fmt.Sprintf("median %s of %d", milliseconds(delays.median()), len(delays)),
		value:  ratio(delays.worst(), time.Millisecond),
		target: target{limit: limitMS, format: "%.0f ms"},
	}}, nil
}

func (b *bench) timeWaits(probe *workload.Probe, pause time.Duration) (delays samples, err error) {
	if err := b.checkList(); err != nil {
		return nil, err
	}
	board, err := b.startBoard()
	if err != nil {
		return nil, err
	}
	defer board.Kill()
	t := trial{probe: probe, othersWaiting: b.load.Truth().Waiting(), await: awaitOn(board, probe.Title())}
	stopWriting := b.load.StartWriting(probe.Title())
	defer func() { err = errors.Join(err, stopWriting()) }()
	for range b.trials {
		delay, err := t.run(rand.N(pause))
		if err != nil {
			return nil, err
		}
		delays = append(delays, delay)
	}
	return delays, nil
}

// trial makes one session wait, and watches a front end.
type trial struct {
	probe         *workload.Probe
	othersWaiting int
	// await returns when the front end came to show whether the probe waits, and how many do.
	await func(probeWaits bool, waiting int) (time.Time, error)
}

func (t trial) run(pause time.Duration) (time.Duration, error) {
	if _, err := t.await(false, t.othersWaiting); err != nil {
		return 0, err
	}
	if err := t.probe.Call(); err != nil {
		return 0, err
	}
	time.Sleep(pause)
	// An open call alone must not pass for a wait.
	if _, err := t.await(false, t.othersWaiting); err != nil {
		return 0, errors.Join(err, t.probe.Approve())
	}
	asked := time.Now()
	if err := t.probe.Ask(); err != nil {
		return 0, err
	}
	shown, err := t.await(true, t.othersWaiting+1)
	return shown.Sub(asked), errors.Join(err, t.probe.Approve())
}

// awaitOn looks at both the probe's row and the header.
func awaitOn(board *screen.Screen, title string) func(bool, int) (time.Time, error) {
	return func(probeWaits bool, waiting int) (time.Time, error) {
		word := "working"
		if probeWaits {
			word = "permission"
		}
		return board.Await(fmt.Sprintf("%q as %s, with %d waiting", title, word, waiting), patience, func(text string) bool {
			return rowShows(text, title, word) && countsWaiting(text, waiting)
		})
	}
}
