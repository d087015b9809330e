package agent

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// StartSlack allows for the error in a process's start time. More would tie it
// to the session that ended just before it.
const StartSlack = 2 * time.Second

// OldestStart returns a time before which none of some processes can have written anything. There must be at least one.
func OldestStart(processes []*proc.Process) time.Time {
	return slices.MinFunc(processes, func(a, b *proc.Process) int { return a.StartedAt.Compare(b.StartedAt) }).StartedAt.Add(-StartSlack)
}

// Stored is a session in an agent's store that no process is known to have.
type Stored struct {
	ID                    string
	StartedAt, LastActive time.Time
}

// Fit is whether a process shows a session.
type Fit int

// The answers.
const (
	MayFit Fit = iota // it cannot be told
	Fits
	DoesNotFit
)

// Pairing is a process's session, or why it has none.
type Pairing struct {
	ID   string
	Link board.Link
	Why  string
}

// Pairs links processes to sessions where nothing on disk names a pid. Put it in the reader's Memory.
type Pairs struct {
	// Earlier has what each process was last tied to, and how many it had to choose from then.
	Earlier []earlier
	next    []earlier
}

type earlier struct {
	Process    proc.ID
	ID         string
	Candidates int
}

// Pair links the processes of one folder to the sessions stored for it, but only where one way fits.
//
// born is how soon after its start the agent makes its first session, or 0 if it
// waits for a prompt. fit, which may be nil, is asked only when there is a choice.
func (m *Pairs) Pair(processes []*proc.Process, stored []Stored, born time.Duration, fit func(*proc.Process, Stored) Fit) map[*proc.Process]Pairing {
	choices, counts := map[*proc.Process][]Stored{}, map[*proc.Process]int{}
	for _, p := range processes {
		choices[p] = slices.DeleteFunc(slices.Clone(stored), func(s Stored) bool {
			mother := motherOf(s, processes, born)
			return s.LastActive.Before(p.StartedAt.Add(-StartSlack)) || mother != nil && mother != p
		})
		counts[p] = len(choices[p])
	}
	for _, p := range processes {
		if len(choices[p]) > 1 || len(choices[p]) == 1 && suitors(choices, choices[p][0]) > 1 {
			choices[p] = m.narrow(p, choices[p], fit)
		}
	}
	pairs := map[*proc.Process]Pairing{}
	for _, p := range processes {
		switch own := choices[p]; {
		case len(own) == 0:
			pairs[p] = Pairing{Link: board.Unlinked, Why: "no session in its folder that fits it was written since it started"}
		case len(own) == 1 && suitors(choices, own[0]) == 1:
			pairs[p] = Pairing{own[0].ID, board.Inferred, "it is the one session in its folder that fits this process"}
			m.next = append(m.next, earlier{p.ID, own[0].ID, counts[p]})
		default:
			pairs[p] = Pairing{Link: board.Ambiguous, Why: fmt.Sprintf("its folder has %d such processes, and %d sessions that fit this one", len(processes), len(own))}
		}
	}
	return pairs
}

// Sweep forgets the processes that were not paired since the last Sweep.
func (m *Pairs) Sweep() { m.Earlier, m.next = m.next, nil }

func (m *Pairs) narrow(p *proc.Process, all []Stored, fit func(*proc.Process, Stored) Fit) []Stored {
	byFit := map[Fit][]Stored{}
	for _, s := range all {
		answer := MayFit
		if fit != nil {
			answer = fit(p, s)
		}
		byFit[answer] = append(byFit[answer], s)
	}
	if len(byFit[Fits]) == 1 {
		return byFit[Fits]
	}
	// A screen scrolls. While no other session has turned up, what it showed before stands.
	for _, s := range all {
		if slices.Contains(m.Earlier, earlier{p.ID, s.ID, len(all)}) && (len(byFit[Fits]) == 0 || slices.Contains(byFit[Fits], s)) {
			return []Stored{s}
		}
	}
	if len(byFit[Fits]) > 0 {
		return byFit[Fits]
	}
	return byFit[MayFit]
}

// motherOf returns the one process whose start a session's follows closely, or nil.
func motherOf(s Stored, processes []*proc.Process, born time.Duration) (mother *proc.Process) {
	for _, p := range processes {
		if after := s.StartedAt.Sub(p.StartedAt); born > 0 && after > -StartSlack && after < born {
			if mother != nil {
				return nil
			}
			mother = p
		}
	}
	return mother
}

func suitors(choices map[*proc.Process][]Stored, s Stored) (count int) {
	for _, own := range choices {
		if slices.Contains(own, s) {
			count++
		}
	}
	return count
}

// FitOnScreen reports whether a screen shows the last prompt or reply of a conversation.
func (c *Conversation) FitOnScreen(screen string, readable bool) Fit {
	const enough = 40 // bytes
	if !readable || c.LastPrompt == "" {
		return MayFit
	}
	screen = BareWords(screen)
	prompt, reply := BareWords(c.LastPrompt), BareWords(c.LastReply)
	switch {
	case prompt != "" && strings.Contains(screen, prompt[:min(len(prompt), enough)]),
		len(reply) >= enough && strings.Contains(screen, reply[len(reply)-enough:]):
		return Fits
	case c.Active() || strings.HasSuffix(c.LastReply, "…"): // what is on the screen now is not in our copy
		return MayFit
	}
	return DoesNotFit
}

// BareWords drops what wrapping, frames and Markdown add and take away.
func BareWords(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, s)
}
