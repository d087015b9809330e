package monitor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/leftover"
	"github.com/flocktop/flocktop/internal/proc"
)

// row is an observation on its way to becoming a session.
type row struct {
	agent.Observation
	agent    agent.Agent
	live     *leftover.Session // as attribution knows it, in a pass that polls
	run      *keptRun          // set if flocktop runs it
	turnOver bool              // it waits only because its last line is a question
}

// leader is the process that stands for the row, or nil.
func (r *row) leader() *proc.Process {
	if r.Process == nil && len(r.Roots) > 0 {
		return r.Roots[0]
	}
	return r.Process
}

// name gives each row its id. When two processes hold one session, the later has its pid added.
func (p *pass) name(rows []*row) {
	start := func(r *row) (id proc.ID) {
		if leader := r.leader(); leader != nil {
			id = leader.ID
		}
		return id
	}
	slices.SortStableFunc(rows, func(a, b *row) int {
		return cmp.Or(cmp.Compare(start(a).Start, start(b).Start), cmp.Compare(start(a).PID, start(b).PID))
	})
	taken := map[string]bool{}
	for _, r := range rows {
		r.Agent = r.agent.Name()
		switch id := r.Agent + ":" + r.ID; {
		case r.ID == "":
			r.ID = board.ProcessID(r.Agent, start(r).PID)
		case taken[id]:
			r.ID = id + "@" + strconv.Itoa(start(r).PID)
		default:
			r.ID, taken[id] = id, true
		}
	}
}

// session completes a row.
func (p *pass) session(r *row) board.Session {
	s := r.Session
	verdict, evidence := decide(&r.Observation)
	if r.turnOver = p.QuestionsWait && verdict.Reason == board.Asked; r.turnOver {
		verdict.State, verdict.Reason, verdict.Prompt = board.Waiting, board.Question, &board.Prompt{Text: s.LastAction, Detail: s.LastReply}
	}
	s.Host, s.Evidence = p.Host, append(evidence, s.Evidence...)
	s.State, s.Reason, s.Since = verdict.State, verdict.Reason, verdict.Since
	if verdict.State == board.Waiting && verdict.Prompt != nil {
		s.Prompt = new(*verdict.Prompt)
		occasion := cmp.Or(s.Prompt.ID, strconv.FormatInt(s.Since.Unix(), 10))
		s.Prompt.ID = agent.Digest([]byte(s.ID), []byte(occasion), []byte(s.Prompt.Text))
		s.LastAction = s.Prompt.Text
	}
	if s.Cwd != "" {
		s.Project = filepath.Base(s.Cwd)
	}
	if s.State != board.Ended {
		s.Branch = cmp.Or(p.branchOf(s.Cwd), s.Branch)
		visible := p.locate(r.Process, &s)
		s.Dormant = s.State == board.Idle && s.Reason != board.Background && !s.Since.IsZero() && p.now.Sub(s.Since) >= board.DormantAfter
		s.Unseen = p.unseen(&s, r.Finished, visible)
	}
	if s.Prompt != nil {
		s.Prompt.Answerable = r.answerable(&s)
	}
	p.clean(&s)
	return s
}

// answerable needs a prompt that is shown whole and has options, and a way to give one.
func (r *row) answerable(s *board.Session) bool {
	h, prompt := &r.Handle, s.Prompt
	byKeys := h.Dialog != nil && s.Terminal != nil && s.Terminal.Typable
	return len(prompt.Options)+len(prompt.Questions) > 0 && prompt.Text != "" && !prompt.IsCut() &&
		(h.Answer != nil || h.AnswerByHook != nil || byKeys)
}
