//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/flocktop/flocktop/bench/screen"
)

const (
	churnEvery = 2 * time.Second
	// tidyEvery is how many sessions start between two rounds of checking the answers and ending the leftovers.
	tidyEvery = 10
	// shortestSoak gives each quarter a few readings.
	shortestSoak = 2 * time.Minute
)

// soakRun keeps the board and `serve` running while sessions start and die. What they hold in
// the last quarter of the time must be what they held in the second; the first is for settling.
func (b *bench) soakRun() (_ []result, err error) {
	var boardCount, serverCount goroutineCount
	board, err := screen.Start(boardCount.of(program("flocktop")), columns, rows)
	if err != nil {
		return nil, err
	}
	defer board.Kill()
	server := serverCount.of(program("flocktop", "serve", "--listen", "127.0.0.1:0"))
	site, err := startServer(server)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, server.Process.Signal(os.Interrupt), server.Wait()) }()

	gauges := append(gaugesOf("The board", board.PID(), &boardCount), gaugesOf("`serve`", server.Process.Pid, &serverCount)...)
	gauges = append(gauges, fileGauges()...)
	churn, pace := b.load.Churn(sendHook), time.NewTicker(churnEvery)
	defer pace.Stop()
	for end := time.Now().Add(b.soak); time.Now().Before(end); <-pace.C {
		// A page is open through each step, and then goes away.
		events, err := site.get(context.Background(), "/api/events")
		if err != nil {
			return nil, err
		}
		if err := errors.Join(churn.Step(), events.Close()); err != nil {
			return nil, err
		}
		if churn.Started%tidyEvery == 0 {
			_, _, err := b.runOnce("flocktop", "kill", "--all", "--yes")
			if err := errors.Join(err, b.awaitBoard(board), site.agreesWith(context.Background(), b.load.Truth())); err != nil {
				return nil, fmt.Errorf("after %d sessions: %w", churn.Started, err)
			}
		}
		for _, g := range gauges {
			if err := g.take(); err != nil {
				return nil, fmt.Errorf("%s: %w", g.name, err)
			}
		}
	}

	progress("%d sessions came and went", churn.Started)
	var results []result
	for _, g := range gauges {
		results = append(results, g.growth())
	}
	return results, nil
}

func sendHook(provider, payload string) error {
	hook := program("flocktop", "hook", provider)
	hook.Stdin = strings.NewReader(payload)
	return hook.Run()
}
