package codex

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/skim"
)

// armTime covers the moment in which a new dialog drops keys.
const armTime = 500 * time.Millisecond

// leaveScreen undoes what Codex leaves behind on SIGTERM: its keyboard protocols, its reports of
// focus and pastes, the alternate screen and a hidden cursor.
const leaveScreen = "\x1b[<u\x1b[>4;0m\x1b[?1004l\x1b[?2004l\x1b[?1007l\x1b[?1049l\x1b[<u\x1b[0m\x1b[?25h"

// handle returns the ways to act on a row, once its signals are known.
func (r row) handle(pass *agent.Pass) agent.Handle {
	h, t := agent.Handle{Box: messageBox(), Tidy: leaveScreen}, r.thread
	h.Resting = t.report == nil && t.current() && !t.rollout.Active()
	if t.shared {
		h.Attach = homes.Command(pass, t.home, t.cwd(), "codex", "resume", t.id)
	}
	if t.report != nil {
		remote := remote{socket: t.report.socket}
		for _, member := range t.family() {
			remote.threads = append(remote.threads, member.id)
		}
		h.Send, h.Interrupt, h.Stop = remote.send, remote.interrupt, remote.stop
	}
	// The first that waits is the one whose prompt is shown.
	for _, member := range t.family() {
		switch report := member.report; {
		case member.shown != nil:
			h.Dialog = &agent.Dialog{ReadyAt: pass.Now.Add(armTime), Next: answerKeys(*member.shown)}
		case report == nil || !report.Status.waits():
			continue
		case len(report.requests) > 0 && report.requests[0].answerable():
			h.Answer = func(ctx context.Context, answer string) error {
				return report.requests[0].answer(ctx, report.conn, remote{report.socket, []string{member.id}}, answer)
			}
		}
		break
	}
	return h
}

// remote acts on a thread and its subagents, through a connection of its own.
type remote struct {
	socket  string
	threads []string // the session's first
}

func (r remote) connected(act func(*connection) error) error {
	conn, err := dial(r.socket, func(message) {}, func() {})
	if err != nil {
		return err
	}
	defer conn.hangUp()
	return act(conn)
}

type queuedMessage struct {
	ThreadID string      `json:"threadId"`
	ID       string      `json:"clientUserMessageId"`
	Input    []textInput `json:"input"`
}

type textInput struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type queuedStart struct {
	ThreadID     string `json:"threadId"`
	SubmissionID string `json:"queuedSubmissionId"`
}

// send queues a prompt, and starts it. An idle thread would do that itself, but not after an interrupt or a denial.
func (r remote) send(_ context.Context, text string) error {
	params, err := json.Marshal(queuedMessage{r.threads[0], rand.Text(), []textInput{{"text", text}}})
	if err != nil {
		return err
	}
	return r.connected(func(conn *connection) error {
		queued, err := conn.call("thread/queue/add", params)
		if err != nil {
			return err
		}
		if params, err = json.Marshal(queuedStart{r.threads[0], skim.New(queued).Find("queuedSubmission", "id").Text()}); err != nil {
			return err
		}
		if _, err = conn.call("thread/queue/start", params); fatal(err) {
			return err
		}
		return nil // if that was refused, it has begun already or waits for the turn under way
	})
}

func (r remote) interrupt(context.Context) error {
	return r.connected(func(conn *connection) (err error) {
		for _, id := range r.threads {
			err = errors.Join(err, interruptTurn(conn, id))
		}
		return err
	})
}

// stop leaves the threads nothing to do. The daemon unloads them a minute after their terminal has gone.
func (r remote) stop(context.Context) error {
	return r.connected(func(conn *connection) (err error) {
		for _, id := range r.threads {
			interruptErr := interruptTurn(conn, id)
			_, cleanErr := conn.callThread("thread/backgroundTerminals/clean", threadParams{ThreadID: id})
			err = errors.Join(err, interruptErr, cleanErr)
		}
		return err
	})
}

func interruptTurn(conn *connection, id string) error {
	result, err := conn.callThread("thread/read", threadParams{ThreadID: id})
	if err != nil || skim.New(result).Find("thread", "status", "type").Text() != "active" {
		return err
	}
	if result, err = conn.callThread("thread/turns/list", threadParams{ThreadID: id, Limit: 1}); err != nil {
		return err
	}
	turns := skim.New(result).Find("data")
	for range turns.Elements() {
		_, err = conn.callThread("turn/interrupt", threadParams{ThreadID: id, TurnID: turns.Find("id").Text()})
	}
	return err
}
