package notify

import (
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/text"
)

const betweenLooks = 250 * time.Millisecond

// worker is a session of this machine that was at work when it was last seen.
type worker struct {
	id, host, agent string
	goneAt          time.Time
}

// followCrashes announces each session that left the board in the middle of a turn because it crashed.
// Only its own host can tell that, and a headless run announces its own end.
func (st *step) followCrashes() {
	for key, s := range st.live {
		switch {
		case s.State == board.Working && !s.Remote && s.Run == nil:
			st.working[key] = worker{id: s.ID, host: s.Host, agent: s.Agent}
		case s.State != board.Unknown:
			delete(st.working, key)
		}
	}
	looked := false
	for key, w := range st.working {
		if st.live[key] != nil || st.unreadable(w.host, w.agent) {
			continue
		}
		w.goneAt = sooner(w.goneAt, st.now)
		if st.working[key] = w; !st.reached(w.goneAt.Add(linger)) {
			continue
		}
		if looked { // each look scans the machine, and a wait's alert must not stand behind many
			st.reached(st.now.Add(betweenLooks))
			continue
		}
		if delete(st.working, key); st.quiet || st.crashed == nil {
			continue
		}
		looked = true
		if s := st.crashed(w.id); s != nil {
			subject := subjectOf(s)
			st.send(Alert{
				Kind: Crashed, Title: lang.T("{0} crashed in the middle of a turn", subject.Label),
				Body: join("\n", text.Line(s.LastPrompt, maxDetail/2), whereabouts(s, subject)), Subjects: []Subject{subject},
			})
		}
	}
}
