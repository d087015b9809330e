//go:build linux

package rig

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/flocktop/flocktop/e2e/browser"
	"github.com/flocktop/flocktop/internal/sandbox"
)

// Page is the web board in Chromium, on a phone's screen. It reaches its server through a tunnel that a story can spoil.
type Page struct {
	*browser.Tab
	Token string

	w            *World
	tunnel       *httptest.Server
	cut, lagging atomic.Bool
	tolerated    []string
}

// Serve starts `flocktop serve` and a browser. When the story ends, the page must have asked nothing of another
// origin, and have left no error on the console but those that were tolerated.
func (w *World) Serve(flags ...string) *Page {
	w.Helper()
	w.Need("chromium", "chromium")
	server := w.Tmux(DefaultServer).Open(sandbox.Home)
	server.Type(append([]string{"flocktop", "serve", "--listen", "127.0.0.1:0"}, flags...)...)
	tab, stop, err := browser.Start(w.Context())
	w.Must(err)
	w.Cleanup(stop)
	w.Must(tab.Use(browser.Screen{Width: 390, Height: 844, Scale: 1, Scheme: "light"}))

	server.UntilShows("/?token=")
	printed := regexp.MustCompile(`http://(\S+)/\?token=(\w+)`).FindStringSubmatch(server.Screen())
	p := &Page{Tab: tab, Token: printed[2], w: w}
	p.tunnel = httptest.NewServer(p.relay(&url.URL{Scheme: "http", Host: printed[1]}))
	w.Cleanup(p.checkLog)
	return p
}

func (p *Page) relay(server *url.URL) http.HandlerFunc {
	proxy := httputil.NewSingleHostReverseProxy(server)
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
	return func(out http.ResponseWriter, r *http.Request) {
		if p.cut.Load() {
			panic(http.ErrAbortHandler)
		}
		if r.URL.Path == "/api/events" {
			out = laggard{out, &p.lagging}
		}
		proxy.ServeHTTP(out, r)
	}
}

// laggard passes on blank lines in place of events, so that a page falls behind and still takes itself for live.
type laggard struct {
	http.ResponseWriter
	lagging *atomic.Bool
}

func (l laggard) Write(events []byte) (int, error) {
	if l.lagging.Load() {
		_, err := l.ResponseWriter.Write([]byte("\n"))
		return len(events), err
	}
	return l.ResponseWriter.Write(events)
}

func (l laggard) Unwrap() http.ResponseWriter { return l.ResponseWriter }

// Lag keeps all news from the page, until Mend.
func (p *Page) Lag() { p.lagging.Store(true) }

// Cut breaks every connection, until Mend.
func (p *Page) Cut() {
	p.Tolerate("net::ERR_")
	p.cut.Store(true)
	p.tunnel.CloseClientConnections()
}

// Mend makes the tunnel work again.
func (p *Page) Mend() {
	p.lagging.Store(false)
	p.cut.Store(false)
}

// Tolerate allows the console's errors that have these words.
func (p *Page) Tolerate(words string) { p.tolerated = append(p.tolerated, words) }

func (p *Page) checkLog() {
	requests, complaints := p.Log()
	if len(requests) == 0 {
		p.w.Error("no request was noted")
	}
	for _, address := range requests {
		if !strings.HasPrefix(address, p.tunnel.URL+"/") {
			p.w.Errorf("the page asked for %s", address)
		}
	}
	for _, complaint := range complaints {
		if !slices.ContainsFunc(p.tolerated, func(words string) bool { return strings.Contains(complaint, words) }) {
			p.w.Errorf("on the console: %s", complaint)
		}
	}
}

// Visit loads a path.
func (p *Page) Visit(path string) {
	p.w.Helper()
	p.w.Must(p.Open(p.tunnel.URL + path))
}

// Tap clicks each of the controls, once it takes a click.
func (p *Page) Tap(names ...string) {
	p.w.Helper()
	for _, name := range names {
		p.w.Until(func() error { return p.Click(name) })
	}
}

// Fill types in place of what a control holds.
func (p *Page) Fill(name, text string) {
	p.w.Helper()
	p.Tap(name)
	p.w.Must(p.Do("selectAll"))
	p.w.Must(p.Type(text))
}

// UntilShows waits for each of the texts.
func (p *Page) UntilShows(texts ...string) {
	p.w.Helper()
	for _, text := range texts {
		p.w.Until(func() error { return p.Shows(text) })
	}
}

// UntilHas waits until a CSS selector matches so many elements.
func (p *Page) UntilHas(count int, selector string) {
	p.w.Helper()
	p.w.Until(func() error {
		if got, err := browser.Ask[int](p.Tab, "count", selector); err != nil || got == count {
			return err
		}
		return fmt.Errorf("the page does not have %d of %s", count, selector)
	})
}

// Inspect waits for what the view reads, and wants nothing to scroll sideways, and a name on each control.
func (p *Page) Inspect() {
	p.w.Helper()
	p.w.Until(func() error { return p.Do("loaded") })
	p.w.Must(p.Do("fits"))
	p.w.Must(p.AllNamed())
}
