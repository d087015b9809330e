package rig

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/creack/pty"

	"github.com/flocktop/flocktop/internal/sandbox"
)

// Spawn starts a program that runs until the story ends, with more NAME=value pairs in its environment.
func (w *World) Spawn(env []string, program string, args ...string) (pid int) {
	w.Helper()
	cmd := sandbox.Exec(w.Context(), "env", append(append(env[:len(env):len(env)], program), args...)...)
	var output strings.Builder
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &output, &output, pollInterval
	w.Must(cmd.Start())
	w.Cleanup(func() {
		if _ = cmd.Wait(); w.Failed() {
			w.Logf("%s printed:\n%s", program, &output)
		}
	})
	return cmd.Process.Pid
}

// Window is a terminal that flocktop knows nothing of, with no desktop around it.
type Window struct {
	w    *World
	keys *os.File
	log  string // the file that has all that was drawn
}

// OpenWindow runs a program, such as a tmux client, on a tty of its own.
func (w *World) OpenWindow(program string, args ...string) *Window {
	w.Helper()
	cmd := sandbox.Exec(w.Context(), "env", append([]string{"TERM=xterm-256color", program}, args...)...)
	keys, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 45, Cols: 140})
	w.Must(err)
	log, err := os.CreateTemp(sandbox.Home, "window")
	w.Must(err)
	go func() {
		_, _ = io.Copy(log, keys)
		_ = cmd.Wait()
	}()
	return &Window{w, keys, log.Name()}
}

// UntilDrew waits for text to have been drawn, at any time. Nothing else shows what a tmux popup holds.
func (win *Window) UntilDrew(text string) {
	win.w.Helper()
	win.w.UntilPrints("", "grep", "-qF", text, win.log)
}

// Send writes what a terminal would, for keys or for a change of focus.
func (win *Window) Send(bytes string) {
	win.w.Helper()
	_, err := win.keys.WriteString(bytes)
	win.w.Must(err)
}

// UntilPrints waits for a command's output to hold some text, and returns that output.
func (w *World) UntilPrints(want, program string, args ...string) (output string) {
	w.Helper()
	w.Until(func() error {
		out, err := sandbox.Exec(w.Context(), program, args...).CombinedOutput()
		if output = string(out); err != nil || !strings.Contains(output, want) {
			return errors.Join(err, fmt.Errorf("%s %q prints %q, want %q in it", program, args, out, want))
		}
		return nil
	})
	return output
}

// StartX11 starts a display with a window manager, and returns its DISPLAY=… pair.
func (w *World) StartX11() string {
	w.Helper()
	w.Need("Xvfb", "xvfb")
	w.Need("openbox", "openbox")
	w.Need("wmctrl", "wmctrl")
	w.Need("xprop", "x11-utils")
	const display = "DISPLAY=:7"
	w.Must(os.MkdirAll("/tmp/.X11-unix", 0o700))
	w.Spawn(nil, "Xvfb", ":7", "-noreset", "-screen", "0", "1024x768x24")
	w.UntilPrints("", "env", display, "xprop", "-root")
	const ready = sandbox.Home + "/openbox-ready"
	w.Spawn([]string{display}, "openbox", "--startup", "touch "+ready)
	w.UntilExists(ready)
	return display
}

// StartSway starts sway without a screen, and returns the path of its socket.
func (w *World) StartSway() (socket string) {
	w.Helper()
	w.Need("sway", "sway")
	const config = sandbox.Home + "/sway.conf"
	w.WriteFile(config, "xwayland disable\nswaybg_command -\n")
	socket = sandbox.Home + "/sway.sock"
	w.Spawn([]string{"SWAYSOCK=" + socket, "WLR_BACKENDS=headless", "WLR_RENDERER=pixman", "WLR_LIBINPUT_NO_DEVICES=1"}, "sway", "-c", config)
	w.UntilPrints("HEADLESS", "swaymsg", "-s", socket, "-t", "get_outputs")
	return socket
}

// LookAlike is a process that passes for Claude Code, where a real agent would add nothing.
// It shows each byte that it is sent.
type LookAlike struct {
	Command string // the path of a script that becomes the process
	w       *World
}

// NewLookAlike prepares one for a terminal to run.
func (w *World) NewLookAlike(name string) LookAlike {
	w.Helper()
	cat, err := exec.LookPath("cat")
	w.Must(err)
	dir := filepath.Join(sandbox.Home, name)
	script := dir + "/start"
	w.WriteFile(script, "#!/bin/sh\ncd "+dir+"\nstty -icanon\necho '❯ ─ "+name+"'\necho $$ >new; mv new pid\nexec ./claude >/dev/null\n")
	w.Run("chmod", "+x", script)
	w.Must(os.Symlink(cat, dir+"/claude"))
	return LookAlike{script, w}
}

// PID waits for it to run.
func (l LookAlike) PID() int {
	l.w.Helper()
	file := filepath.Dir(l.Command) + "/pid"
	l.w.UntilExists(file)
	pid, err := strconv.Atoi(l.w.Run("cat", file))
	l.w.Must(err)
	return pid
}

// ID is the id under which flocktop should list it.
func (l LookAlike) ID() string { return "claude:pid-" + strconv.Itoa(l.PID()) }

// In checks the kind of a session's terminal, and its place there.
func In(kind, location string) Check {
	return func(s Session) error {
		if s.Terminal == nil {
			return errors.New("terminal is null")
		}
		return errors.Join(same("terminal.kind", s.Terminal.Kind, kind), same("terminal.location", s.Terminal.Location, location))
	}
}
