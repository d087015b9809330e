package web

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// contentPolicy lets the page run its own files and reach its own server, and keeps it from turning text into markup.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; manifest-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// guard decides who gets in.
type guard struct {
	credentials
	names        []string
	publicOrigin string
}

func newGuard(entrance *Entrance, o Options) guard {
	g := guard{credentials: credentialsFor(o.Token), names: slices.Concat([]string{"localhost"}, entrance.names, o.Hosts)}
	if public, err := url.Parse(o.PublicURL); err == nil && public.Host != "" {
		g.names, g.publicOrigin = append(g.names, public.Hostname()), public.Scheme+"://"+public.Host
	}
	return g
}

// wrap applies what holds for every request, with or without a token.
func (g *guard) wrap(routes http.Handler, limits limits) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() { // the server's own log is off
			if cause := recover(); cause != nil {
				writeError(w, failed.because("flocktop has a bug: %v", cause))
			}
		}()
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "no-referrer") // the first address has the token
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		r.Body = http.MaxBytesReader(w, r.Body, limits.bodyBytes)
		err := cmp.Or(g.checkHost(r), g.checkOrigin(r))
		if isSurplus(r) {
			err = busy.because("%d connections are open already", limits.connections)
		}
		if err != nil {
			turnAway(w, err)
			return
		}
		routes.ServeHTTP(w, r)
	})
}

// turnAway refuses a stranger, who keeps no connection.
func turnAway(w http.ResponseWriter, err error) {
	w.Header().Set("Connection", "close")
	writeError(w, err)
}

// checkHost stops DNS rebinding, by which another site's name comes to mean this address. Any port will do, as a tunnel has its own.
func (g *guard) checkHost(r *http.Request) error {
	name := (&url.URL{Host: r.Host}).Hostname()
	if ip := net.ParseIP(name); ip != nil {
		if local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr); ip.IsLoopback() || ok && local.IP.Equal(ip) {
			return nil
		}
	}
	if slices.ContainsFunc(g.names, func(known string) bool { return strings.EqualFold(known, name) }) {
		return nil
	}
	return forbidden.because("this server is not known as %q; if that name is yours, start it with --allow-host", name)
}

// checkOrigin stops other sites' pages, those on another port of this host among them. Only a link to the page is let through.
func (g *guard) checkOrigin(r *http.Request) error {
	switch origin := r.Header.Get("Origin"); {
	case origin == "":
	case strings.EqualFold(origin, "https://"+r.Host), strings.EqualFold(origin, g.publicOrigin): // a proxy may have ended the TLS
	case strings.EqualFold(origin, "http://"+r.Host) && r.TLS == nil:
	default:
		return forbidden.because("the request comes from another origin")
	}
	if site := r.Header.Get("Sec-Fetch-Site"); (site == "cross-site" || site == "same-site") && strings.HasPrefix(r.URL.Path, "/api/") {
		return forbidden.because("the request comes from another site")
	}
	return nil
}
