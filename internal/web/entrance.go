package web

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
)

// ErrExposed means that the token would cross a network in the clear.
var ErrExposed = errors.New("other machines could reach it, and without TLS they could read the token")

// Entrance is the socket that the board is served on.
type Entrance struct {
	listener net.Listener
	address  *net.TCPAddr
	secure   bool
	names    []string // that it is known by: its certificate's, and the one that it was asked for
}

// Listen opens an address. One beyond loopback needs a certificate, unless the user trusts the network.
func Listen(address string, certificate *tls.Certificate, trusted bool) (*Entrance, error) {
	// The name is resolved only once, so that what is judged is what is opened.
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, err
	}
	e := &Entrance{address: resolved, secure: certificate != nil}
	if e.Exposed() && !trusted {
		return nil, ErrExposed
	}
	if e.listener, err = net.ListenTCP("tcp", resolved); err != nil {
		return nil, err
	}
	e.address = e.listener.Addr().(*net.TCPAddr)
	if e.secure {
		e.listener = tls.NewListener(e.listener, &tls.Config{Certificates: []tls.Certificate{*certificate}, NextProtos: []string{"h2", "http/1.1"}})
		if certificate.Leaf != nil {
			e.names = slices.DeleteFunc(slices.Clone(certificate.Leaf.DNSNames), func(name string) bool { return strings.Contains(name, "*") })
		}
	}
	if name, _, _ := net.SplitHostPort(address); name != "" && net.ParseIP(name) == nil {
		e.names = append(e.names, name)
	}
	return e, nil
}

// Exposed reports whether it speaks plain HTTP beyond this machine.
func (e *Entrance) Exposed() bool { return !e.secure && !e.address.IP.IsLoopback() }

// Close stops listening.
func (e *Entrance) Close() error { return e.listener.Close() }

// URL is where the page is, without the token.
func (e *Entrance) URL() string {
	scheme, host := "http", e.address.IP.String()
	switch {
	case e.secure && len(e.names) > 0:
		host = e.names[0]
	case e.address.IP.IsUnspecified():
		host = "127.0.0.1"
	}
	if e.secure {
		scheme = "https"
	}
	return scheme + "://" + net.JoinHostPort(host, strconv.Itoa(e.address.Port))
}

// Invitation is a line for each address that signs a browser in.
func (e *Entrance) Invitation(o Options) string {
	var lines strings.Builder
	for _, address := range slices.Compact([]string{e.URL(), o.PublicURL}) {
		if address != "" {
			fmt.Fprintf(&lines, "%s/?token=%s\n", address, o.Token)
		}
	}
	return lines.String()
}
