//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/flocktop/flocktop/bench/screen"
	"github.com/flocktop/flocktop/internal/config"
	"github.com/flocktop/flocktop/internal/fleet/bus/bustest"
	"github.com/flocktop/flocktop/internal/sandbox"
	"github.com/flocktop/flocktop/internal/store"
	"github.com/flocktop/flocktop/internal/wire"
)

const (
	natsServer = "nats-server"
	// changesPerTrial gives a 99th percentile enough to stand on.
	changesPerTrial = 12
	changePause     = 100 * time.Millisecond
)

// fleet has simulated hosts publish through a real server, and times their changes on the live board.
func (b *bench) fleet() (_ []result, err error) {
	dir, err := os.MkdirTemp("", "fleet")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	server, err := bustest.Start(dir, "jetstream {}")
	if err != nil {
		return nil, err
	}
	defer server.Kill()
	hosts, err := startHosts(b.hosts, "nats://"+server.Address, dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, hosts.stop()) }()

	cable, err := bustest.NewCable(server.Address) // which counts what the board receives
	if err != nil {
		return nil, err
	}
	defer cable.Close()
	settings := config.Path(store.Locate(sandbox.Home, os.Getenv).Config)
	if err := os.MkdirAll(filepath.Dir(settings), 0o700); err != nil {
		return nil, err
	}
	if err := os.WriteFile(settings, fmt.Appendf(nil, "[fleet]\nnats = 'nats://%s'\n", cable.Addr()), 0o600); err != nil {
		return nil, err
	}
	defer os.Remove(settings)

	time.Sleep(startUp)
	listed, listErr := b.listFleet(hosts, cable)
	watched, err := b.watchFleet(hosts, server, cable)
	if err := errors.Join(listErr, err); err != nil {
		return nil, err
	}
	return append(watched, listed), nil
}

func (b *bench) listFleet(hosts *simulatedFleet, cable *bustest.Cable) (result, error) {
	began := time.Now()
	printed, err := sandbox.Exec(context.Background(), "flocktop", "list", "--json").Output()
	took := time.Since(began)
	var list wire.Board
	if err == nil {
		err = json.Unmarshal(printed, &list)
	}
	if want := (b.hosts + 1) * len(hosts.pattern); err == nil && (len(list.Sessions) != want || len(list.Problems) > 0) {
		err = fmt.Errorf("list has %d sessions, want %d; its problems: %v", len(list.Sessions), want, list.Problems)
	}
	return result{
		name:   "`list --json` of them all",
		figure: fmt.Sprintf("elapsed; %.1f MB received", float64(cable.Down.Load())/1e6),
		value:  ratio(took, time.Millisecond),
		target: target{limit: 3000, format: "%.0f ms"},
	}, err
}

func (b *bench) watchFleet(hosts *simulatedFleet, server *bustest.Server, cable *bustest.Cable) ([]result, error) {
	if _, _, err := b.runOnce("flocktop", "usage", "--json", "--host", "local"); err != nil { // the ledger's first run is measured by itself
		return nil, err
	}
	board, err := screen.Start(program("flocktop"), columns, rows)
	if err != nil {
		return nil, err
	}
	defer board.Kill()
	waiting := (b.hosts + 1) * b.load.Truth().Waiting()
	if _, err := awaitProbe(board, false, waiting); err != nil {
		return nil, err
	}
	time.Sleep(startUp)

	began, received := time.Now(), cable.Down.Load()
	boardCPU, serverCPU := cpuSince(board.PID()), cpuSince(server.PID())
	delays, err := b.timeChanges(hosts, board, waiting)
	if err != nil {
		return nil, err
	}
	took, received := time.Since(began), cable.Down.Load()-received
	boardSpent, boardErr := boardCPU()
	serverSpent, serverErr := serverCPU()
	boardMemory, boardMemoryErr := peakRSS(board.PID())
	serverMemory, serverMemoryErr := peakRSS(server.PID())
	return []result{{
		name:   fmt.Sprintf("A change on one of %d hosts, until the screen shows it, 99th percentile", b.hosts),
		figure: fmt.Sprintf("median %s of %d; worst %s", milliseconds(delays.median()), len(delays), milliseconds(delays.worst())),
		value:  ratio(delays.percentile(99), time.Millisecond),
		target: target{limit: 250, format: "%.0f ms"},
	}, {
		name: "The same, memory of the board",
		figure: fmt.Sprintf("peak RSS; %.0f%% of a core, %.0f kB/s; the server %.0f MB, %.0f%%",
			100*ratio(boardSpent, took), float64(received)/1e3/took.Seconds(), float64(serverMemory)/1e6, 100*ratio(serverSpent, took)),
		value:  float64(boardMemory) / 1e6,
		target: target{limit: 100, exclusive: true, format: "%.1f MB"},
	}}, errors.Join(boardErr, serverErr, boardMemoryErr, serverMemoryErr)
}

// timeChanges has a session on a random host begin to wait, and then go on.
func (b *bench) timeChanges(hosts *simulatedFleet, board *screen.Screen, othersWaiting int) (delays samples, err error) {
	var h *simulatedHost
	for i := range b.trials * changesPerTrial {
		waits := i%2 == 0
		if waits {
			h = hosts.all[rand.N(len(hosts.all))]
		}
		time.Sleep(rand.N(changePause))
		changed := time.Now()
		h.probe(waits)
		shown, err := awaitProbe(board, waits, othersWaiting)
		if err != nil {
			return nil, err
		}
		delays = append(delays, shown.Sub(changed))
	}
	return delays, nil
}

// awaitProbe looks at both the row and the header. Unless it waits, the row is too far down to see.
func awaitProbe(board *screen.Screen, waits bool, waiting int) (time.Time, error) {
	if waits {
		waiting++
	}
	return board.Await(fmt.Sprint(waiting, " waiting"), patience, func(text string) bool {
		return rowShows(text, probeTitle, "permission") == waits && countsWaiting(text, waiting)
	})
}

// cpuSince returns what tells how long a process has run since now.
func cpuSince(pid int) func() (time.Duration, error) {
	before, beforeErr := cpuClock(pid)
	return func() (time.Duration, error) {
		now, err := cpuClock(pid)
		return now - before, errors.Join(beforeErr, err)
	}
}
