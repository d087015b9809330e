//go:build linux

package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/flocktop/flocktop/bench/screen"
	"github.com/flocktop/flocktop/internal/notify"
	"github.com/flocktop/flocktop/internal/sandbox"
)

const (
	columns, rows = 200, 50

	// startUp is how long after its launch a program is taken to be still starting. flocktop settles within 7 s.
	startUp = 8 * time.Second
	// shortestDuration leaves htop, which refreshes every 1.5 s, something to be measured by.
	shortestDuration = 3 * time.Second
	// patience is how long a screen may take to show something before that counts as never.
	patience = 10 * time.Second
)

// cost is what flocktop and htop spent side by side.
type cost struct{ ours, htop time.Duration }

func (b *bench) liveBoard() ([]result, error) {
	row, peak, err := b.againstHtop("The live board while four agents write, CPU", 0.5, b.boardWhileWriting)
	return []result{row, {name: "The live board, memory", figure: "peak RSS", value: float64(peak) / 1e6, target: target{limit: 30, format: "%.1f MB"}}}, err
}

func (b *bench) idleWatch() ([]result, error) {
	row, _, err := b.againstHtop("`watch` with nothing happening, CPU", 0.2, b.watchAtRest)
	return []result{row}, err
}

// lasting starts flocktop. When its time is up, check says whether it did its work.
type lasting func() (running *screen.Screen, check func() error, err error)

// againstHtop runs both at once, so that whatever else the machine does meets both.
func (b *bench) againstHtop(name string, limit float64, start lasting) (row result, peak int, err error) {
	if err := b.checkList(); err != nil { // it also brings the cache up to date
		return row, 0, err
	}
	if _, _, err := b.runOnce("flocktop", "usage", "--json"); err != nil { // the ledger's first run is measured by itself
		return row, 0, err
	}
	started := time.Now().Add(startUp)
	htop, err := screen.Start(program("htop"), columns, rows)
	if err != nil {
		return row, 0, err
	}
	defer htop.Kill()
	ours, check, err := start()
	if err != nil {
		return row, 0, err
	}
	defer ours.Kill()

	time.Sleep(time.Until(started))
	before, beforeErr := b.spentSoFar(ours, htop)
	time.Sleep(b.duration)

	// A program that has died or drawn nothing costs little, and proves nothing.
	_, htopErr := htop.Await("its table", patience, func(text string) bool { return strings.Contains(text, "CPU%") })
	_, htopGone := peakRSS(htop.PID())
	checkErr := check()
	peak, err = peakRSS(ours.PID())
	if err := errors.Join(err, beforeErr, checkErr, htopErr, htopGone); err != nil {
		return row, 0, err
	}
	after, err := b.spentInAll(ours, htop)
	spent := cost{after.ours - before.ours, after.htop - before.htop}
	return result{
		name: name, cost: spent.ours, value: ratio(spent.ours, spent.htop), target: target{limit: limit, format: "%.2f×"},
		figure: fmt.Sprintf("%.2f%% of a core; htop %.2f%%", 100*ratio(spent.ours, b.duration), 100*ratio(spent.htop, b.duration)),
	}, peak, err
}

// spentSoFar can fall short of flocktop's cost by 20 ms, which then counts against it. See cpuOfReaped.
func (b *bench) spentSoFar(ours, htop *screen.Screen) (cost, error) {
	reaped, reapedErr := cpuOfReaped(ours.PID())
	own, ownErr := cpuClock(ours.PID())
	tmux, tmuxErr := cpuClock(b.load.TmuxPID)
	peer, peerErr := cpuClock(htop.PID())
	return cost{reaped + own + tmux + cpuOfDescendants(ours.PID()), peer}, errors.Join(reapedErr, ownErr, tmuxErr, peerErr)
}

// spentInAll ends both, as only then is the time of their children exact.
func (b *bench) spentInAll(ours, htop *screen.Screen) (cost, error) {
	c := cost{htop: cpuSpent(htop.Kill()), ours: cpuOfDescendants(ours.PID())}
	c.ours += cpuSpent(ours.Kill())
	tmux, err := cpuClock(b.load.TmuxPID)
	c.ours += tmux
	return c, err
}

func (b *bench) boardWhileWriting() (*screen.Screen, func() error, error) {
	board, err := b.startBoard()
	if err != nil {
		return nil, nil, err
	}
	stopWriting := b.load.StartWriting()
	return board, func() error { return errors.Join(stopWriting(), b.awaitBoard(board)) }, nil
}

// watchAtRest checks that the watcher holds the alerts' lock, as it prints nothing.
func (b *bench) watchAtRest() (*screen.Screen, func() error, error) {
	watch, err := screen.Start(program("flocktop", "watch"), columns, rows)
	return watch, func() error {
		if holder, _ := notify.WhoHolds(filepath.Join(sandbox.Home, ".local", "state", "flocktop")); holder.PID != watch.PID() {
			return errors.New("watch is not the one that sends the alerts")
		}
		return nil
	}, err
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
