//go:build linux

package workload

import (
	"errors"
	"slices"
	"time"

	"github.com/flocktop/flocktop/bench/lookalike"
	"github.com/flocktop/flocktop/bench/transcript"
)

const (
	riskyCommand = "git push origin HEAD:release"
	testCommand  = "pnpm test"
)

// session is a live session.
type session struct {
	*transcript.Transcript
	role
	pid  int
	pane pane
}

func (w *Workload) writeLive(shape Shape) error {
	roles := castOf(shape.LiveSessions)
	sizes := shares(w.dice, len(roles)-1, shape.LiveBytes/2, 0.8)
	sizes = slices.Insert(sizes, slices.IndexFunc(roles, func(r role) bool { return r.largest }), shape.LiveBytes/2)
	for i, r := range roles {
		s, err := w.writeSession(r, storeOf(r.agent), sizes[i])
		if err != nil {
			return err
		}
		w.live = append(w.live, s)
	}
	return nil
}

func (w *Workload) writeSession(r role, store string, size int) (*session, error) {
	t, err := w.compose(transcript.Options{Agent: r.agent, Store: store, Title: r.title, Daemon: r.underDaemon()}, r.project, size, r.quietFor)
	if err != nil {
		return nil, err
	}
	if r.largest {
		if err := addSubagents(t, 3, size); err != nil {
			return nil, err
		}
	}
	switch r.activity {
	case done, background:
		t.Finish()
	case runningTool, stuckInTool:
		t.Call(transcript.Call{Command: testCommand})
	case needsApproval:
		t.Call(transcript.Call{Command: riskyCommand, NeedsApproval: true})
	case asksQuestion:
		t.AskQuestion(question)
	case thinking: // as Fill leaves it
	}
	return &session{Transcript: t, role: r}, publish(t)
}

func (w *Workload) startAgents() error {
	if err := installClaude(); err != nil {
		return err
	}
	var err error
	if w.TmuxPID, err = startTmux(); err != nil {
		return err
	}
	if err := w.startSessions(w.live...); err != nil {
		return err
	}
	return w.startSilentDaemon()
}

// startSessions gives each session its pane and its processes.
func (w *Workload) startSessions(sessions ...*session) error {
	for _, s := range sessions {
		tree := s.claudeProcesses
		if s.agent == transcript.Codex {
			tree = s.codexProcesses
		}
		var err error
		if s.pane, err = w.runInPane(s.Cwd, tree()); err != nil {
			return err
		}
	}
	pids, err := w.launcher.Wait()
	if err != nil {
		return err
	}
	for _, s := range sessions {
		s.pid = pids[s.ID]
		if err := s.show(); err != nil {
			return err
		}
	}
	return nil
}

func (w *Workload) runInPane(cwd string, tree lookalike.Process) (pane, error) {
	line, err := w.launcher.ShellCommand(tree)
	if err != nil {
		return pane{}, err
	}
	return openPane(cwd, line)
}

// show makes the session's activity known in every way that its agent would, the transcript aside.
func (s *session) show() error {
	if s.agent == transcript.Codex {
		return s.pane.draw(s.codexTitle(), s.codexScreen())
	}
	return errors.Join(s.writeSessionFile(), s.pane.draw("✳ "+s.title, s.claudeScreen()))
}

// openCall makes a thinking session call a tool.
func (s *session) openCall(call transcript.Call) error {
	s.Now, s.activity = time.Now(), runningTool
	s.Call(call)
	return s.Flush()
}

// closeCall makes the open call return.
func (s *session) closeCall() error {
	s.Now, s.activity = time.Now(), thinking
	s.Result()
	return s.Flush()
}
