package monitor_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/runs"
	"github.com/flocktop/flocktop/internal/store"
)

// newsBoard opens a board, and returns a function that gives its rows a second later.
func (m *machine) newsBoard() (look func() []string) {
	return m.following(monitor.Query{Haste: monitor.Hasty, News: true})
}

// following is newsBoard for any query. Problems come after the rows.
func (m *machine) following(query monitor.Query) (look func() []string) {
	mon := m.open()
	mon.StateDir = m.path("state")
	m.t.Cleanup(mon.Close)
	return func() (rows []string) {
		m.t.Helper()
		m.pass(time.Second)
		b, err := mon.Snapshot(m.t.Context(), query)
		check(m.t, err)
		for i := range b.Sessions {
			row := standing(&b.Sessions[i])
			if b.Sessions[i].Unseen && b.Sessions[i].State == board.Ended {
				row += " unseen"
			}
			rows = append(rows, row)
		}
		for _, problem := range b.Problems {
			rows = append(rows, "problem with "+problem.Source)
		}
		return rows
	}
}

func (m *machine) busyClaude(pid int) {
	m.register(m.claude(pid, idA), idA, "busy")
	m.append(transcriptOf(idA), m.typed("Go on"))
}

func TestACrashInATurnStaysOnTheBoardUntilItIsSeen(t *testing.T) {
	m := newMachine(t, noon)
	m.busyClaude(10)
	m.claude(11, idB)
	look := m.newsBoard()
	equal(t, "at first", look(), []string{"idle/done", "working/model"})

	clear(m.system.Processes)
	equal(t, "once both are killed", look(), []string{"ended/crashed unseen"})
	m.pass(time.Hour)
	equal(t, "an hour later", look(), []string{"ended/crashed unseen"})
	equal(t, "on a board that was not open", m.newsBoard()(), nil)

	check(t, store.MarksIn(m.path("state")).See("claude:"+idA, m.now))
	equal(t, "while the user reads it", look(), []string{"ended/crashed"})
	m.pass(time.Hour)
	equal(t, "long after", look(), nil)
}

func TestAWatcherKeepsACrashOnlyForItsAlert(t *testing.T) {
	m := newMachine(t, noon)
	m.busyClaude(10)
	look := m.following(monitor.Query{Haste: monitor.Hasty, News: true, Unwatched: true})
	look()
	clear(m.system.Processes)
	look()
	m.pass(30 * time.Second)
	equal(t, "within a minute", look(), []string{"ended/crashed unseen"})
	m.pass(time.Minute)
	equal(t, "after it", look(), nil)
}

func TestAnUnreadableFolderOfOldSessionsIsNoProblemForACrash(t *testing.T) {
	m := newMachine(t, noon)
	m.busyClaude(10)
	loop := m.path(".claude/projects/-work-old")
	check(t, os.Symlink(loop, loop))
	look := m.newsBoard()
	look()
	clear(m.system.Processes)
	equal(t, "the news", look(), []string{"ended/crashed unseen"})
	equal(t, "the history", m.following(monitor.Query{Haste: monitor.Hasty, Ended: time.Hour})(), []string{"ended/crashed", "problem with claude"})
}

func TestACrashIsNewsThoughTheTurnHadFallenSilent(t *testing.T) {
	m := newMachine(t, noon)
	m.busyClaude(10)
	look := m.newsBoard()
	look()
	m.register(m.system.Processes[10], idA, "")
	m.pass(time.Hour)
	equal(t, "after an hour's silence", look(), []string{"unknown"})
	clear(m.system.Processes)
	equal(t, "once it is killed", look(), []string{"ended/crashed unseen"})
}

func TestAResumedOrStoppedSessionIsNoNews(t *testing.T) {
	m := newMachine(t, noon)
	m.busyClaude(10)
	look := m.newsBoard()
	look()
	check(t, store.MarksIn(m.path("state")).Stop("claude:"+idA, m.now))
	clear(m.system.Processes)
	equal(t, "after a stop", look(), nil)
	equal(t, "in the history", standing(m.session(idA)), "ended/exited")

	m.pass(time.Hour)
	m.busyClaude(11)
	look()
	clear(m.system.Processes)
	equal(t, "after a later crash", look(), []string{"ended/crashed unseen"})
	m.busyClaude(12)
	equal(t, "once it is resumed", look(), []string{"working/model"})
}

