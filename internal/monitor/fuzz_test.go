package monitor_test

import (
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/ncruces/go-sqlite3"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/agenttest"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/story"
	"github.com/flocktop/flocktop/internal/text"
	"github.com/flocktop/flocktop/internal/wire"
)

// oddValues are JSON that no agent writes where they will be put.
var oddValues = []string{
	`null`, `""`, `[]`, `{}`, `true`, `-1`, `1e999`, `0.5`, `9223372036854775807`, `[null,{},[],""]`, `{"":null}`,
	`"\u001b[2J\u202e\n"`, "\"\xff\xc3\"", `"../.."`, `"9999-12-31T23:59:59-23:59"`, `"0000-01-01T00:00:00+23:59"`, `"{"`, `"cut`,
}

// fuzzSpoiled gives a test each scene with odd values in its files, and the content of its logs.
// The seed picks the places, and the pieces in which the logs then grow.
func fuzzSpoiled(f *testing.F, test func(t *testing.T, m *agenttest.Machine, logs map[string]string, random *rand.Rand)) {
	f.Helper()
	for i := range scenes {
		f.Add(uint8(i), uint64(i), `null`)
	}
	f.Fuzz(func(t *testing.T, which uint8, seed uint64, value string) {
		m, random := scenes[int(which)%len(scenes)](t), rand.New(rand.NewPCG(seed, 0))
		spoil, logs := spoiler(random, value), map[string]string{}
		for _, name := range filesOf(t, m) {
			switch content := m.Read(name); filepath.Ext(name) {
			case ".sql":
				makeDatabase(t, m, name, spoil)
			case ".jsonl":
				logs[name] = spoil(content)
				m.Write(name, logs[name])
			default:
				m.Write(name, spoil(content))
			}
		}
		test(t, m, logs, random)
	})
}

// FuzzStores reads every agent's spoiled files as list and show do.
func FuzzStores(f *testing.F) {
	fuzzSpoiled(f, func(t *testing.T, m *agenttest.Machine, logs map[string]string, random *rand.Rand) {
		whole := m.List()
		isSound(t, "board", reflect.ValueOf(whole))
		check(t, wire.Write(io.Discard, wire.FromBoard(whole), false))
		equal(t, "the sessions from a warm cache", m.List().Sessions, whole.Sessions)
		for i := range whole.Sessions {
			told, _ := story.Read(t.Context(), agenttest.OpenStory, whole.Sessions[i].StoryRef(), func(source story.Source) (board.Story, error) {
				return story.Page(t.Context(), source, true, board.StoryQuery{})
			})
			isSound(t, "story", reflect.ValueOf(told))
		}

		m.Remove("cache")
		regrow(m, logs, random, func() { m.List() })
		for _, s := range m.List().Sessions {
			if at := slices.IndexFunc(whole.Sessions, func(w board.Session) bool { return w.ID == s.ID }); at >= 0 {
				equal(t, "the session, read in pieces", fromFiles(&s), fromFiles(&whole.Sessions[at]))
			}
		}
	})
}

// FuzzSpending reads them as usage does. It stands apart because the ledger's database makes each try several times as dear.
func FuzzSpending(f *testing.F) {
	fuzzSpoiled(f, func(t *testing.T, m *agenttest.Machine, logs map[string]string, random *rand.Rand) {
		whole, _ := m.SpentDespite()
		isSound(t, "usage", reflect.ValueOf(whole))

		m.Remove("state")
		regrow(m, logs, random, func() { m.SpentDespite() })
		pieced, _ := m.SpentDespite()
		equal(t, "the tokens, read in pieces", pieced.Total.Total(), whole.Total.Total())
	})
}

// fromFiles leaves out what follows from a session's link to its process, which is rightly better for having been watched.
func fromFiles(s *board.Session) board.Session {
	return board.Session{ID: s.ID, Title: s.Title, Model: s.Model, LastPrompt: s.LastPrompt, LastReply: s.LastReply, Usage: s.Usage, Todo: s.Todo}
}

// FuzzScreens shows any screen to each agent that waits, and to what would answer it.
func FuzzScreens(f *testing.F) {
	for _, pattern := range []string{"testdata/*/permission-*/screen.txt", "../agent/*/testdata/permission/screen.txt", "../agent/codex/testdata/screens-*/*"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			screen, _ := os.ReadFile(path)
			f.Add(string(screen), "allow")
		}
	}
	var handles []agent.Handle
	f.Fuzz(func(t *testing.T, screen, answer string) {
		if handles == nil {
			handles = handlesOf(t)
		}
		for _, handle := range handles {
			if box := handle.Box; box != nil {
				if draft, ok := box.Read(screen); ok && strings.TrimSpace(screen) == "" {
					t.Errorf("a blank screen has a message box, with %q", draft)
				}
			}
			if handle.Dialog == nil {
				continue
			}
			for _, first := range []bool{true, false} {
				if step, err := handle.Dialog.Next(screen, answer, first); err == nil && (step.Key == "" || strings.TrimSpace(screen) == "") {
					t.Errorf("the answer %q gets the step %+v on:\n%s", answer, step, screen)
				}
			}
		}
	})
}

