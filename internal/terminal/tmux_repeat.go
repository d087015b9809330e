package terminal

import (
	"bufio"
	"context"
	"crypto/rand"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// rounds is how many answers share one client, whose start costs as much as ten of them. A command line holds 16 KB.
const rounds = 32

func (t *tmux) repeatPanes(ctx context.Context, socket string, pace time.Duration, answer func([]Pane)) {
	var (
		last  string
		panes []Pane
	)
	t.repeat(ctx, socket, pace, listPanes(), func(listing string) bool {
		if listing != last {
			var err error
			if panes, err = parsePanes(socket, listing); err != nil {
				return false
			}
		}
		last = listing
		answer(panes)
		return true
	})
}

func (t *tmux) repeatRead(ctx context.Context, pane board.Terminal, pace time.Duration, answer func(string)) {
	t.repeat(ctx, pane.Address, pace, capturePane(pane), func(screen string) bool {
		answer(screen)
		return true
	})
}

// repeat has the server pause between the commands of one client. Unlike one in control mode, that client attaches
// to no session, so the user's hooks and status line never know of it. Before tmux 3.2 it gives no answer.
func (*tmux) repeat(ctx context.Context, socket string, pace time.Duration, command []string, answer func(string) bool) {
	end := rand.Text() // no screen can hold it
	args := []string{"-u", "-S", socket}
	for range rounds {
		args = append(append(args, command...), ";", "display-message", "-p", end, ";", "run-shell", "-d", strconv.FormatFloat(pace.Seconds(), 'f', 3, 64), ";")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	client := exec.CommandContext(ctx, "tmux", args[:len(args)-1]...)
	client.SysProcAttr = apart()
	output, err := client.StdoutPipe()
	if err != nil || client.Start() != nil {
		return
	}
	defer context.AfterFunc(ctx, func() { _ = output.Close() })() // a hung server holds the other end too
	hung := time.AfterFunc(answerWithin, cancel)
	defer hung.Stop()

	var text strings.Builder
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if string(lines.Bytes()) != end {
			text.Write(lines.Bytes())
			text.WriteByte('\n')
			continue
		}
		if hung.Reset(pace + answerWithin); !answer(text.String()) {
			break
		}
		text.Reset()
	}
	cancel()
	_ = client.Wait() // a single question will tell what is wrong
}
