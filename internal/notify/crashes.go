package notify

import (
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/text"
)

// worker is a session that was at work when it was last seen.
type worker struct {
	host, agent string
	goneAt      time.Time
}

// followCrashes announces each session that crashed in the middle of a turn, from the row that monitor.Query.News keeps.
// A headless run announces its own end.
func (st *step) followCrashes() {
	for key, s := range st.live {
		switch {
		case s.State == board.Working && s.Run == nil:
			st.working[key] = worker{host: s.Host, agent: s.Agent}
		case s.State != board.Unknown:
			delete(st.working, key)
		}
	}
	for key, w := range st.working {
		if st.live[key] != nil || st.unreadable(w.host, w.agent) {
			continue
		}
		w.goneAt = sooner(w.goneAt, st.now)
		if st.working[key] = w; !st.reached(w.goneAt.Add(linger)) {
			continue
		}
		delete(st.working, key)
		at := slices.IndexFunc(st.board.Sessions, func(s board.Session) bool { return s.Reason == board.Crashed && keyOf(&s) == key })
		if at >= 0 && !st.quiet {
			s := &st.board.Sessions[at]
			subject := subjectOf(s)
			st.send(Alert{
				Kind: Crashed, Title: lang.T("{0} crashed in the middle of a turn", subject.Label),
				Body: join("\n", text.Line(s.LastPrompt, maxDetail/2), whereabouts(s, subject)), Subjects: []Subject{subject},
			})
		}
	}
}
