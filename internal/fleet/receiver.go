package fleet

import (
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/text"
)

const maxHosts = 20_000

// receiver is the Fleet as one transport sees it.
type receiver struct {
	*Fleet
	via int
}

// member changes a host, if it is this transport's to tell of.
func (r receiver) member(name string, do func(*member) bool) {
	r.change(func() bool {
		switch m := r.members[name]; {
		case m != nil && m.via == r.via:
			return do(m)
		case m != nil && m.via < r.via, !r.wants(name), board.CheckHostName(name) != nil, len(r.members) >= maxHosts:
			return false
		case IsNameOf(r.self, name): // on a command line, NAME/SESSION would be a session of ours
			was := r.trouble[namesakeSource]
			r.trouble[namesakeSource] = name + " is left out, as that is this machine's name too: give it another fleet.name"
			return was == ""
		}
		_, hasDoors := r.transports[r.via].(Doorkeeper)
		r.members[name] = &member{Host: board.Host{Name: name, Reach: board.Connecting, NoLogin: !hasDoors}, via: r.via}
		do(r.members[name])
		return true
	})
}

// namesakeSource is the Source of the problem that another host has this machine's name.
const namesakeSource = "host name"

// IsNameOf reports whether a name stands for the machine with this host name: whole, or to its first dot.
func IsNameOf(hostname, name string) bool {
	short, _, _ := strings.Cut(hostname, ".")
	return strings.EqualFold(name, hostname) || strings.EqualFold(name, short)
}

func (r receiver) Expect(host string) { r.member(host, func(*member) bool { return false }) }

func (r receiver) Update(host string, u Update) {
	r.member(host, func(m *member) bool { return m.take(&u, r.now()) })
}

func (r receiver) Stale(host string, why error) {
	r.member(host, func(m *member) bool { return m.lose(why) })
}

func (r receiver) Recall(host string, u Update, heardAt time.Time, why error) {
	r.member(host, func(m *member) bool {
		if m.take(&u, r.now()); m.Reach == board.Connected {
			m.heardAt = heardAt
			m.lose(why)
		}
		return true
	})
}

func (r receiver) Gone(host string) {
	if IsNameOf(r.self, host) {
		r.Trouble(namesakeSource, nil)
		return
	}
	r.member(host, func(*member) bool {
		delete(r.members, host)
		return true
	})
}

func (r receiver) Trouble(source string, err error) {
	const longest = 400
	r.change(func() bool {
		was := r.trouble[source]
		if delete(r.trouble, source); err != nil {
			r.trouble[source] = text.Line(err.Error(), longest)
		}
		return r.trouble[source] != was
	})
}

func (r receiver) Settled() {
	r.change(func() bool {
		was := r.settled[r.via]
		r.settled[r.via] = true
		return !was
	})
}
