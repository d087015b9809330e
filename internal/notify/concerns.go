package notify

import (
	"maps"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

const (
	// persist is how long a concern must last. After a laptop's sleep every agent is silent for a moment.
	persist = 10 * time.Second
	// relapse is how long one must be gone before it is news again.
	relapse = 10 * time.Minute
)

// worry is one kind of concern about one session.
type worry struct {
	SeenAt time.Time   `json:"seen_at"`
	GoneAt time.Time   `json:"gone_at"`
	Told   board.Level `json:"told"`
}

// followHealth tells of each concern once, and once more if it becomes critical.
func (st *step) followHealth() {
	present := map[string]bool{}
	for i := range st.board.Sessions {
		s := &st.board.Sessions[i]
		for _, c := range s.Health {
			if !slices.Contains(st.ailments, c.Kind) {
				continue
			}
			if st.Worries == nil {
				st.Worries = map[string]worry{}
			}
			key := keyOf(s) + "/" + string(c.Kind)
			present[key], st.Worries[key] = true, st.worry(st.Worries[key], s, c)
		}
	}
	for key, w := range st.Worries {
		switch w.GoneAt = sooner(w.GoneAt, st.now); {
		case present[key]:
		case st.away(hostIn(key)):
		case w.Told == "" || st.reached(w.GoneAt.Add(relapse)):
			delete(st.Worries, key)
		default:
			st.Worries[key] = w
		}
	}
}

func (st *step) worry(w worry, s *board.Session, c board.Concern) worry {
	w.SeenAt, w.GoneAt = sooner(w.SeenAt, st.now), time.Time{}
	switch {
	case w.Told == c.Level || w.Told == board.Critical:
	case c.Kind == board.Failing && s.State == board.Waiting: // the wait has its own alert
	case !st.reached(w.SeenAt.Add(persist)):
	case st.quiet:
		st.reached(st.now.Add(persist))
	default:
		if w.Told = c.Level; !st.watched(s) {
			subject := subjectOf(s)
			st.send(Alert{
				Kind: Unwell, Title: concernTitle(subject.Label, c, st.now),
				Body: join("\n", subject.LastAction, whereabouts(s, subject)), Subjects: []Subject{subject},
			})
		}
	}
	return w
}

func concernTitle(label string, c board.Concern, now time.Time) string {
	switch clock := (display.Clock{Now: now}); c.Kind {
	case board.Silent:
		return lang.T("{0} has been silent for {1}", label, clock.Age(c.Since))
	case board.Failing:
		return lang.T("{0} has had {1} failures in a row", label, c.Count)
	case board.ContextFull:
		return lang.T("{0} has filled {1}% of its context", label, c.Count)
	}
	return label + " " + string(c.Kind)
}

// drift is how far a server may move the end of one window.
const drift = 15 * time.Minute

// followLimits tells once a window that a plan's limit is near.
func (st *step) followLimits() {
	maps.DeleteFunc(st.Windows, func(_ string, resets time.Time) bool { return st.now.Sub(resets) > drift })
	for i := range st.board.Limits {
		l := &st.board.Limits[i]
		key, resets := join("/", l.Host, l.Agent, l.Home, l.Window()), l.EndsBy()
		switch told, was := st.Windows[key]; {
		case !st.isNear(l) || !st.now.Before(resets):
		case was && (l.ResetsAt.IsZero() || resets.Sub(told) <= drift):
			st.Windows[key] = later(told, l.ResetsAt)
		case st.quiet:
			st.reached(st.now.Add(persist))
		default:
			if st.Windows == nil {
				st.Windows = map[string]time.Time{}
			}
			st.Windows[key] = resets
			alert := limitAlert(l, st.now)
			if st.board.Host(l.Host) != nil {
				alert.Body = join("\n", alert.Body, l.Host)
			}
			st.send(alert)
		}
	}
}

func (r rules) isNear(l *board.Limit) bool {
	return r.limitPercent > 0 && l.UsedPercent >= float64(r.limitPercent)
}

func (r rules) alikeLimits(a, b board.Limit) bool { return a == b || !r.isNear(&a) && !r.isNear(&b) }

func limitAlert(l *board.Limit, now time.Time) Alert {
	a := Alert{Kind: NearLimit, Title: lang.T("{0} has used {1} of its {2} limit", l.Agent, display.Percent(l.UsedPercent), l.Window()), Body: l.Home}
	if !l.ResetsAt.IsZero() {
		a.Body = join("\n", lang.T("It resets in {0}", display.Duration(max(l.ResetsAt.Sub(now).Round(time.Minute), time.Minute))), l.Home)
	}
	return a
}

func alikeConcerns(a, b board.Concern) bool { return a.Kind == b.Kind && a.Level == b.Level }
