package bus

import (
	"strings"

	"github.com/flocktop/flocktop/internal/config"
)

// subjects is the name of a bucket, with which every subject of its fleet begins.
//
// Whatever a host says has its name in the subject. That is what a server
// can enforce, so a board believes the subject and never the content.
type subjects string

func (s subjects) stream() string { return "KV_" + string(s) }

func (s subjects) keys() string { return "$KV." + string(s) + "." }

func (s subjects) head(host string) string { return s.keys() + host + ".head" }

func (s subjects) row(host, id string) string { return s.keys() + host + ".row." + id }

// parseKey returns the id of a row, or none for a head.
func (s subjects) parseKey(subject string) (host, row string, ok bool) {
	key, ours := strings.CutPrefix(subject, s.keys())
	host, rest, _ := strings.Cut(key, ".")
	row, isRow := strings.CutPrefix(rest, "row.")
	if !isRow {
		row = ""
	}
	return host, row, ours && config.IsFleetName(host) && (rest == "head" || config.IsFleetName(row))
}

// ask reaches one run of one host's publisher. The call is the asker's random name for the exchange.
func (s subjects) ask(host, run, call string) string {
	return string(s) + ".ask." + host + "." + run + "." + call
}

func (s subjects) reply(host, call string) string { return string(s) + ".reply." + host + "." + call }

func (s subjects) inbox(name string) string { return string(s) + ".inbox." + name }
