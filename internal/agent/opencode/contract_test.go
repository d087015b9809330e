package opencode_test

import (
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/flocktop/flocktop/internal/agent/agenttest"
	"github.com/flocktop/flocktop/internal/board"
)

const (
	database = ".local/share/opencode/opencode.db"
	logFile  = ".local/share/opencode/log/opencode.log"
)

func load(t *testing.T, name string) *agenttest.Recording {
	t.Helper()
	r := agenttest.Load(t, "testdata/"+name)
	change(t, r, r.Read(database+".sql"))
	return r
}

func change(t *testing.T, r *agenttest.Recording, sql string) {
	t.Helper()
	conn, err := sqlite3.Open(r.Path(database))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if err := conn.Exec(sql); err != nil {
		t.Fatal(err)
	}
}

func TestRecordings(t *testing.T) {
	for name, c := range map[string]struct {
		agenttest.Want
		open int // requests that were served, but whose step is not over
	}{
		"idle-start":          {agenttest.Want{Standing: "idle", Link: board.Unlinked}, 0},
		"working":             {agenttest.Want{Standing: "working/model", Link: board.Inferred}, 0},
		"permission":          {agenttest.Want{Standing: "waiting/permission", Prompt: "Bash: touch made.txt; sleep 8", Link: board.Inferred}, 1},
		"tool-running":        {agenttest.Want{Standing: "working/tool", Link: board.Inferred}, 1},
		"subagent-permission": {agenttest.Want{Standing: "waiting/permission", Prompt: "Bash: touch sub.txt; sleep 2", Link: board.Inferred}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			r := load(t, name)
			s := r.Verify(c.Want)
			agenttest.Equal(t, "tokens", agenttest.Counts(s.Usage), agenttest.Sum(r.Truth.Served[:len(r.Truth.Served)-c.open]...))
		})
	}
}

func TestAKilledRunLeavesItsSessionsAndCommands(t *testing.T) {
	r := load(t, "killed")
	r.Start(1, 0, "/", "init")
	r.Verify(agenttest.Want{Standing: "ended/crashed", Link: board.Unlinked})
	b := r.List()
	var output int64
	for _, s := range b.Sessions {
		output += s.Usage.Output
	}
	agenttest.Equal(t, "output", output, agenttest.Sum(r.Truth.Served[:len(r.Truth.Served)-1]...).Output)
	agenttest.Equal(t, "leftovers", len(b.Leftovers), len(r.Truth.Leftovers))
}

func TestADialogIsFoundByTheLogOrByTheScreenAlone(t *testing.T) {
	for name, lose := range map[string]func(*agenttest.Recording){
		"no terminal": func(r *agenttest.Recording) { r.Terminal.Shown = nil },
		"no log":      func(r *agenttest.Recording) { r.Remove(logFile) },
	} {
		r := load(t, "permission")
		lose(r)
		agenttest.Equal(t, name, agenttest.Prompt(r.Session(r.Truth.SessionID)), "Bash: touch made.txt; sleep 8")
	}
}

func TestAServersSessionHasARowWithoutATerminal(t *testing.T) {
	r := load(t, "permission")
	r.Terminal.Shown = nil
	server := r.Agent()
	server.Args, server.Cwd, server.TTY, server.PPID = []string{"/Applications/OpenCode.app/Contents/MacOS/opencode-cli", "serve"}, "/", "", 2
	server.Name, server.StartedAt = "opencode-cli", time.Date(2026, 12, 25, 5, 40, 2, 0, time.UTC) // just before its first line in the log
	r.Start(2, 1, "/", "OpenCode").Exe = "/Applications/OpenCode.app/Contents/MacOS/OpenCode"
	r.System.Processes[2].Args = []string{r.System.Processes[2].Exe}
	s := r.Session(r.Truth.SessionID)
	agenttest.Equal(t, "row", []any{s.State, agenttest.Prompt(s), s.PID, s.Setup.App}, []any{board.Waiting, "Bash: touch made.txt; sleep 8", 0, "OpenCode"})
}

func TestTwoProcessesThatNothingTellsApartAreAmbiguous(t *testing.T) {
	r := load(t, "working")
	r.Terminal.Shown = nil
	r.Start(900, 1, r.Truth.Cwd, "opencode").StartedAt = r.Agent().StartedAt.Add(time.Second)
	sessions := r.List().Sessions
	agenttest.Equal(t, "rows", len(sessions), 2)
	for _, s := range sessions {
		agenttest.Equal(t, "link", s.Link, board.Ambiguous)
	}
}

func TestUndoneAndCopiedMessagesAreNotCounted(t *testing.T) {
	r := load(t, "permission")
	tokens := func() board.Usage { return agenttest.Counts(r.Session(r.Truth.SessionID).Usage) }
	agenttest.Equal(t, "at first", tokens(), agenttest.Sum(r.Truth.Served[:2]...))
	change(t, r, "PRAGMA foreign_keys=OFF; DELETE FROM message WHERE time_created > 1798177224000")
	agenttest.Equal(t, "after /undo", tokens(), agenttest.Sum(r.Truth.Served[0]))

	r = load(t, "permission")
	change(t, r, "UPDATE session SET time_created = 1798177224000")
	agenttest.Equal(t, "in a fork", tokens(), agenttest.Sum(r.Truth.Served[1]))
}

func TestAnUnreadableDatabaseCostsOnlyTheDetails(t *testing.T) {
	for words, damage := range map[string]func(*agenttest.Recording){
		"not a database":               func(r *agenttest.Recording) { r.Write(database, r.Read(logFile)) },
		"a session of OpenCode 1.19.5": func(r *agenttest.Recording) { change(t, r, "ALTER TABLE message RENAME COLUMN data TO body") },
	} {
		r := load(t, "permission")
		damage(r)
		b := r.List()
		agenttest.Equal(t, "rows", agenttest.Standings(b), map[string]string{"opencode:pid-82": "unknown"})
		agenttest.Mentions(t, b.Problems, words)
		agenttest.Mentions(t, b.Problems, "opencode.db")
	}
}

func TestAProcessIsSharedWhileASessionWorksOutOfSight(t *testing.T) {
	r := load(t, "working")
	id, process := "opencode:"+r.Truth.SessionID, board.ProcessID("opencode", r.Truth.PID)
	agenttest.Equal(t, "shared while it shows its one session", r.Target(process).Hosted, false)

	r.Pass(10 * time.Second)
	r.Terminal.Show(r.Agent(), "OpenCode", "") // the user has gone to the home screen
	agenttest.Equal(t, "rows", agenttest.Standings(r.List()), map[string]string{id: "working/model", process: "idle"})
	agenttest.Equal(t, "shared", r.Target(process).Hosted, true)
}
