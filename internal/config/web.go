package config

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
)

// Web is how `serve` is reached from elsewhere.
type Web struct {
	URL   string   `json:"url"   toml:"url"   comment:"where your phone opens the page, without the token; an ntfy alert then links to its session"`
	Hosts []string `json:"hosts" toml:"hosts" comment:"other names under which the page may be opened"`
}

func (w *Web) setDefaults() { w.Hosts = []string{} }

func (w *Web) check() ([]string, error) {
	if err := checkPageURL(w.URL); err != nil {
		return []string{"url"}, err
	}
	w.URL = strings.TrimSuffix(w.URL, "/")
	for _, name := range w.Hosts {
		if err := CheckWebHost(name); err != nil {
			return []string{"hosts"}, err
		}
	}
	return nil, nil
}

// checkPageURL never quotes the address, which may have been pasted with its token.
func checkPageURL(address string) error {
	if address == "" {
		return nil
	}
	if err := checkURL(address); err != nil {
		return err
	}
	if u, _ := url.Parse(address); u.User != nil || len(u.Path) > 1 || strings.ContainsAny(address, "?#") {
		return errors.New("must end after the host and port: alerts carry it, so it may hold no token")
	}
	return nil
}

// CheckWebHost reports a name that could never be a request's host.
func CheckWebHost(name string) error {
	if _, err := netip.ParseAddr(name); err != nil && (name == "" || strings.ContainsAny(name, ":/*@? ")) {
		return fmt.Errorf("%q must be one host's name, with no scheme, port or wildcard", name)
	}
	return nil
}
