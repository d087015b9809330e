//go:build linux

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
)

// page reads the stream of `serve` as a browser does, and draws nothing.
type page struct {
	received atomic.Int64 // bytes
	latest   atomic.Pointer[sighting]
}

// view is what a page knows of the probe and the count.
type view struct {
	probeWaits bool
	waiting    int
}

// sighting is a view, and when the page came to have it.
type sighting struct {
	view
	at       time.Time
	err      error
	outdated chan struct{}
}

type pushedSession struct {
	ID    string `json:"id"`
	State string `json:"state"`
}

// pushed is the part of a whole board or a change that is looked at.
type pushed struct {
	Sessions []pushedSession          `json:"sessions"`
	Changed  map[string]pushedSession `json:"changed"`
	Counts   *struct {
		Waiting int `json:"waiting"`
	} `json:"counts"`
}

func follow(events io.ReadCloser, probeID string) *page {
	p := &page{}
	p.latest.Store(&sighting{outdated: make(chan struct{})})
	go func() {
		defer events.Close()
		p.see(view{}, p.read(bufio.NewReader(events), probeID))
	}()
	return p
}

func (p *page) read(events *bufio.Reader, probeID string) error {
	for {
		line, err := events.ReadBytes('\n')
		if err != nil {
			return err
		}
		p.received.Add(int64(len(line)))
		// All pages share this machine's cores with the server, so they parse only what can hold a state.
		data, isData := bytes.CutPrefix(line, []byte("data: "))
		if !isData || !bytes.Contains(data, []byte(`"counts":`)) {
			continue
		}
		var event pushed
		if err := json.Unmarshal(data, &event); err != nil {
			return err
		}
		if next := event.applyTo(p.latest.Load().view, probeID); next != p.latest.Load().view {
			p.see(next, nil)
		}
	}
}

func (e *pushed) applyTo(v view, probeID string) view {
	state := e.Changed[probeID].State
	for _, s := range e.Sessions {
		if s.ID == probeID {
			state = s.State
		}
	}
	if state != "" {
		v.probeWaits = state == "waiting"
	}
	if e.Counts != nil {
		v.waiting = e.Counts.Waiting
	}
	return v
}

func (p *page) see(v view, err error) {
	close(p.latest.Swap(&sighting{v, time.Now(), err, make(chan struct{})}).outdated)
}

func (p *page) await(want view, deadline <-chan time.Time) (time.Time, error) {
	for {
		s := p.latest.Load()
		if s.err != nil || s.view == want {
			return s.at, s.err
		}
		select {
		case <-s.outdated:
		case <-deadline:
			return s.at, fmt.Errorf("after %v it has %+v, not %+v", patience, s.view, want)
		}
	}
}
