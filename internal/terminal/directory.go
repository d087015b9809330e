package terminal

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/later"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/text"
)

// retryAfter spaces out questions to a server that has failed.
const retryAfter = 3 * time.Second

// Directory remembers the panes of the servers that agents run in. A server
// that hangs delays no other, and its panes stay as they were last known.
// It belongs to one goroutine.
type Directory struct {
	hosts   []Host
	wake    func()
	hints   map[proc.ID][]*server
	servers map[serverKey]*server
	screens map[board.Terminal]*screen
	viewers map[*proc.Process]bool // the clients whose own panes were asked for since Track

	followFrom time.Time // zero for never
	series     sync.WaitGroup
	nextLook   time.Time
}

type serverKey struct{ kind, address string }

type server struct {
	serverKey
	host  Host
	panes later.Answer[[]Pane]
	stale bool // it has a process that is newer than its listing

	cannotRepeat atomic.Bool
}

type screen struct {
	text later.Answer[string]
	used bool
}

// NewDirectory returns an empty directory. It calls wake when a slow answer arrives.
func NewDirectory(hosts []Host, wake func()) *Directory {
	return &Directory{
		hosts: hosts, wake: wake, hints: map[proc.ID][]*server{},
		servers: map[serverKey]*server{}, screens: map[board.Terminal]*screen{}, viewers: map[*proc.Process]bool{},
	}
}

// Track sets the processes whose panes matter, and starts to list all their
// servers at once, unless the listing is younger than maxAge.
func (d *Directory) Track(ctx context.Context, now time.Time, processes []*proc.Process, maxAge time.Duration) {
	processes = slices.AppendSeq(slices.Clip(processes), maps.Keys(d.viewers))
	clear(d.viewers)
	known := d.hints
	d.hints = make(map[proc.ID][]*server, len(processes))
	needed := map[*server]bool{}
	for _, p := range processes {
		if servers, ok := known[p.ID]; ok {
			d.hints[p.ID] = servers
		}
		for _, s := range d.serversOf(p) {
			needed[s] = true
		}
	}
	maps.DeleteFunc(d.servers, func(_ serverKey, s *server) bool { return !needed[s] })
	for s := range needed {
		d.refresh(ctx, now, s, maxAge)
	}
	maps.DeleteFunc(d.screens, func(_ board.Terminal, s *screen) bool {
		used := s.used
		s.used = false
		return !used
	})
}

func (d *Directory) serversOf(p *proc.Process) []*server {
	servers, known := d.hints[p.ID]
	if known || p.TTY == "" {
		return servers
	}
	for _, host := range likelyHosts(d.hosts, p) {
		for _, address := range host.Servers(p) {
			key := serverKey{host.Kind(), address}
			if d.servers[key] == nil {
				d.servers[key] = &server{serverKey: key, host: host}
			}
			d.servers[key].stale = true
			servers = append(servers, d.servers[key])
		}
		if len(servers) > 0 {
			break
		}
	}
	d.hints[p.ID] = servers
	return servers
}

// likelyHosts spares the usual process, whose tty tmux made, the questions of all the other terminals.
func likelyHosts(hosts []Host, p *proc.Process) []Host {
	if last := len(hosts) - 1; last > 0 && madeBy(p, hosts[last].Kind()) {
		return hosts[last:]
	}
	return hosts
}

func (d *Directory) refresh(ctx context.Context, now time.Time, s *server, maxAge time.Duration) {
	if followed := s.panes.Followed(now, maxAge); s.panes.Running() || !s.stale && (followed || !due(&s.panes, now, maxAge)) {
		return
	}
	s.stale = false
	s.panes.Ask(now, d.wake, func() ([]Pane, error) { return s.host.Panes(ctx, s.address) })
}

func due[T any](answer *later.Answer[T], now time.Time, maxAge time.Duration) bool {
	if answer.Err != nil {
		maxAge = retryAfter
	}
	return now.Sub(answer.Tried) >= maxAge && !now.Equal(answer.Tried)
}

