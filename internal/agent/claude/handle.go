package claude

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
)

// armTime is how long a new dialog ignores keys, or lets them fall into the message box.
const armTime = 800 * time.Millisecond

// handle returns the ways to act on a run, once its signals are known.
func (r *run) handle(pass *agent.Pass, s *session) agent.Handle {
	h := agent.Handle{Box: messageBox(), Resting: s != nil && !s.main.Active()}
	if r.asking != nil {
		h.Dialog = r.dialogKeys(pass, s)
	}
	if r.file != nil && r.file.background() {
		job := cmp.Or(r.file.JobID, r.id)
		h.Attach = homes.Command(pass, r.home, r.cwd(), "claude", "attach", job)
		stop := homes.Command(pass, r.home, "", cmp.Or(r.process.Exe(), "claude"), "stop", job)
		// Its daemon would take a signal for a crash.
		h.Stop = func(ctx context.Context) error { return runCommand(ctx, stop) }
	}
	return h
}

func (r *run) dialogKeys(pass *agent.Pass, s *session) *agent.Dialog {
	open := openCalls(s)
	var rivals []agent.Call
	if at := slices.IndexFunc(open, func(c candidate) bool { return c.call == r.asking }); at >= 0 {
		for _, other := range open {
			if other.by != open[at].by { // one agent's calls ask in their order
				rivals = append(rivals, *other.call)
			}
		}
	}
	// One dialog can take another's place with no change of status.
	opened := pass.Now
	if r.file != nil && r.file.StatusUpdatedAt > 0 && len(open) == 1 && !s.hasRunningSubagent() {
		opened = millis(r.file.StatusUpdatedAt)
	}
	return &agent.Dialog{ReadyAt: opened.Add(armTime), Next: answerKeys(*r.asking, rivals)}
}

func runCommand(ctx context.Context, command *agent.Command) error {
	cmd := exec.CommandContext(ctx, command.Args[0], command.Args[1:]...)
	cmd.Env, cmd.WaitDelay = append(slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, homeVariable+"=")
	}), command.Env...), time.Second
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("claude %s: %w: %s", command.Args[1], err, strings.TrimSpace(string(out)))
	}
	return nil
}
