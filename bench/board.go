//go:build linux

package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/flocktop/flocktop/bench/screen"
)

const (
	columns, rows = 200, 50

	// startUp is how long after its launch a program is taken to be still starting.
	startUp = 3 * time.Second
	// shortestDuration leaves htop, which refreshes every 1.5 s, something to be measured by.
	shortestDuration = 3 * time.Second
	// patience is how long a screen may take to show something before that counts as never.
	patience = 10 * time.Second
)

// cost is what the live board and htop spent side by side.
type cost struct {
	board, htop time.Duration
	peakRSS     int // the board's
}

// liveBoard takes the cost of a start-up from that of a long run. A clock read part way would be simpler,
// but until a process ends, the time of the children that it has waited for is known only to 10 ms.
func (b *bench) liveBoard() ([]result, error) {
	start, err := b.runBesideHtop(startUp)
	if err != nil {
		return nil, err
	}
	whole, err := b.runBesideHtop(startUp + b.duration)
	if err != nil {
		return nil, err
	}
	board, htop := whole.board-start.board, whole.htop-start.htop
	if board <= 0 || htop <= 0 {
		return nil, fmt.Errorf("%v is too short to tell running from starting: raise -duration", b.duration)
	}
	return []result{{
		name:   "The live board while four agents write, CPU",
		figure: fmt.Sprintf("%.2f%% of a core; htop %.2f%%", 100*ratio(board, b.duration), 100*ratio(htop, b.duration)),
		value:  ratio(board, htop),
		target: target{limit: 1, exclusive: true, format: "%.2f×"},
	}, {
		name:   "The same, memory",
		figure: "peak RSS",
		value:  float64(whole.peakRSS) / 1e6,
		target: target{limit: 30, format: "%.1f MB"},
	}}, nil
}

// runBesideHtop runs both at once, so that whatever else the machine does meets both.
func (b *bench) runBesideHtop(duration time.Duration) (c cost, err error) {
	if err := b.checkList(); err != nil { // it also brings the cache up to date
		return c, err
	}
	if _, _, err := b.runOnce("flocktop", "usage", "--json"); err != nil { // the ledger's first run is measured by itself
		return c, err
	}
	tmuxBefore, err := cpuClock(b.load.TmuxPID)
	if err != nil {
		return c, err
	}
	end := time.Now().Add(duration)
	htop, err := screen.Start(program("htop"), columns, rows)
	if err != nil {
		return c, err
	}
	defer htop.Kill()
	board, err := b.startBoard()
	if err != nil {
		return c, err
	}
	defer board.Kill()

	stopWriting := b.load.StartWriting()
	time.Sleep(time.Until(end))
	if err := stopWriting(); err != nil {
		return c, err
	}

	// A program that has died or drawn nothing costs little, and proves nothing.
	_, htopErr := htop.Await("its table", patience, func(text string) bool { return strings.Contains(text, "CPU%") })
	_, htopGone := peakRSS(htop.PID())
	c.peakRSS, err = peakRSS(board.PID())
	if err := errors.Join(err, htopErr, htopGone, b.awaitBoard(board)); err != nil {
		return c, err
	}
	c.htop = cpuSpent(htop.Kill())
	c.board = cpuOfDescendants(board.PID())
	c.board += cpuSpent(board.Kill())
	tmuxAfter, err := cpuClock(b.load.TmuxPID)
	c.board += tmuxAfter - tmuxBefore
	return c, err
}

// startBoard returns once the live board shows the workload.
func (b *bench) startBoard() (*screen.Screen, error) {
	board, err := screen.Start(program("flocktop"), columns, rows)
	if err != nil {
		return nil, err
	}
	if err := b.awaitBoard(board); err != nil {
		board.Kill()
		return nil, err
	}
	return board, nil
}

func (b *bench) awaitBoard(board *screen.Screen) error {
	waiting := b.load.Truth().Waiting()
	_, err := board.Await(fmt.Sprint(waiting, " waiting"), patience, func(text string) bool { return countsWaiting(text, waiting) })
	return err
}
