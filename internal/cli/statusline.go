package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/all"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/glance"
	"github.com/flocktop/flocktop/internal/hook"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/plan"
	"github.com/flocktop/flocktop/internal/wire"
)

const (
	statusInputPatience = time.Second
	// statusPatience bounds the user's own command, and a look at the machine.
	statusPatience = 10 * time.Second
)

// statusReport is what `statusline --json` prints. All is null while nothing recent is known.
type statusReport struct {
	Schema        int                `json:"schema"`
	GeneratedAt   *string            `json:"generated_at"`
	Sessions      *[]glance.Session  `json:"sessions"`
	Leftovers     *[]glance.Leftover `json:"leftovers"`
	LeftoversText *string            `json:"leftovers_text"`
}

// statuslineCommand is there for its help and completion. Run hands a real call straight to statusLine.
func statuslineCommand(env *Env) *cobra.Command {
	command := &cobra.Command{
		Use:   "statusline [-- COMMAND...]",
		Short: "Print one line for an agent's status line",
		Long: `Print one line for an agent's status line: the other sessions that need you,
and the leftovers. It always exits 0.

COMMAND is your own status line. It gets the same stdin, and its output comes
first. The line is made from a summary that all sessions share, and that is
renewed in the background every few seconds while any of them asks.`,
		Example: `  flocktop hooks install --statusline     # sets it up, around your own
  flocktop statusline -- ~/bin/my-line`,
		Run: func(_ *cobra.Command, args []string) { env.statusLine(append([]string{"--"}, args...)) },
	}
	command.Flags().String("provider", "", "the `NAME` of the agent that writes to stdin (default claude)")
	command.Flags().Bool("refresh", false, "renew the summary first")
	command.Flags().Bool("json", false, "print the summary as JSON, renewed first if that is due")
	return command
}

func isStatusLineCall(args []string) bool {
	return len(args) > 0 && args[0] == "statusline" && (len(args) != 2 || args[1] != "--help" && args[1] != "-h")
}

// statusLine ignores the flags that it does not know, and every failure: the agent would show nothing at all.
func (env *Env) statusLine(args []string) {
	defer func() { _ = recover() }()
	var wrapped []string
	if at := slices.Index(args, "--"); at >= 0 {
		args, wrapped = args[:at], args[at+1:]
	}
	asJSON, input := slices.Contains(args, "--json"), env.statusInput()
	ownLine := len(wrapped) > 0 && !asJSON
	var own []byte
	if ownLine {
		own = env.runOwnLine(wrapped, input)
	}
	signal.Ignore(syscall.SIGPIPE) // only now, or the user's command would inherit that
	_, _ = env.Stdout.Write(own)

	s, _ := env.setup() // with a mistake in the settings, the defaults apply
	if s.home == "" {
		return
	}
	asker := env.hearStatus(s, providerIn(args), input)
	summary := env.summary(s, slices.Contains(args, "--refresh"), asJSON || env.Interactive).Without(asker)
	if asJSON {
		_ = wire.Write(env.Stdout, statusReportOf(summary), env.Interactive)
		return
	}
	line := summary.Line()
	if len(line) == 0 && summary.Looked && !ownLine {
		line = display.Text(display.Faint, "○ no other session needs you")
	}
	if len(line) == 0 {
		return
	}
	if len(own) > 0 && own[len(own)-1] != '\n' {
		fmt.Fprintln(env.Stdout)
	}
	fmt.Fprintln(env.Stdout, env.legible(env.statusPalette().Render(line)))
}

// statusPalette has colour though stdout is a pipe, as the agent passes it on to a terminal.
func (env *Env) statusPalette() *display.Palette {
	if env.Getenv("NO_COLOR") != "" {
		return new(display.Palette)
	}
	return new(env.style.theme.Palette(display.DarkBackground))
}

// statusInput returns what has come on stdin by its end, or by the time that patience runs out.
func (env *Env) statusInput() (input []byte) {
	if env.Attended || env.Stdin == nil {
		return nil
	}
	chunks, late := make(chan []byte), time.After(statusInputPatience)
	go func() {
		defer close(chunks)
		limited, buffer := io.LimitReader(env.Stdin, hook.MaxPayload), make([]byte, 8<<10)
		for err := error(nil); err == nil; {
			var n int
			n, err = limited.Read(buffer)
			chunks <- bytes.Clone(buffer[:n])
		}
	}()
	for {
		select {
		case chunk, more := <-chunks:
			if input = append(input, chunk...); !more {
				return input
			}
		case <-late:
			return input
		}
	}
}

// runOwnLine returns a command's output.
func (env *Env) runOwnLine(argv []string, input []byte) []byte {
	ctx, cancel := context.WithTimeout(env.Context, statusPatience)
	defer cancel()
	var output bytes.Buffer
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(input), &output, struct{ io.Writer }{env.Stderr}
	command.WaitDelay = 100 * time.Millisecond // what it left in the background may hold its pipes, but never the agent's
	if err := command.Run(); command.ProcessState == nil {
		env.remark("%v", err)
	}
	return output.Bytes()
}

// hearStatus keeps the plan limits that an agent tells, and returns the id of the session that asks.
func (env *Env) hearStatus(s setup, provider string, input []byte) string {
	for _, a := range all.Agents() {
		if host, ok := a.(agent.StatusLineHost); ok && (provider == "" || a.Name() == hook.AgentNamed(provider, all.Agents())) {
			status := host.ReadStatus(input, s.home, env.Getenv)
			_ = plan.KeepLimits(s.dirs.State, a.Name(), status, env.Now())
			return a.Name() + ":" + status.Session
		}
	}
	return ""
}

// summary has a stale summary renewed: in the background, unless the caller can wait.
func (env *Env) summary(s setup, refresh, canWait bool) glance.Summary {
	shared := glance.In(s.dirs.Cache)
	summary, due := shared.Read(env.Now())
	if !refresh && (!due || !shared.Claim(env.Now())) {
		return summary
	}
	if !refresh && !canWait && env.Detach != nil {
		_ = env.Detach("statusline", "--refresh")
		return summary
	}
	shared.Refresh(func() (*board.Board, error) {
		ctx, cancel := context.WithTimeout(env.Context, statusPatience)
		defer cancel()
		m, err := env.monitor(s)
		if err != nil {
			return nil, err
		}
		defer m.Close()
		return m.Snapshot(ctx, monitor.Query{Haste: monitor.Hasty})
	})
	summary, _ = shared.Read(env.Now())
	return summary
}

func statusReportOf(summary glance.Summary) statusReport {
	report := statusReport{Schema: wire.Schema}
	if !summary.At.IsZero() {
		report.GeneratedAt, report.Sessions = new(summary.At.UTC().Format(time.RFC3339)), new(append([]glance.Session{}, summary.Sessions...))
	}
	if summary.Looked {
		report.Leftovers, report.LeftoversText = new(append([]glance.Leftover{}, summary.Leftovers...)), &summary.LeftoversText
	}
	return report
}
