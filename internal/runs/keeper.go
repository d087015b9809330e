package runs

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/text"
)

// KeepVerb is the hidden command that is a keeper. Its argument is the run's folder.
const KeepVerb = "keep-run"

// grace is how long an agent has to end when it is asked to, and its children to let go of its output.
const grace = 4 * time.Second

// KeptBy returns the run that a flocktop keeps, if it is a keeper.
func KeptBy(flocktop *proc.Process) (Dir, bool) {
	if args := flocktop.Args(); len(args) == 3 && args[1] == KeepVerb && flocktop.Mine() {
		return Dir(args[2]), true
	}
	return "", false
}

// Keeper runs one agent to its end.
type Keeper struct {
	Dir   Dir
	Self  proc.ID
	Agent agent.Headless
	// Command returns the agent's program, with what it is given, in a folder.
	Command func(args []string, folder string) *exec.Cmd
	Now     func() time.Time
}

// Keep returns when the agent has ended, which the end of the context asks it to. It fails only if that could not be started.
func (k *Keeper) Keep(ctx context.Context) error {
	r, err := k.Dir.Record().Read()
	if err != nil {
		return err
	}
	job := agent.Job{Model: r.Model, AllowWrites: r.AllowWrites, PromptFile: k.Dir.prompt(), PolicyFile: k.Dir.join("policy.toml")}
	job.Ask = func(args ...string) ([]byte, error) { return ask(ctx, k.Command(args, r.Folder)) }
	how, err := k.Agent.Invoke(job)
	if err != nil {
		return err
	}
	if how.Policy != "" {
		if err := os.WriteFile(job.PolicyFile, []byte(how.Policy), 0o600); err != nil {
			return err
		}
	}
	prompt, err := os.Open(job.PromptFile)
	if err != nil {
		return err
	}
	defer func() { _ = prompt.Close() }()

	var failure string
	var complaint lastWords
	begun := make(chan struct{}) // the record is not the stream's until then
	stream := newOutput(k.Dir.Stream(), func(line []byte) {
		<-begun
		heard := k.Agent.Hear(line)
		if failure = cmp.Or(heard.Failure, failure); r.Session == "" && agent.LooksLikeID(heard.Session) {
			r.Session = heard.Session
			_ = k.Dir.Record().Write(r) // a full disk must not end the work
		}
	})
	remarks := newOutput(k.Dir.join("stderr.txt"), complaint.add)
	command := k.Command(how.Args, r.Folder)
	command.Stdin, command.Stdout, command.Stderr, command.WaitDelay = prompt, stream, remarks, grace
	inOwnGroup(command)
	if err := cmp.Or(stream.err, remarks.err); err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	r.Status, r.KeeperPID, r.KeeperAt, r.StartedAt = board.RunRunning, k.Self.PID, k.Self.Start, k.Now().UTC()
	unrecorded := k.Dir.Record().Write(r)
	close(begun)
	if unrecorded != nil { // nobody could see it, or stop it
		endGroup(command.Process, true)
	}
	exit := await(ctx, command)
	stream.close()
	remarks.close()
	if unrecorded != nil {
		return unrecorded
	}

	_, unmarked := os.Stat(k.Dir.stopMark())
	r.conclude(exit, ctx.Err() != nil || unmarked == nil, failure, complaint.String())
	r.EndedAt = k.Now().UTC()
	return k.Dir.Record().Write(r)
}

func ask(ctx context.Context, command *exec.Cmd) ([]byte, error) {
	var answer, remarks bytes.Buffer
	command.Stdout, command.Stderr, command.WaitDelay = &answer, &remarks, grace
	inOwnGroup(command)
	if err := command.Start(); err != nil {
		return nil, err
	}
	if exit := await(ctx, command); !exit.Success() {
		return nil, errors.New(cmp.Or(text.Line(text.Mask(remarks.String()), agent.MaxMessage), exit.String()))
	}
	return answer.Bytes(), nil
}

// await ends the command once the context has ended: first by asking.
func await(ctx context.Context, command *exec.Cmd) *os.ProcessState {
	exited := make(chan struct{})
	go func() {
		_ = command.Wait() // its state tells all
		close(exited)
	}()
	select {
	case <-exited:
		return command.ProcessState
	case <-ctx.Done():
	}
	endGroup(command.Process, false)
	select {
	case <-exited:
	case <-time.After(grace):
		endGroup(command.Process, true)
		<-exited
	}
	return command.ProcessState
}

// conclude trusts the agent's stream over its exit code, as some exit with 0 after a failure, or when they are stopped.
func (r *Record) conclude(exit *os.ProcessState, stopped bool, failure, complaint string) {
	if exit.Exited() && !stopped {
		r.ExitCode = new(exit.ExitCode())
	}
	switch {
	case stopped:
		r.Status = board.RunStopped
	case exit.Success() && failure == "":
		r.Status = board.RunCompleted
	default:
		if failure == "" && (complaint == "" || !exit.Exited()) {
			failure = fmt.Sprintf("%s ended: %v", r.Agent, exit)
		}
		r.Status, r.Error = board.RunFailed, text.Line(text.Mask(cmp.Or(failure, complaint)), agent.MaxMessage)
	}
}

// Detach starts a run's keeper, and returns once that has started the agent. The keeper has
// our environment, which may hold the agent's key, and nothing else of ours.
func Detach(ctx context.Context, program string, d Dir) error {
	const startWithin, lookEvery = 30 * time.Second, 10 * time.Millisecond
	complaints, err := os.OpenFile(d.join("keeper.txt"), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	command := exec.Command(program, KeepVerb, string(d)) //nolint:noctx // it outlives us
	command.Stderr = complaints
	detach(command)
	if err := errors.Join(command.Start(), complaints.Close()); err != nil {
		return err
	}
	exited, cancel := context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		_ = command.Wait() // or it would stay defunct below a board
		cancel()
	}()
	for deadline := time.Now().Add(startWithin); time.Now().Before(deadline); time.Sleep(lookEvery) {
		gone := exited.Err() != nil
		if r, _ := d.Record().Read(); r.Status != "" {
			return nil
		}
		if gone {
			said, _ := os.ReadFile(complaints.Name())
			return errors.New(cmp.Or(strings.TrimPrefix(strings.TrimSpace(string(said)), "flocktop: "), "the run's keeper ended at once"))
		}
	}
	endGroup(command.Process, false)
	return errors.New("the run's keeper did not start in time")
}
