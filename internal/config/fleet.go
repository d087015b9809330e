package config

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
)

// Fleet is the NATS server through which machines see each other.
type Fleet struct {
	NATS   Secret `json:"nats"   toml:"nats"   comment:"the server's URL, or a cluster's with commas between; it may hold a user and password, or a token"`
	Bucket string `json:"bucket" toml:"bucket" comment:"machines see each other if they use the same one"`
	Name   string `json:"name"   toml:"name"   comment:"this machine's name in the fleet; empty for its host name"`

	Publish       bool `json:"publish"        toml:"publish"        comment:"false keeps this machine's sessions out of the fleet"`
	Subscribe     bool `json:"subscribe"      toml:"subscribe"      comment:"false keeps the fleet's sessions off this machine's boards and alerts"`
	ShareText     bool `json:"share_text"     toml:"share_text"     comment:"true also publishes titles, prompts, commands and messages, and lets boards read conversations"`
	AcceptActions bool `json:"accept_actions" toml:"accept_actions" comment:"true lets boards answer, send, stop and kill here; it needs share_text"`

	Credentials string `json:"credentials" toml:"credentials" comment:"a .creds file, or one with an NKey seed"`
	CA          string `json:"ca"          toml:"ca"          comment:"the authority that signed the server's certificate; empty for the system's"`
	Cert        string `json:"cert"        toml:"cert"        comment:"this machine's certificate, if the server asks for one"`
	Key         string `json:"key"         toml:"key"         comment:"its private key"`
}

// maxFleetName is the length of a label in the DNS.
const maxFleetName = 63

// Publishes reports whether `watch` sends this machine's sessions to a fleet.
func (f *Fleet) Publishes() bool { return f.NATS.value != "" && f.Publish }

// Subscribes reports whether a fleet's sessions are shown here.
func (f *Fleet) Subscribes() bool { return f.NATS.value != "" && f.Subscribe }

// NameOr returns this machine's name in the fleet, which is by default made from its host name.
func (f *Fleet) NameOr(hostname string) string {
	if f.Name != "" {
		return f.Name
	}
	label, _, _ := strings.Cut(hostname, ".")
	label = strings.Map(func(r rune) rune {
		if outsideFleetName(r) {
			return '-'
		}
		return r
	}, label)
	if label = strings.TrimLeft(label, "-"); label == "" {
		return "localhost"
	}
	return label[:min(len(label), maxFleetName)]
}

// Servers names the servers without the credentials that their URLs may hold.
func (f *Fleet) Servers() string {
	var servers []string
	for address := range strings.SplitSeq(f.NATS.value, ",") {
		if u, err := parseNATS(address); err == nil {
			servers = append(servers, u.Scheme+"://"+u.Host)
		}
	}
	return strings.Join(servers, ",")
}

// IsFleetName reports whether a name can be one part of a NATS subject, and of a key.
func IsFleetName(name string) bool {
	return name != "" && name[0] != '-' && len(name) <= maxFleetName && !strings.ContainsFunc(name, outsideFleetName)
}

func outsideFleetName(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_'
}

func (f *Fleet) setDefaults() { *f = Fleet{Bucket: "flocktop", Publish: true, Subscribe: true} }

func (f *Fleet) check() ([]string, error) {
	if err := f.NATS.check(checkNATS); err != nil {
		return []string{"nats"}, err
	}
	const nameRule = "%q must be 1 to %d letters, digits, - and _, and not begin with -"
	switch {
	case !IsFleetName(f.Bucket):
		return []string{"bucket"}, fmt.Errorf(nameRule, f.Bucket, maxFleetName)
	case f.Name != "" && !IsFleetName(f.Name):
		return []string{"name"}, fmt.Errorf(nameRule, f.Name, maxFleetName)
	case f.Name == board.ThisHost:
		return []string{"name"}, fmt.Errorf("%q is how every machine names itself; choose another", f.Name)
	case f.AcceptActions && !f.ShareText:
		return []string{"accept_actions"}, errors.New("needs share_text = true, or a prompt would be answered unread")
	case f.Cert != "" && f.Key == "":
		return []string{"cert"}, errors.New("needs key, the file of its private key")
	case f.Key != "" && f.Cert == "":
		return []string{"key"}, errors.New("needs cert, the file of its certificate")
	}
	return nil, nil
}

// checkFiles makes the paths absolute. It quotes none, as the secret itself may have been pasted in its place.
func (f *Fleet) checkFiles(userHome string) ([]string, error) {
	for _, file := range []struct {
		key  string
		path *string
	}{{"credentials", &f.Credentials}, {"ca", &f.CA}, {"cert", &f.Cert}, {"key", &f.Key}} {
		if *file.path == "" {
			continue
		}
		var ok bool
		if *file.path, ok = fullPath(*file.path, userHome); !ok {
			return []string{"fleet", file.key}, errors.New("must be a file's full path, or begin with ~/")
		}
	}
	return nil, nil
}

func checkNATS(addresses string) error {
	for address := range strings.SplitSeq(addresses, ",") {
		if _, err := parseNATS(address); err != nil {
			return err
		}
	}
	return nil
}

// parseNATS refuses a URL in which a part of a password could pass for the host.
func parseNATS(address string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || !slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme) || u.Hostname() == "" ||
		strings.Contains(u.Path, "@") || strings.ContainsAny(address, "?#") {
		return nil, errors.New("must be a URL that begins with nats://, tls://, ws:// or wss://; in a password, write / ? # , % as %2F %3F %23 %2C %25")
	}
	return u, nil
}
