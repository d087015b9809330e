package rig

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/sandbox"
)

// DefaultServer is the name of the server that plain tmux talks to.
const DefaultServer = "default"

// Tmux is one tmux server. It has one session, "work", with a window for each pane.
type Tmux struct {
	Name string

	w       *World
	started bool
}

// Tmux returns the server of that name. It starts with its first pane.
func (w *World) Tmux(name string) *Tmux {
	w.Helper()
	w.Need("tmux", "tmux")
	if w.servers[name] == nil {
		w.servers[name] = &Tmux{Name: name, w: w}
	}
	return w.servers[name]
}

// Run runs a tmux command on this server.
func (s *Tmux) Run(args ...string) string {
	s.w.Helper()
	return s.w.Run("tmux", append([]string{"-L", s.Name, "-f", "/dev/null"}, args...)...)
}

// PID is the server's process.
func (s *Tmux) PID() int {
	s.w.Helper()
	pid, err := strconv.Atoi(s.Run("display-message", "-p", "#{pid}"))
	s.w.Must(err)
	return pid
}

// Pane is a tmux pane with a shell in it, which outlives what the user starts there.
type Pane struct {
	Server   *Tmux
	ID       string // "%3"
	Location string // "work:2.0"
	TTY      string

	w     *World
	shell int
}

// Open opens a window with a shell in dir, and with more NAME=value pairs in its environment.
func (s *Tmux) Open(dir string, env ...string) *Pane {
	s.w.Helper()
	args := []string{"new-window", "-t", "work:"}
	if !s.started {
		args = []string{"new-session", "-s", "work", "-x", "140", "-y", "45"}
		s.started = true
	}
	args = append(args, "-d", "-c", dir, "-P", "-F",
		"#{pane_id} #{session_name}:#{window_index}.#{pane_index} #{pane_tty} #{pane_pid}", "env", "PS1="+shellPrompt)
	args = append(append(args, env...), "bash", "--noprofile", "--norc")

	p := &Pane{Server: s, w: s.w}
	_, err := fmt.Sscan(s.Run(args...), &p.ID, &p.Location, &p.TTY, &p.shell)
	s.w.Must(err)
	reporter := cmp.Or(s.w.outer, s.w)
	reporter.panes = append(reporter.panes, p)
	p.UntilShows(shellPrompt)
	return p
}

const shellPrompt = "shell>"

// Screen is the text that the pane shows.
func (p *Pane) Screen() string {
	p.w.Helper()
	return p.Server.Run("capture-pane", "-p", "-t", p.ID)
}

// Title is the title that the program in the pane has set.
func (p *Pane) Title() string {
	p.w.Helper()
	return p.Server.Run("display-message", "-p", "-t", p.ID, "#{pane_title}")
}

// Press sends keys by their tmux names, such as "Escape" or "C-z".
func (p *Pane) Press(keys ...string) {
	p.w.Helper()
	p.Server.Run(append([]string{"send-keys", "-t", p.ID}, keys...)...)
}

// Read takes the moment that a person needs to read the screen. The agents and flocktop ignore an answer that
// comes sooner, lest it was meant for what was there before. Nothing shows when they are ready, and an answer is
// not safe to repeat, so this is the stories' one fixed delay.
func (p *Pane) Read() { time.Sleep(time.Second) }

// Paste puts text in as one bracketed paste.
func (p *Pane) Paste(text string) {
	p.w.Helper()
	p.Server.Run("set-buffer", "--", text, ";", "paste-buffer", "-p", "-d", "-t", p.ID)
}

// Type enters a command at the shell's prompt.
func (p *Pane) Type(argv ...string) {
	p.w.Helper()
	var line strings.Builder
	for _, word := range argv {
		line.WriteString("'" + strings.ReplaceAll(word, "'", `'\''`) + "' ")
	}
	p.Press("-l", line.String())
	p.Press("Enter")
}

// Reclaim waits until the shell takes commands again. The terminal's answers to a program that
// has died may still arrive, and spoil the first line that is typed.
func (p *Pane) Reclaim() {
	p.w.Helper()
	word := rand.Text()[:8]
	p.w.Until(func() error {
		if strings.Contains(p.Screen(), "back "+word) {
			return nil
		}
		p.Press("C-u")
		p.Type("echo", "back", word)
		return fmt.Errorf("the shell in pane %s takes no commands", p.ID)
	})
}

// UntilShows waits for text to be on the screen.
func (p *Pane) UntilShows(text string) {
	p.w.Helper()
	p.UntilMatches(regexp.QuoteMeta(text))
}

// UntilMatches waits for the screen to match a regular expression, in which ^ and $ match at each line.
func (p *Pane) UntilMatches(pattern string) {
	p.w.Helper()
	p.matchesWithin(patience, pattern)
}

// untilStarted is UntilShows for the first screen of an agent that is slow to start.
func (p *Pane) untilStarted(text string) {
	p.w.Helper()
	p.matchesWithin(startTime, regexp.QuoteMeta(text))
}

func (p *Pane) matchesWithin(limit time.Duration, pattern string) {
	p.w.Helper()
	re := regexp.MustCompile("(?m)" + pattern)
	p.w.within(limit, func() error {
		if !re.MatchString(p.Screen()) {
			return fmt.Errorf("pane %s does not show `%s`", p.ID, pattern)
		}
		return nil
	})
}

// UntilTitled waits for the pane's title to contain text.
func (p *Pane) UntilTitled(text string) {
	p.w.Helper()
	p.w.Until(func() error {
		if title := p.Title(); !strings.Contains(title, text) {
			return fmt.Errorf("pane %s has the title %q, want %q in it", p.ID, title, text)
		}
		return nil
	})
}

// untilRunning waits for the shell to have started a program, through a launcher or not.
func (p *Pane) untilRunning(program string) (pid int) {
	p.w.Helper()
	p.w.Until(func() error {
		var found bool
		if pid, found = nearestDescendant(p.shell, program); !found {
			return fmt.Errorf("pane %s does not run %s", p.ID, program)
		}
		return nil
	})
	return pid
}

var blankLines = regexp.MustCompile(`\n{2,}`)

// lastWords is the screen for a failure's report. The story is over by then, and the server may be hung.
func (p *Pane) lastWords() string {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	capture := sandbox.Exec(ctx, "tmux", "-L", p.Server.Name, "capture-pane", "-p", "-t", p.ID)
	capture.WaitDelay = time.Second // a tmux client hands its output to the server
	screen, err := capture.Output()
	if err != nil {
		return err.Error()
	}
	return blankLines.ReplaceAllString(string(screen), "\n")
}
