//go:build linux

package workload

import (
	"errors"
	"slices"
	"strconv"

	"github.com/flocktop/flocktop/bench/lookalike"
	"github.com/flocktop/flocktop/bench/transcript"
)

// deadPID is the first of some pids that no process has: a sandbox counts from 1, and never gets this far.
const deadPID = 4_000_000

// startBystanders starts everything that is not a live session.
func (w *Workload) startBystanders(shape Shape) error {
	// The user's own programs, which a careless monitor takes for an agent's.
	devServer := lookalike.Command("node node_modules/.bin/next dev")
	devServer.Port = 3000
	for _, tree := range []lookalike.Process{
		lookalike.Command("pnpm dev", devServer), lookalike.Command("nvim claude"), lookalike.Command("less " + w.past[0].Path),
	} {
		if _, err := w.runInPane(w.live[0].Cwd, tree); err != nil {
			return err
		}
	}
	database := lookalike.Process{Argv: []string{"mysqld"}, Label: "database", Port: 3306, Cwd: home()}
	trees := slices.Concat(w.leftovers(), w.detachedHelpers(), []lookalike.Process{database, lookalike.Command("codex-sync --all")})
	pids, err := w.startOrphans(trees)
	if err != nil {
		return err
	}
	if err := w.writeStaleFiles(pids[database.Label]); err != nil {
		return err
	}
	_, err = w.startOrphans(w.desktop(shape.Processes - countProcesses()))
	return err
}

func (w *Workload) startOrphans(trees []lookalike.Process) (map[string]int, error) {
	for _, tree := range trees {
		if tree.Cwd == "" {
			tree.Cwd = home()
		}
		if err := w.launcher.Orphan(tree); err != nil {
			return nil, err
		}
	}
	return w.launcher.Wait()
}

// leftovers are what the first past sessions left running.
func (w *Workload) leftovers() []lookalike.Process {
	command := lookalike.Command
	trees := []lookalike.Process{
		command("pnpm storybook", command("node node_modules/.bin/storybook dev", command("esbuild --service"))),
		command("python3 -m uvicorn app:main"),
		command("chromium --headless", command("chromium --type=zygote"), command("chromium --type=renderer")),
		command("node node_modules/.bin/jest --watch"),
		command("cargo watch"),
		command("node mock-server.js"),
	}
	for i := range trees {
		trees[i].Cwd, trees[i].Env = w.past[i].Cwd, toolEnvironment(w.past[i], strconv.Itoa(deadPID+i))
		if i < len(trees)/2 {
			trees[i].Port = 6006 + i
		}
	}
	return trees
}

// detachedHelpers have left the process tree of a session that is still alive.
func (w *Workload) detachedHelpers() []lookalike.Process {
	var helpers []lookalike.Process
	for _, s := range w.live {
		if s.activity == runningTool {
			helper := lookalike.Command("watchman --foreground")
			helper.Cwd, helper.Env = s.Cwd, toolEnvironment(s.Transcript, strconv.Itoa(s.pid))
			helpers = append(helpers, helper)
		}
	}
	return helpers
}

// writeStaleFiles leaves what killed agents leave: a lock that nobody holds, and session files whose pid is free or reused.
func (w *Workload) writeStaleFiles(reusedPID int) error {
	var errs []error
	pids := []int{deadPID, reusedPID}
	for _, t := range w.past[:justEnded] {
		if t.Agent == transcript.Codex {
			errs = append(errs, writeFile(t.LockPath(), ""))
			continue
		}
		killed := session{Transcript: t, role: role{activity: thinking}, pid: pids[0]}
		errs, pids = append(errs, killed.writeSessionFileOf("1")), pids[1:]
	}
	return errors.Join(errs...)
}

// desktop returns count processes that have nothing to do with agents, in families of up to a dozen.
func (w *Workload) desktop(count int) []lookalike.Process {
	var trees []lookalike.Process
	for count > 0 {
		line := w.dice.Pick("thunderbird -contentproc", "discord --type=utility", "rust-analyzer", "wireplumber", "dockerd -H fd://",
			"node eslint-server.js --stdio", "python3 -m ipykernel", "java -jar gradle-daemon.jar", "ssh -T build", "gvfsd")
		children := slices.Repeat([]lookalike.Process{lookalike.Command(line)}, min(w.dice.IntN(12), count-1))
		tree := lookalike.Command(line, children...)
		trees, count = append(trees, tree), count-tree.Count()
	}
	return trees
}