func handlesOf(t *testing.T) (handles []agent.Handle) {
	t.Helper()
	for _, scene := range scenes {
		m := scene(t)
		makeDatabases(t, m)
		mon := monitor.New(m.Options())
		for _, s := range m.List().Sessions {
			if target, err := mon.Target(t.Context(), s.ID); err == nil {
				handles = append(handles, target.Handle)
			}
		}
		mon.Close()
	}
	if !slices.ContainsFunc(handles, func(h agent.Handle) bool { return h.Dialog != nil }) {
		t.Fatal("no recording has a dialog")
	}
	return handles
}

// spoiler returns a function that replaces some of the values in each line of JSON, or in a document.
func spoiler(random *rand.Rand, own string) func(string) string {
	rarity := 10 << random.IntN(7)
	pick := func() string {
		if random.IntN(2) == 0 {
			return own
		}
		return oddValues[random.IntN(len(oddValues))]
	}
	return func(content string) string {
		var out strings.Builder
		decoder, done := jsontext.NewDecoder(strings.NewReader(content)), 0
		for {
			within, count := decoder.StackIndex(decoder.StackDepth())
			if next := decoder.PeekKind(); within == '{' && count%2 == 0 || next == '}' || next == ']' || random.IntN(rarity) > 0 {
				if _, err := decoder.ReadToken(); err != nil {
					return out.String() + content[done:]
				}
			} else if value, err := decoder.ReadValue(); err == nil {
				end := int(decoder.InputOffset())
				out.WriteString(content[done:end-len(value)] + pick())
				done = end
			} else if done == 0 && random.IntN(4) == 0 { // it is not JSON
				at := random.IntN(len(content) + 1)
				return content[:at] + pick() + content[at:]
			}
		}
	}
}

// regrow writes the logs again, a piece at a time, and calls read between the pieces.
func regrow(m *agenttest.Machine, logs map[string]string, random *rand.Rand, read func()) {
	const pieces = 3
	names := slices.Sorted(maps.Keys(logs))
	for _, name := range names {
		m.Write(name, "")
	}
	for left := pieces; left > 0; left-- {
		for _, name := range names {
			end := len(logs[name])
			if left > 1 {
				end = random.IntN(end + 1)
			}
			m.Append(name, logs[name][:end])
			logs[name] = logs[name][end:]
		}
		if left > 1 {
			read()
		}
	}
}

var jsonInSQL = regexp.MustCompile(`'[{\[]([^']|'')*'`)

// makeDatabase turns a dump into its database.
func makeDatabase(t *testing.T, m *agenttest.Machine, dump string, change func(string) string) {
	t.Helper()
	conn, err := sqlite3.Open(m.Path(strings.TrimSuffix(dump, ".sql")))
	check(t, err)
	defer conn.Close()
	check(t, conn.Exec("PRAGMA synchronous=off;"+jsonInSQL.ReplaceAllStringFunc(m.Read(dump), func(quoted string) string {
		return sqlite3.Quote(change(strings.ReplaceAll(quoted[1:len(quoted)-1], "''", "'")))
	})))
}

func makeDatabases(t *testing.T, m *agenttest.Machine) {
	t.Helper()
	for _, name := range filesOf(t, m) {
		if filepath.Ext(name) == ".sql" {
			makeDatabase(t, m, name, strings.Clone)
		}
	}
}

func filesOf(t *testing.T, m *agenttest.Machine) (names []string) {
	t.Helper()
	check(t, fs.WalkDir(os.DirFS(m.Home), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

// isSound fails on any text within a value that a terminal would obey, and on a count of tokens below zero.
func isSound(t *testing.T, where string, v reflect.Value) {
	t.Helper()
	switch v.Kind() {
	case reflect.String:
		if s := v.String(); text.Visible(s) != s {
			t.Errorf("%s is %q", where, s)
		}
	case reflect.Pointer:
		isSound(t, where, v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			isSound(t, where, v.Index(i))
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[board.Command]() {
			return // it is to be run, and is made safe where it is shown
		}
		if u, ok := reflect.TypeAssert[board.Usage](v); ok && min(u.Input, u.Output, u.CacheRead, u.CacheWrite, u.Total()) < 0 {
			t.Errorf("%s is %+v", where, u)
		}
		for field, value := range v.Fields() {
			if field.IsExported() {
				isSound(t, where+"."+field.Name, value)
			}
		}
	default:
	}
}
