package notify

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/text"
)

const (
	// outlast is how long a leftover must stay. An agent that exits takes a moment to end its children.
	outlast = 3 * time.Second
	// recall is how long one that was told of is remembered once it is off the board, in case a read failed.
	recall = unreadFor
)

// strays are the processes of the leftovers that have been seen, by host, pid and start.
type strays struct {
	Begun     bool             `json:"begun"` // what was there before the first look has been noted
	Processes map[string]stray `json:"processes"`
	Hosts     []string         `json:"hosts,omitempty"` // the others of which the same holds, in order
}

type stray struct {
	SeenAt time.Time `json:"seen_at"`
	GoneAt time.Time `json:"gone_at"`
	Told   bool      `json:"told"` // or it never will be
}

// Left is a leftover, as an alert tells of it. Its keys are a promise.
type Left struct {
	Host      string `json:"host"`
	PID       int    `json:"pid"`
	Command   string `json:"command"`
	Agent     string `json:"provider"`
	Session   string `json:"session_id"`
	Certain   bool   `json:"certain"`
	Processes int    `json:"processes"`
	RSSBytes  int64  `json:"rss_bytes"`
	Ports     []int  `json:"ports"`
}

func strayKey(l *board.Leftover, p *board.Process) string {
	return fmt.Sprintf("%s/%d/%d", l.Host, p.PID, p.Start)
}

// followLeftovers announces each new leftover once. Those that come together leave together.
func (st *step) followLeftovers() {
	if !st.leftovers {
		st.Strays = strays{}
		return
	}
	if st.board.Leftovers == nil {
		return
	}
	var (
		fresh       []board.Leftover
		first, last time.Time
	)
	st.Strays.forgetAbsent(st.board.Leftovers, st.now)
	for _, l := range st.board.Leftovers {
		_, met := slices.BinarySearch(st.Strays.Hosts, l.Host)
		if s := st.Strays.note(&l, st.now, l.Kept || !st.Strays.Begun || l.Root().Remote != "" && !met); !s.Told && !l.Stale {
			fresh, first, last = append(fresh, l), sooner(first, s.SeenAt), later(last, s.SeenAt)
		}
	}
	st.Strays.Begun = true
	st.Strays.meet(st.board.Hosts)
	switch {
	case len(fresh) == 0 || !st.reached(sooner(last, first.Add(outlast)).Add(outlast)):
	case st.quiet:
		st.reached(st.now.Add(outlast))
	default:
		fresh = slices.DeleteFunc(fresh, func(l board.Leftover) bool {
			return !st.reached(st.Strays.note(&l, st.now, false).SeenAt.Add(outlast))
		})
		for i := range fresh {
			st.Strays.note(&fresh[i], st.now, true)
		}
		st.send(leftoverAlert(fresh))
	}
}

// meet notes the hosts that have reported. One that has left the board is new when it comes back.
func (s *strays) meet(hosts []board.Host) {
	var met []string
	for _, h := range hosts {
		if _, before := slices.BinarySearch(s.Hosts, h.Name); before || h.Reach == board.Connected {
			met = append(met, h.Name)
		}
	}
	s.Hosts = met
}

// note records a tree. What is known of any member holds for all, so a tree is not new when its root exits.
func (s *strays) note(l *board.Leftover, now time.Time, told bool) stray {
	tree := stray{SeenAt: now, Told: told}
	for i := range l.Processes {
		member := s.Processes[strayKey(l, &l.Processes[i])]
		tree.SeenAt, tree.Told = sooner(tree.SeenAt, member.SeenAt), tree.Told || member.Told
	}
	if s.Processes == nil {
		s.Processes = map[string]stray{}
	}
	for i := range l.Processes {
		s.Processes[strayKey(l, &l.Processes[i])] = tree
	}
	return tree
}

func (s *strays) forgetAbsent(leftovers []board.Leftover, now time.Time) {
	present := map[string]bool{}
	for _, l := range leftovers {
		for i := range l.Processes {
			present[strayKey(&l, &l.Processes[i])] = true
		}
	}
	for key, p := range s.Processes {
		switch p.GoneAt = sooner(p.GoneAt, now); {
		case present[key]:
		case !p.Told || now.Sub(p.GoneAt) > recall:
			delete(s.Processes, key)
		default:
			s.Processes[key] = p
		}
	}
}

// alikeLeftovers looks only at the roots: a watcher's children come and go all day.
func alikeLeftovers(a, b []board.Leftover) bool {
	return (a == nil) == (b == nil) && slices.EqualFunc(a, b, func(a, b board.Leftover) bool {
		return a.Root().PID == b.Root().PID && a.Root().Start == b.Root().Start && a.Kept == b.Kept
	})
}

func leftoverAlert(leftovers []board.Leftover) Alert {
	a := Alert{Kind: Leftover, Title: display.LeftoversSummary(leftovers)}
	var rows []string
	for i, l := range leftovers {
		var held board.Holding
		held.Add(l.Processes...)
		a.Leftovers = append(a.Leftovers, Left{
			Host: l.Host, PID: l.Root().PID, Command: text.Line(l.Root().Command, maxDetail), Agent: l.Agent, Session: l.Session,
			Certain: l.Certain(), Processes: held.Processes, RSSBytes: held.RSSBytes, Ports: held.Ports,
		})
		if i < listedRows {
			rows = append(rows, join(" · ", l.Root().Remote, text.Line(l.Root().Command, maxInList), text.Line(cmp.Or(l.Title, l.Agent), maxLabel)))
		}
	}
	if more := len(leftovers) - listedRows; more > 0 {
		rows = append(rows, lang.T("and {0} more", more))
	}
	a.Title, a.Body = text.Line(a.Title, maxInList), join("\n", append(rows, lang.T("See them with: flocktop leftovers"))...)
	return a
}