// Pane returns the pane that has the process's tty, as it was at most maxAge
// ago if its server answers.
func (d *Directory) Pane(ctx context.Context, now time.Time, p *proc.Process, maxAge time.Duration) (Pane, bool) {
	for _, s := range d.serversOf(p) {
		d.refresh(ctx, now, s, maxAge)
		s.panes.Wait()
		if pane, ok := d.paneOf(now, s, p); ok {
			return pane, true
		}
	}
	return Pane{}, false
}

// FreshPane is Pane for a reader that will ask again when the listing is maxAge old.
func (d *Directory) FreshPane(ctx context.Context, now time.Time, p *proc.Process, maxAge time.Duration) (Pane, bool) {
	for _, s := range d.serversOf(p) {
		d.refresh(ctx, now, s, math.MaxInt64)
		s.panes.Wait()
		if _, ok := d.paneOf(now, s, p); ok {
			look[[]Pane]{
				Answer: &s.panes, server: s, news: panesDiffer,
				once:   func() ([]Pane, error) { return s.host.Panes(ctx, s.address) },
				repeat: func(host repeater, answer func([]Pane)) { host.repeatPanes(ctx, s.address, maxAge, answer) },
			}.keepUp(d, now, maxAge)
			return d.paneOf(now, s, p)
		}
	}
	return d.Pane(ctx, now, p, maxAge)
}

func (d *Directory) paneOf(now time.Time, s *server, p *proc.Process) (Pane, bool) {
	for i := range s.panes.Value {
		if s.panes.Value[i].TTY == p.TTY {
			pane := s.panes.Value[i]
			pane.At, pane.Followable = s.panes.At, d.repeaterOf(s, now) != nil
			return pane, true
		}
	}
	return Pane{}, false
}

// OnShow reports whether a pane is visible, and so is each tmux pane around it,
// by listings no older than since.
func (d *Directory) OnShow(ctx context.Context, now time.Time, pane Pane, procs *proc.Table, since time.Time) bool {
	var shown func(pane Pane, depth int) bool
	shown = func(pane Pane, depth int) bool {
		if !pane.Visible || pane.At.Before(since) || depth > maxDepth {
			return false
		}
		return len(pane.Viewers) == 0 || slices.ContainsFunc(pane.Viewers, func(pid int) bool {
			client := procs.Get(pid)
			if client == nil || !madeBy(client, "tmux") {
				return true
			}
			d.viewers[client] = true
			outer, ok := d.Pane(ctx, now, client, now.Sub(since))
			return !ok || shown(outer, depth+1)
		})
	}
	return shown(pane, 0)
}

// Screen returns the text in a pane and when it was read: at most maxAge ago if
// its server answers, and the zero time if it never has.
func (d *Directory) Screen(ctx context.Context, now time.Time, pane board.Terminal, maxAge time.Duration) (string, time.Time) {
	server := d.servers[serverKey{pane.Kind, pane.Address}]
	if server == nil {
		return "", time.Time{}
	}
	s := d.screens[pane]
	if s == nil {
		s = new(screen)
		d.screens[pane] = s
	}
	s.used = true
	if server.panes.Err == nil {
		look[string]{
			Answer: &s.text, server: server, news: func(before, after string) bool { return before != after },
			once:   func() (string, error) { return server.host.Read(ctx, pane) },
			repeat: func(host repeater, answer func(string)) { host.repeatRead(ctx, pane, maxAge, answer) },
		}.keepUp(d, now, maxAge)
	}
	s.text.Wait()
	return s.text.Value, s.text.At
}

// Report says which servers were asked, and which of them failed.
func (d *Directory) Report() (places []board.Place, problems []board.Problem) {
	for _, s := range slices.SortedFunc(maps.Values(d.servers), compareServers) {
		place := board.Place{Source: s.kind, Path: s.address, Found: len(s.panes.Value) > 0, Detail: text.Count(len(s.panes.Value), "pane")}
		if err := s.panes.Err; err != nil {
			place.Detail = "no answer"
			problems = append(problems, board.Problem{Source: s.kind, Message: err.Error()})
		}
		places = append(places, place)
	}
	return places, problems
}

func compareServers(a, b *server) int {
	return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.address, b.address))
}
