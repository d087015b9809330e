package all_test

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/flocktop/flocktop/internal/agent/agenttest"
	"github.com/flocktop/flocktop/internal/agent/copilot"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/story"
)

// In its recording "chores", each of these agents keeps a to-do list, writes and edits a file, runs commands
// that work, fail and go to the background, and starts a subagent, as far as it can. Then the session is
// forked, or for Gemini resumed. The truth has one sum for the chores, and one for what followed.
var agents = []string{"grok", "copilot", "opencode", "pi", "gemini", "qwen"}

const openCodeDatabase = ".local/share/opencode/opencode.db"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func execute(t *testing.T, database, sql string) {
	t.Helper()
	conn, err := sqlite3.Open(database)
	must(t, err)
	defer conn.Close()
	must(t, conn.Exec(sql))
}

// load makes a database of each dump in the recording.
func load(t *testing.T, name, recording string) *agenttest.Recording {
	t.Helper()
	r := agenttest.Load(t, filepath.Join("..", name, "testdata", recording))
	must(t, fs.WalkDir(os.DirFS(r.Home), ".", func(file string, _ fs.DirEntry, err error) error {
		if database, isDump := strings.CutSuffix(file, ".sql"); isDump {
			execute(t, r.Path(database), r.Read(file))
		}
		return err
	}))
	return r
}

func eachAgent(t *testing.T, recording string, test func(t *testing.T, name string, r *agenttest.Recording)) {
	t.Helper()
	for _, name := range agents {
		t.Run(name, func(t *testing.T) { test(t, name, load(t, name, recording)) })
	}
}

func read[T any](t *testing.T, s *board.Session, from func(story.Source) (T, error)) T {
	t.Helper()
	value, err := story.Read(t.Context(), agenttest.OpenStory, s.StoryRef(), from)
	must(t, err)
	return value
}

// recorded leaves out the requests that an agent stores nowhere.
func recorded(recording string, served []agenttest.Request) []agenttest.Request {
	switch recording {
	case "grok/killed", "opencode/killed": // the turn or step of the last never ended
		return served[:len(served)-1]
	case "qwen/killed": // follow-up suggestions
		return slices.DeleteFunc(served, func(r agenttest.Request) bool {
			return slices.Contains([]int64{4, 8, 11, 14, 18, 21, 26}, r.Prompt/1000)
		})
	}
	return served
}

func TestTheLedgerHasWhatWasServedAndWhatTheBoardShows(t *testing.T) {
	for _, recording := range []string{"chores", "killed"} {
		eachAgent(t, recording, func(t *testing.T, name string, r *agenttest.Recording) {
			report := r.Spent()
			agenttest.Equal(t, recording, agenttest.Counts(&report.Total), agenttest.Sum(recorded(name+"/"+recording, r.Truth.Served)...))
			inLedger, onBoard := map[string]board.Usage{}, map[string]board.Usage{}
			for _, row := range report.Rows {
				if inLedger[row.Key] = row.Usage; row.Title == "" || row.Project == "" {
					t.Errorf("%s has the title %q and the project %q", row.Key, row.Title, row.Project)
				}
			}
			for _, s := range r.List().Sessions {
				if s.Usage != nil && s.Usage.Total() > 0 {
					onBoard[s.ID] = *s.Usage
				}
			}
			agenttest.Equal(t, "by session", inLedger, onBoard)

			must(t, fs.WalkDir(os.DirFS(r.Home), ".", func(file string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() && file[0] == '.' {
					r.Date(file, r.Now.AddDate(0, 0, 1))
				}
				return err
			}))
			agenttest.Equal(t, "after every file was touched", r.Spent().Rows, report.Rows)
		})
	}
}

func TestOpenCodesRowsAreCountedOnceTheyAreFilledIn(t *testing.T) {
	r := load(t, "opencode", "chores")
	execute(t, r.Path(openCodeDatabase), `CREATE TABLE filled AS SELECT id, data FROM message; UPDATE message SET data = json_remove(data, '$.tokens')`)
	agenttest.Equal(t, "before", r.Spent().Total.Total(), 0)
	execute(t, r.Path(openCodeDatabase), `UPDATE message SET time_updated = time_updated + 100000, data = (SELECT data FROM filled WHERE id = message.id)`)
	agenttest.Equal(t, "after", agenttest.Counts(&r.Spent().Total), agenttest.Sum(r.Truth.Served...))
}

