package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

const stateFolder = sandbox.Home + "/.local/state/flocktop"

// writer runs one flocktop after another, kills about half of them, and notes what the others promised.
type writer struct {
	w      *rig.World
	dice   *rand.Rand
	kills  *atomic.Int64
	number int
	pid    int // of its own agent

	took                   time.Duration // its last run that was not killed
	names                  []string      // that its agent may have: the last that was accepted, and those tried since
	events, doubtfulEvents int
	responses              int
}

// run reports whether the command ended by itself, and well.
func (wr *writer) run(stdin string, args ...string) bool {
	life := time.Minute
	if wr.took > 0 && wr.dice.IntN(4) > 0 || args[0] == "watch" {
		life = time.Duration(wr.dice.Float64() * 1.5 * float64(wr.took))
	}
	var output strings.Builder
	command := sandbox.Exec(context.Background(), "flocktop", args...)
	command.Stdin, command.Stderr = strings.NewReader(stdin), &output
	began := time.Now()
	if err := command.Start(); err != nil {
		wr.w.Error(err)
		return false
	}
	defer time.AfterFunc(life, func() { _ = command.Process.Kill() }).Stop()
	err := command.Wait()
	switch {
	case !command.ProcessState.Exited():
		wr.kills.Add(1)
	case err == nil:
		wr.took = time.Since(began)
	case !strings.Contains(output.String(), "lock"): // on a busy machine, it may give up its wait for a turn
		wr.w.Errorf("flocktop %q: %v: %s", args, err, &output)
	}
	return err == nil
}

func (wr *writer) step() {
	switch wr.number % 5 {
	case 0, 1:
		// Two writers share each session, and so its file.
		if wr.run(fmt.Sprintf(`{"event":"Stop","session_id":"s%d"}`, wr.number/5), "hook", "tool") {
			wr.events++
		} else {
			wr.doubtfulEvents++
		}
	case 2:
		name := fmt.Sprint("name-", wr.dice.Uint32())
		if wr.names = append(wr.names, name); wr.run("", "name", strconv.Itoa(wr.pid), name) {
			wr.names = []string{name}
		}
	case 3:
		wr.responses++
		path := fmt.Sprintf("%s/.claude/projects/-work/aaaaaaaa-0000-4000-8000-%012d.jsonl", sandbox.Home, wr.number)
		file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		if err == nil {
			_, err = file.WriteString(response(fmt.Sprint(wr.number, "_", wr.responses), ""))
			err = errors.Join(err, file.Close())
		}
		if err != nil {
			wr.w.Error(err)
		}
		wr.run("", "usage")
	case 4:
		others := [][]string{{"list", "--all", "--format", "oneline"}, {"watch"}, {"quiet", "1h"}, {"statusline", "--refresh"}, {"gc"}}
		wr.run("", others[wr.dice.IntN(len(others))]...)
	}
}

func TestKillsWhileStateIsWrittenLoseAndDoubleNothing(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		const together, wantedKills, leastSteps = 20, 200, 8
		w.WriteFile(sandbox.Home+"/.claude/projects/-work/.keep", "")
		w.Run("cp", "/bin/sleep", sandbox.Home+"/aider")
		w.Hook(`{"event":"Ask","session_id":"waits","waiting_for":"approval"}`, "tool") // so that there are alerts and a journal to write
		var (
			kills   atomic.Int64
			writers []*writer
			group   sync.WaitGroup
		)
		for number := range together {
			wr := &writer{w: w, dice: rand.New(rand.NewPCG(uint64(number), 0)), kills: &kills, number: number, names: []string{""}}
			if writers = append(writers, wr); number%5 == 2 {
				wr.pid = w.Spawn(nil, sandbox.Home+"/aider", "infinity")
				w.ExpectSession(fmt.Sprint("aider:pid-", wr.pid))
			}
		}
		for _, wr := range writers {
			group.Go(func() {
				for steps := 0; (kills.Load() < wantedKills || steps < leastSteps) && !w.Failed(); steps++ {
					wr.step()
				}
			})
		}
		group.Wait()

		responses := 0
		for _, wr := range writers {
			responses += wr.responses
			if wr.pid != 0 {
				expectOneOf(w, wr.pid, wr.names)
			}
		}
		w.Prints("flocktop usage --json | jq -c .total", 0, fmt.Sprintf(`"total":%d,`, 100*responses))
		expectEvents(w, writers)
		expectWholeFiles(w)
		w.Prints("flocktop doctor && flocktop stats", 0)
	})
}

func expectOneOf(w *rig.World, pid int, names []string) {
	got := w.Shell(fmt.Sprintf("flocktop show --json %d | jq -j '.name // empty'", pid))
	if got.ExitCode != 0 || !slices.Contains(names, got.Stdout) {
		w.Errorf("the name of %d: %+v, want one of %q", pid, got, names)
	}
}

// expectEvents allows for a hook that gave up its wait for a turn, provided that it noted so.
func expectEvents(w *rig.World, writers []*writer) {
	sum := func(files, field string) int {
		got := w.Shell(fmt.Sprintf("cd %s/hooks; for f in %s; do head -n $(wc -l <$f) $f | tail -1; done | jq -s 'map(select(.session != \"waits\").%s) | add // 0'", stateFolder, files, field))
		n, err := strconv.Atoi(strings.TrimSpace(got.Stdout))
		w.Must(err)
		return n
	}
	var sure, doubtful int
	for _, wr := range writers {
		sure, doubtful = sure+wr.events, doubtful+wr.doubtfulEvents
	}
	recorded, refused := sum("*/*.jsonl", "events"), sum("refused.jsonl", "count")
	if recorded+refused < sure || recorded > sure+doubtful || recorded == 0 {
		w.Errorf("%d events are recorded and %d refused, of %d hooks that ended and %d that were killed", recorded, refused, sure, doubtful)
	}
}

// expectWholeFiles reads the state without flocktop, which would pass over some damage in silence.
func expectWholeFiles(w *rig.World) {
	w.Must(filepath.WalkDir(stateFolder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasPrefix(filepath.Ext(path), ".json") || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		content, err := os.ReadFile(path)
		values := []string{string(content)}
		if filepath.Ext(path) == ".jsonl" {
			values = slices.Collect(strings.Lines(string(content[:bytes.LastIndexByte(content, '\n')+1]))) // a line counts once it ends
		}
		if slices.ContainsFunc(values, func(value string) bool { return !json.Valid([]byte(value)) }) {
			w.Errorf("%s holds:\n%s", path, content)
		}
		return err
	}))
}
