//go:build linux

package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/flocktop/flocktop/internal/agent/all"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/config"
	"github.com/flocktop/flocktop/internal/fleet"
	"github.com/flocktop/flocktop/internal/fleet/bus"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/sandbox"
	"github.com/flocktop/flocktop/internal/store"
	"github.com/flocktop/flocktop/internal/terminal"
)

const (
	probeTitle = "Fleet probe"
	// lookEvery is the pace of a real watch's figures.
	lookEvery = 2 * time.Second
	// turnEvery is how often, on average, a turn begins or ends on one host.
	turnEvery = 10 * time.Second
)

// simulatedFleet is hosts that each have a copy of the workload's sessions, and a real publisher with a connection of its own.
type simulatedFleet struct {
	all     []*simulatedHost
	pattern []board.Session
	stop    func() error
}

type simulatedHost struct {
	publisher *bus.Publisher

	mu       sync.Mutex
	sessions []board.Session // the first is the probe
}

func startHosts(count int, url, dir string) (*simulatedFleet, error) {
	pattern, err := workloadSessions(dir)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	var running sync.WaitGroup
	f := &simulatedFleet{pattern: pattern, stop: func() error {
		err := context.Cause(ctx)
		cancel(nil)
		running.Wait()
		return err
	}}
	for i := range count {
		name := fmt.Sprintf("host-%03d", i)
		settings := config.Fleet{NATS: config.NewSecret(url), Bucket: "flocktop", Name: name, ShareText: true}
		h := &simulatedHost{sessions: slices.Clone(pattern), publisher: bus.Join(settings, "", time.Now).Publisher(bus.Host{
			StateDir: filepath.Join(dir, name), Do: answerSpending, Report: func(err error) { cancel(fmt.Errorf("%s: %w", name, err)) },
		})}
		h.probe(false)
		running.Go(func() { h.publisher.Run(ctx) })
		running.Go(func() {
			for pause := rand.N(lookEvery); fleet.Sleep(ctx, pause); pause = lookEvery {
				h.change(work)
			}
		})
		f.all = append(f.all, h)
	}
	return f, nil
}

// workloadSessions returns the rows as `watch` would publish them, a working one first.
func workloadSessions(dir string) ([]board.Session, error) {
	system, err := proc.Chosen().Open()
	if err != nil {
		return nil, err
	}
	m := monitor.New(monitor.Options{
		System: system, Agents: all.Agents(), Terminals: terminal.All(os.Getenv), Cache: store.NewCache(dir, ""), Marks: store.MarksIn(dir), StateDir: dir,
		UserHome: sandbox.Home, Getenv: os.Getenv, Now: time.Now,
	})
	defer m.Close()
	b, err := m.Snapshot(context.Background(), monitor.Query{})
	if err != nil {
		return nil, err
	}
	first := slices.IndexFunc(b.Sessions, func(s board.Session) bool { return s.State == board.Working })
	if first < 0 {
		return nil, fmt.Errorf("none of the workload's %d sessions works", len(b.Sessions))
	}
	b.Sessions[0], b.Sessions[first] = b.Sessions[first], b.Sessions[0]
	return b.Sessions, nil
}

func (h *simulatedHost) change(do func([]board.Session)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.sessions = slices.Clone(h.sessions)
	do(h.sessions)
	h.publisher.Offer(&board.Board{Sessions: h.sessions})
}

// probe dates its wait far back, which puts it at the top of the board.
func (h *simulatedHost) probe(waits bool) {
	h.change(func(sessions []board.Session) {
		s := &sessions[0]
		if s.Title, s.State, s.Reason, s.Since, s.Prompt = probeTitle, board.Working, board.Tool, time.Now(), nil; waits {
			s.State, s.Reason, s.Since = board.Waiting, board.Permission, s.Since.Add(-24*time.Hour)
			s.Prompt = &board.Prompt{ID: fmt.Sprint(rand.Int()), Text: "Bash: make", Answerable: true}
		}
	})
}

// work moves every figure and every working session's tokens, and now and then begins or ends a turn.
func work(sessions []board.Session) {
	var turning []*board.Session
	for i := range sessions {
		s := &sessions[i]
		if s.CPUPercent = new(rand.Float64() * 3); s.State == board.Working {
			used := *s.Usage
			used.Output += 100
			s.Usage, s.LastActive, s.CPUPercent = &used, time.Now(), new(rand.Float64()*100)
		}
		if i > 0 && s.State != board.Waiting {
			turning = append(turning, s)
		}
	}
	if s := turning[rand.N(len(turning))]; rand.N(turnEvery) < lookEvery {
		if s.Since = time.Now(); s.State == board.Working {
			s.State, s.Reason = board.Idle, board.Done
		} else {
			s.State, s.Reason = board.Working, board.Model
		}
	}
}

// answerSpending answers the one request that a board makes by itself.
func answerSpending(context.Context, fleet.Request) fleet.Reply {
	day := board.Usage{Input: 1e4, CacheWrite: 1e5, CacheRead: 1e7, Output: 1e5, CostUSD: new(12.5)}
	spending := &board.Spending{At: time.Now(), Today: day}
	for i := range board.SpendingDays {
		spending.Days = append(spending.Days, board.DaySpending{Start: spending.At.Truncate(24*time.Hour).AddDate(0, 0, i+1-board.SpendingDays), Usage: day})
	}
	return fleet.Reply{Protocol: fleet.Protocol, Spending: spending}
}