func TestTimelines(t *testing.T) {
	for _, recording := range []string{"chores", "killed"} {
		eachAgent(t, recording, func(t *testing.T, name string, r *agenttest.Recording) {
			var got []string
			for _, s := range r.List().Sessions {
				if recording == "chores" && !strings.HasSuffix(s.ID, r.Truth.SessionID) {
					continue
				}
				whole := r.Timeline(&s, 0)
				agenttest.Equal(t, "in pages", r.Timeline(&s, 2), whole)
				for i := range s.Subagents {
					whole += "# its subagent\n" + r.Timeline(s.Open(&s.Subagents[i]), 0)
				}
				got = append(got, "# "+s.ID+"\n"+whole)
			}
			slices.Sort(got)
			path := filepath.Join("..", name, "testdata", recording, "timeline.txt")
			if flag.Lookup("update").Value.String() == "true" {
				must(t, os.WriteFile(path, []byte(strings.Join(got, "")), 0o600))
			}
			want, err := os.ReadFile(path)
			must(t, err)
			agenttest.Equal(t, path, strings.Join(got, ""), strings.ReplaceAll(string(want), "\r\n", "\n"))
		})
	}
}

func TestWhatTheChoresCameTo(t *testing.T) {
	eachAgent(t, "chores", func(t *testing.T, name string, r *agenttest.Recording) {
		s, ctx := r.Session(name+":"+r.Truth.SessionID), t.Context()
		files := read(t, s, func(source story.Source) ([]board.FileChange, error) { return story.Files(ctx, source, s.Cwd) })
		if len(files) != 1 {
			t.Fatalf("the files are %+v", files)
		}
		want := board.FileChange{Path: s.Cwd + "/notes.txt", Change: board.FileAdded, Added: 4, Removed: 1, Edits: 2, At: files[0].At}
		if name == "pi" { // it does not say that a file is new
			want.Change = board.FileModified
		}
		agenttest.Equal(t, "the file", files[0], want)

		said := read(t, s, func(source story.Source) (said []string, err error) {
			err = story.Said(ctx, source, nil, func(e board.Entry) bool {
				said = append(said, e.Text)
				return len(said) < 2
			})
			return said, err
		})
		agenttest.Equal(t, "what a search reads", said, []string{"Do the chores", "The chores are done."})

		todo := read(t, s, func(source story.Source) ([]board.TodoItem, error) { return story.Todo(ctx, source) })
		list := []board.TodoItem{{Text: "Write it", Status: board.TodoCompleted}, {Text: "Test it", Status: board.TodoInProgress}}
		switch name {
		case "copilot":
			todo = copilot.New().Plan(s.StoryRef())
		case "pi", "qwen": // Pi has no such tool, and Qwen's was switched off, so its call failed
			list = nil
		}
		if agenttest.Equal(t, "the to-do list", todo, list); name == "pi" {
			return
		}

		team, err := story.Delegations(ctx, agenttest.OpenStory, s)
		must(t, err)
		sub, result := s.Subagents[0], "There are three."
		if name == "gemini" {
			result = "The task is done."
		}
		d := team[sub.ID]
		got := []string{sub.Model, d.Problem, d.Goal, d.Result}
		for _, message := range d.Messages {
			got = append(got, message.Text)
		}
		agenttest.Equal(t, "the subagent", got, []string{s.Model, "", "Do the chores", result, "List the callers", result})
	})
}

func TestCallsThatFailInARowAreCounted(t *testing.T) {
	eachAgent(t, "chores", func(t *testing.T, name string, r *agenttest.Recording) {
		id := name + ":" + r.Truth.SessionID
		file, err := filepath.Rel(r.Home, r.Session(id).Transcript)
		must(t, err)
		// Before the command that fails come one that works, and a call that fails.
		for i, dropped := range []string{"nothing at all", "fine"} {
			if name == "opencode" {
				execute(t, r.Path(file), `DELETE FROM message WHERE time_created > (SELECT min(time_created) FROM part WHERE data LIKE '%broken%');
					DELETE FROM part WHERE data LIKE '%`+dropped+`%'`)
			} else {
				lines := slices.DeleteFunc(slices.Collect(strings.Lines(r.Read(file))), func(line string) bool {
					return strings.Contains(line, dropped) || strings.Contains(line, "$patch")
				})
				for !strings.Contains(lines[len(lines)-1], "broken") {
					lines = lines[:len(lines)-1]
				}
				r.Write(file, strings.Join(lines, ""))
			}
			agenttest.Equal(t, "failures", r.Session(id).Failures, i+1)
		}
	})
}
