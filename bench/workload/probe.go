//go:build linux

package workload

import (
	"errors"
	"slices"
	"time"

	"github.com/flocktop/flocktop/bench/codexd"
	"github.com/flocktop/flocktop/bench/transcript"
)

// Probe is a working session that can be made to wait for permission: Call, Ask and Approve, again and again.
type Probe struct {
	session *session
	daemon  *codexd.Daemon // if set, only it tells of the wait
	remove  func() error
}

// FileProbe is a Claude Code session, whose session file tells that it waits.
func (w *Workload) FileProbe() (*Probe, error) { return w.borrow(fileProbeTitle) }

// TitleProbe is a Codex session of which only the pane title tells that it waits.
func (w *Workload) TitleProbe() (*Probe, error) { return w.borrow(titleProbeTitle) }

func (w *Workload) borrow(title string) (*Probe, error) {
	probe := &Probe{session: w.live[slices.IndexFunc(w.live, func(s *session) bool { return s.title == title })]}
	if probe.session.activity == runningTool {
		return probe, probe.session.closeCall()
	}
	return probe, nil
}

// SocketProbe adds a Codex session, in a second CODEX_HOME, whose daemon tells over its socket that it waits.
func (w *Workload) SocketProbe() (*Probe, error) {
	const size = 1e6
	r := role{title: socketProbeTitle, agent: transcript.Codex, project: "vault", activity: thinking, tuiPort: 40003}
	s, err := w.writeSession(r, home(".codex-work"), size)
	if err != nil {
		return nil, err
	}
	daemon, err := codexd.Start(daemonProgram(s.Store, "codex"), s.Store, codexd.Thread{
		ID: s.ID, Name: s.title, Cwd: s.Cwd, Model: s.Model, Version: transcript.CodexVersion,
		Rollout: s.Path, Lock: s.LockPath(), TUIPort: s.tuiPort, UnixTime: s.Started.Unix(),
	})
	if err != nil {
		return nil, err
	}
	if err := errors.Join(writeDaemonPID(s.Store, daemon.PID()), w.startSessions(s)); err != nil {
		return nil, errors.Join(err, daemon.Stop())
	}
	w.live = append(w.live, s)
	return &Probe{session: s, daemon: daemon, remove: func() error {
		w.live = slices.DeleteFunc(w.live, func(other *session) bool { return other == s })
		return errors.Join(s.pane.close(), daemon.Stop())
	}}, nil
}

// ID is the session's id on the board.
func (p *Probe) ID() string { return string(p.session.agent) + ":" + p.session.ID }

// Title is the session's title.
func (p *Probe) Title() string { return p.session.title }

// Call writes a tool call to the transcript. The session still works.
func (p *Probe) Call() error {
	return p.session.openCall(transcript.Call{Command: riskyCommand, NeedsApproval: true})
}

// Ask makes the session wait for permission to run that call.
func (p *Probe) Ask() error {
	p.session.Now, p.session.activity = time.Now(), needsApproval
	if p.daemon != nil {
		return p.daemon.AwaitApproval(riskyCommand)
	}
	return p.session.show()
}

// Approve ends the wait, and the call returns.
func (p *Probe) Approve() error {
	p.session.Now, p.session.activity = time.Now(), runningTool
	tell := p.session.show
	if p.daemon != nil {
		tell = p.daemon.Approve
	}
	return errors.Join(tell(), p.session.closeCall())
}

// Close takes away whatever was added for the probe.
func (p *Probe) Close() error {
	if p.remove == nil {
		return nil
	}
	return p.remove()
}