func TestTheLatestRunsThatEndAreNews(t *testing.T) {
	m := newMachine(t, noon)
	end := func(status board.RunStatus) {
		m.pass(time.Second)
		dir, err := runs.Create(m.path("state"), &board.Launch{Agent: "codex", Folder: "/work/api"})
		check(t, err)
		check(t, dir.Record().Write(runs.Record{Agent: "codex", Folder: "/work/api", Status: status, StartedAt: m.now, EndedAt: m.now}))
	}
	end(board.RunFailed)
	look := m.newsBoard()
	equal(t, "one from before the board", look(), nil)
	end(board.RunStopped)
	end(board.RunFailed)
	equal(t, "one that was never seen running", look(), []string{"ended/error unseen"})
	for range 12 {
		end(board.RunCompleted)
	}
	rows := look()
	equal(t, "after many", fmt.Sprint(len(rows), " ", rows[len(rows)-1]), "10 ended/exited unseen")
}

func TestARunWorksUntilItsAgentHasGoneAndIsThenNews(t *testing.T) {
	m := newMachine(t, noon)
	dir, err := runs.Create(m.path("state"), &board.Launch{Agent: "claude", Folder: "/work/api"})
	check(t, err)
	look := m.newsBoard()
	look()
	m.start(5, 1, "/", "flocktop", runs.KeepVerb, string(dir))
	m.claude(10, idA).PPID = 5
	m.pass(time.Second)
	check(t, dir.Record().Write(runs.Record{Agent: "claude", Session: idA, Status: board.RunFailed, StartedAt: m.now, EndedAt: m.now}))
	equal(t, "while the agent is listed", look(), []string{"working"})
	delete(m.system.Processes, 10)
	equal(t, "once only the keeper is left", look(), []string{"ended/error unseen"})
}

func TestManyOrdinaryExitsPushNoCrashOffTheBoard(t *testing.T) {
	m := newMachine(t, noon)
	m.busyClaude(10)
	look := m.newsBoard()
	look()
	clear(m.system.Processes)
	for pid := 20; pid < 35; pid++ {
		m.register(m.start(pid, 1, "/work/api", "claude"), fmt.Sprint(idB[:len(idB)-2], pid), "busy")
	}
	equal(t, "rows meanwhile", len(look()), 16)
	clear(m.system.Processes)
	equal(t, "afterwards", look(), []string{"ended/crashed unseen"})
}

func TestEveryOneOfManyCrashesIsKeptForItsAlert(t *testing.T) {
	m := newMachine(t, noon)
	for pid := 20; pid < 34; pid++ {
		id := fmt.Sprint(idB[:len(idB)-2], pid)
		m.register(m.claude(pid, id), id, "busy")
		m.append(transcriptOf(id), m.typed("Go on"))
	}
	look := m.newsBoard()
	look()
	clear(m.system.Processes)
	equal(t, "rows at first", len(look()), 14)
	m.pass(2 * time.Minute)
	equal(t, "rows later", len(look()), 10)
}

func TestANewPromptClearsWhatTheLastTurnSaidAndDid(t *testing.T) {
	m := newMachine(t, noon)
	m.register(m.claude(10, idA), idA, "busy")
	m.append(transcriptOf(idA), m.typed("Make it")+m.answer("m2", "I will.")+m.bash("t1", "make")+result("t1", "ok"))
	equal(t, "in the turn", m.session(idA).LastAction, "Bash: make")
	m.append(transcriptOf(idA), m.typed("Something else"))
	s := m.session(idA)
	equal(t, "in the next", []string{s.LastPrompt, s.LastReply, s.LastAction}, []string{"Something else", "", ""})
}

func TestATurnTooShortForTheSessionFileStillCounts(t *testing.T) {
	m := newMachine(t, noon)
	m.claude(10, idA)
	m.pass(time.Minute)
	m.append(transcriptOf(idA), m.typed("Quick")+m.answer("m2", "Done."))
	equal(t, "idle since", m.session(idA).Since, m.now)
}

func TestAnErrorCanBeHiddenUntilSomethingHappens(t *testing.T) {
	m, id := newMachine(t, noon), threadID(9)
	m.thread(m.start(10, 1, "/work/api", "codex", "--no-daemon"), id, "Name")
	fail := func() {
		m.pass(time.Second)
		m.append(rolloutOf(id), m.turnStarts()+m.record("event_msg", `{"type":"task_complete","error":{"message":"Usage limit"}}`))
	}
	fail()
	check(t, store.MarksIn(m.path("state")).Hide("codex:"+id, m.now))
	s := m.session(id)
	equal(t, "once hidden", fmt.Sprint(standing(s), " ", s.Hidden), "waiting/error true")
	fail()
	equal(t, "hidden after another error", m.session(id).Hidden, false)
}
