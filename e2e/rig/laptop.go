package rig

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/sandbox"
)

// LaptopHome is the user's home on the second machine.
const LaptopHome = "/tmp/laptop"

// Laptop starts a second machine, with a process table, a name and a home of its own. It shares the story's
// loopback, and sees none of its processes. Its World runs commands and tmux there, and has no watcher.
func (w *World) Laptop() *World {
	w.Helper()
	w.Need("nsenter", "util-linux")
	const keeper = "sleep 86399"
	w.WriteFile(LaptopHome+"/.hushlogin", "")
	// Process 1 is a shell in wait, which reaps orphans. It ends with the sandbox.
	boot := sandbox.Exec(context.WithoutCancel(w.Context()), "unshare", "--user", "--map-current-user", "--keep-caps", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc",
		"bash", "-c", "hostname laptop; "+keeper+" & wait")
	w.Must(boot.Start())
	laptop := &World{T: w.T, Model: w.Model, outer: w, servers: map[string]*Tmux{}, enter: []string{
		"nsenter", "--target", strconv.Itoa(w.PIDOf(keeper)), "--user", "--preserve-credentials", "--uts", "--pid", "--mount", "--", "env", "HOME=" + LaptopHome,
	}}
	w.Cleanup(func() {
		if w.Failed() {
			w.Logf("the laptop's last board from list --json:\n%s", laptop.lastList)
		}
	})
	return laptop
}

// UntilNoneRuns waits until no process, on either machine, has these words in its command line.
func (w *World) UntilNoneRuns(words string) {
	w.Helper()
	w.Until(func() error {
		for _, p := range processes() {
			if strings.Contains(p.command, words) {
				return fmt.Errorf("%q still runs", p.command)
			}
		}
		return nil
	})
}
