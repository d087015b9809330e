//go:build linux

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/flocktop/flocktop/bench/workload"
)

const openPages = 100

// pages has many pages follow `serve`, and times a wait until the last of them has it.
func (b *bench) pages() (_ []result, err error) {
	probe, err := b.load.FileProbe()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, probe.Close()) }()
	server := program("flocktop", "serve", "--listen", "127.0.0.1:0")
	server.Stderr = os.Stderr
	audience, err := startServer(server)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, server.Process.Signal(os.Interrupt), server.Wait()) }()
	ctx, closePages := context.WithCancel(context.Background())
	defer closePages()
	audience.probe, audience.othersWaiting, audience.pages = probe, b.load.Truth().Waiting(), make([]*page, openPages)
	if err := audience.gather(ctx); err != nil {
		return nil, err
	}

	began, received := time.Now(), audience.pages[0].received.Load()
	cpuBefore, beforeErr := cpuClock(server.Process.Pid)
	delays, err := b.timePages(&audience)
	cpuAfter, afterErr := cpuClock(server.Process.Pid)
	took, received := time.Since(began), audience.pages[0].received.Load()-received
	if err := errors.Join(err, beforeErr, afterErr); err != nil {
		return nil, err
	}
	agreement := audience.agreesWith(ctx, b.load.Truth())
	memory, err := peakRSS(server.Process.Pid)
	return []result{{
		name:   fmt.Sprintf("A wait, until the last of %d pages has it, at worst", openPages),
		figure: fmt.Sprintf("median %s of %d", milliseconds(delays.median()), len(delays)),
		value:  ratio(delays.worst(), time.Millisecond),
		target: target{limit: 200, format: "%.0f ms"},
	}, {
		name:   "The same, memory of `serve`",
		figure: fmt.Sprintf("peak RSS; %.0f%% of a core, %.0f kB/s to each page", 100*ratio(cpuAfter-cpuBefore, took), float64(received)/1e3/took.Seconds()),
		value:  float64(memory) / 1e6,
		target: target{limit: 100, format: "%.1f MB"},
	}}, errors.Join(err, agreement)
}

func (b *bench) timePages(a *audience) (delays samples, err error) {
	stopWriting := b.load.StartWriting(a.probe.Title())
	defer func() { err = errors.Join(err, stopWriting()) }()
	t := trial{probe: a.probe, othersWaiting: a.othersWaiting, await: a.await}
	for range b.trials {
		delay, err := t.run(rand.N(pollPause))
		if err != nil {
			return nil, err
		}
		delays = append(delays, delay)
	}
	return delays, nil
}

// audience is the pages of one server.
type audience struct {
	root, token   string
	probe         *workload.Probe
	othersWaiting int
	pages         []*page
}

// startServer starts `serve`, and returns an audience with no pages yet.
func startServer(server *exec.Cmd) (a audience, err error) {
	printed, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return a, err
	}
	address, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		return a, errors.Join(fmt.Errorf("read the address that serve prints: %w", err), server.Wait())
	}
	a.root, a.token, _ = strings.Cut(strings.TrimSpace(address), "/?token=")
	return a, nil
}

func (a *audience) get(ctx context.Context, route string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, a.root+route, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+a.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, errors.Join(fmt.Errorf("GET %s: %s", route, response.Status), response.Body.Close())
	}
	return response.Body, nil
}

func (a *audience) gather(ctx context.Context) error {
	for i := range a.pages {
		events, err := a.get(ctx, "/api/events")
		if err != nil {
			return err
		}
		a.pages[i] = follow(events, a.probe.ID())
	}
	time.Sleep(startUp)
	return nil
}

// await returns when the last page came to have both the probe's state and the count.
func (a *audience) await(waits bool, waiting int) (last time.Time, err error) {
	deadline := time.After(patience)
	for i, p := range a.pages {
		at, err := p.await(view{waits, waiting}, deadline)
		if err != nil {
			return last, fmt.Errorf("page %d: %w", i+1, err)
		}
		if at.After(last) {
			last = at
		}
	}
	return last, nil
}

// agreesWith waits for the server to have read the last records, which a busy agent's may take a second.
func (a *audience) agreesWith(ctx context.Context, truth workload.Truth) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(eventPause) {
		body, err := a.get(ctx, "/api/board")
		if err != nil {
			return err
		}
		list, err := io.ReadAll(body)
		if err = errors.Join(err, body.Close(), truth.Check(list)); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}
