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
type cost struct {
	ours, htop time.Duration
	peakRSS    int // ours
}

func (b *bench) liveBoard() ([]result, error) {
	row, peak, err := b.againstHtop("The live board while four agents write, CPU", 0.5, b.boardWhileWriting)
	return []result{row, {name: "The live board, memory", figure: "peak RSS", value: float64(peak) / 1e6, target: target{limit: 30, format: "%.1f MB"}}}, err
}

func (b *bench) idleWatch() ([]result, error) {
	row, _, err := b.againstHtop("`watch` with nothing happening, CPU", 0.2, b.watchAtRest)
	return []result{row}, err
}

// lasting runs flocktop until a time, and returns it still running.
type lasting func(end time.Time) (*screen.Screen, error)

// againstHtop takes the cost of a start-up from that of a long run. A clock read part way would be simpler,
// but until a process ends, the time of the children that it has waited for is known only to 10 ms.
func (b *bench) againstHtop(name string, limit float64, run lasting) (row result, peakRSS int, err error) {
	start, err := b.runBesideHtop(startUp, run)
	if err != nil {
		return row, 0, err
	}
	whole, err := b.runBesideHtop(startUp+b.duration, run)
	if err != nil {
		return row, 0, err
	}
	ours, htop := whole.ours-start.ours, whole.htop-start.htop
	if ours <= 0 || htop <= 0 {
		return row, 0, fmt.Errorf("%v is too short to tell running from starting: raise -duration", b.duration)
	}
	return result{
		name: name, cost: ours, value: ratio(ours, htop), target: target{limit: limit, format: "%.2f×"},
		figure: fmt.Sprintf("%.2f%% of a core; htop %.2f%%", 100*ratio(ours, b.duration), 100*ratio(htop, b.duration)),
	}, whole.peakRSS, nil
}

// runBesideHtop runs both at once, so that whatever else the machine does meets both.
func (b *bench) runBesideHtop(duration time.Duration, run lasting) (c cost, err error) {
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
	ours, err := run(end)
	if ours != nil {
		defer ours.Kill()
	}
	if err != nil {
		return c, err
	}

	// A program that has died or drawn nothing costs little, and proves nothing.
	_, htopErr := htop.Await("its table", patience, func(text string) bool { return strings.Contains(text, "CPU%") })
	_, htopGone := peakRSS(htop.PID())
	c.peakRSS, err = peakRSS(ours.PID())
	if err := errors.Join(err, htopErr, htopGone); err != nil {
		return c, err
	}
	c.htop = cpuSpent(htop.Kill())
	c.ours = cpuOfDescendants(ours.PID())
	c.ours += cpuSpent(ours.Kill())
	tmuxAfter, err := cpuClock(b.load.TmuxPID)
	c.ours += tmuxAfter - tmuxBefore
	return c, err
}

func (b *bench) boardWhileWriting(end time.Time) (*screen.Screen, error) {
	board, err := b.startBoard()
	if err != nil {
		return nil, err
	}
	stopWriting := b.load.StartWriting()
	time.Sleep(time.Until(end))
	return board, errors.Join(stopWriting(), b.awaitBoard(board))
}

// watchAtRest checks that the watcher holds the alerts' lock, as it prints nothing.
func (b *bench) watchAtRest(end time.Time) (*screen.Screen, error) {
	watch, err := screen.Start(program("flocktop", "watch"), columns, rows)
	if err != nil {
		return nil, err
	}
	time.Sleep(time.Until(end))
	if holder, _ := notify.WhoHolds(filepath.Join(sandbox.Home, ".local", "state", "flocktop")); holder.PID != watch.PID() {
		return watch, errors.New("watch is not the one that sends the alerts")
	}
	return watch, nil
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
