package ledger

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/usage"
)

func TestAResponseCountsOnceWithItsFinalFigures(t *testing.T) {
	d := newDesk(t)
	for _, step := range []struct {
		file, lines string
		want        int64
	}{
		{"a", reply(1, noon, opus, 100, 9) + reply(1, noon, opus, 100, 9), 109},
		{"a", reply(1, noon.Add(time.Hour), opus, 100, 159), 259},
		{"b", reply(1, noon, opus, 100, 9), 259},
		{"a", "\ufeff" + strings.Replace(reply(2, noon, opus, 1, 0), "\n", "\r\n\n", 1), 260},
		{"a", reply(3, noon, opus, 1000, 0)[:150] + "\n" + reply(4, noon, opus, 1<<60, 0) + reply(5, noon, "<synthetic>", 7, 0), 260},
	} {
		d.append(transcriptOf(step.file), step.lines)
		d.update()
		equal(t, step.lines, d.totals(board.BySession), map[string]int64{"claude:a": step.want})
	}
}

func TestShortIDsOfALocalServerAreNotTakenForRepeats(t *testing.T) {
	d := newDesk(t)
	for session, prompt := range map[string]int64{"a": 100, "b": 200} {
		d.append(transcriptOf(session), strings.Replace(reply(1, noon, "local", prompt, 1), fmt.Sprintf("%022d", 1), "1", 1))
	}
	d.update()
	equal(t, "tokens", d.totals(board.BySession), map[string]int64{"claude:a": 101, "claude:b": 201})
}

func TestUsageOutlivesItsTranscript(t *testing.T) {
	d := newDesk(t)
	d.append(transcriptOf("a"), reply(1, noon, opus, 100, 0)+reply(2, noon, opus, 10, 0))
	d.update()
	d.must(os.WriteFile(d.path(transcriptOf("a")), []byte(reply(2, noon, opus, 10, 0)+reply(3, noon, opus, 1, 0)+"{}\n"), 0o600))
	d.update()
	d.must(os.RemoveAll(d.path(".claude")))
	d.run(Update{Stores: storesIn(d.home), Now: time.Now().Add(2 * quietAfter)})
	equal(t, "tokens", d.totals(board.ByProject), map[string]int64{"api": 111})
	d.with(func(l *Ledger) { equal(t, "bookmarks", l.number("SELECT count(*) FROM sources"), 0) })
}

func TestAHomeIsRemembered(t *testing.T) {
	d := newDesk(t)
	d.append(transcriptOf("a"), reply(1, noon, opus, 100, 0))
	d.update()
	d.append(transcriptOf("a"), reply(2, noon, opus, 10, 0))
	d.run(Update{Stores: storesIn(t.TempDir()), Now: time.Now()})
	equal(t, "tokens", d.totals(board.ByAgent), map[string]int64{"claude": 110})
}

// With the responses gone, any use of them would fail.
func TestAWarmRunReadsNoFileAndNoResponse(t *testing.T) {
	d := newDesk(t)
	d.append(transcriptOf("a"), reply(1, noon, opus, 100, 0))
	d.update()
	d.with(func(l *Ledger) { d.must(l.conn.Exec("DROP TABLE responses; DROP TABLE response_ids")) })
	equal(t, "bytes to read", d.update().Total, 0)
	equal(t, "tokens", d.totals(board.ByDay), map[string]int64{"2026-12-10": 100})
}

func TestARoutineUpdateLeavesQuietFoldersForLater(t *testing.T) {
	d, now, quiet := newDesk(t), time.Now(), ".claude/projects/quiet/q.jsonl"
	d.append(quiet, reply(1, noon, opus, 1, 0))
	d.append(transcriptOf("busy"), reply(2, noon, opus, 10, 0))
	for _, path := range []string{d.path(quiet), filepath.Dir(d.path(quiet)), filepath.Dir(d.path(transcriptOf("busy")))} {
		d.must(os.Chtimes(path, now, now.Add(-2*quietAfter)))
	}
	d.update()
	d.with(func(l *Ledger) {
		l.put("REPLACE INTO surveys VALUES (1, ?, ?)", now.UnixMilli(), time.Second.Microseconds())
	})

	d.append(quiet, reply(3, noon, opus, 100, 0))
	d.append(transcriptOf("busy"), reply(4, noon, opus, 1000, 0))
	d.append(".claude/projects/new/n.jsonl", reply(5, noon, opus, 10_000, 0))
	d.run(Update{Stores: storesIn(d.home), Now: now.Add(time.Minute), Routine: true})
	equal(t, "after a minute", d.totals(board.ByAgent)["claude"], 11_011)
	d.run(Update{Stores: storesIn(d.home), Now: now.Add(time.Hour), Routine: true})
	equal(t, "after an hour", d.totals(board.ByAgent)["claude"], 11_111)
}

func TestAnInterruptedUpdateGoesOn(t *testing.T) {
	d := newDesk(t)
	d.append(transcriptOf("a"), replies(0, 2000))
	ctx, interrupt := context.WithCancel(t.Context())
	d.with(func(l *Ledger) {
		_, err := l.Update(ctx, Update{Stores: storesIn(d.home), Progress: func(Progress) { interrupt() }, limits: limits{1000, 1 << 20, 10}})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("error %v", err)
		}
	})
	if got := d.totals(board.ByAgent)["claude"]; got == 0 || got == 2000 {
		t.Fatalf("%d of 2000 responses were kept", got)
	}
	// What was read is not read again, so a change to it goes unseen.
	file, err := os.OpenFile(d.path(transcriptOf("a")), os.O_WRONLY, 0)
	d.must(err)
	_, err = file.WriteString(reply(9999, noon, opus, 5, 0))
	d.must(errors.Join(err, file.Close()))
	d.update()
	equal(t, "tokens", d.totals(board.ByAgent)["claude"], 2000)
}

// replies returns responses of one token each.
func replies(first, count int) string {
	var lines strings.Builder
	for id := first; id < first+count; id++ {
		lines.WriteString(reply(id, noon.Add(time.Duration(id)*time.Minute), opus, 1, 0))
	}
	return lines.String()
}

// database stands for a store that is read as a whole, and counts its reads.
type database struct {
	reads int
	fail  error
}

func (b *database) Place() any { return &b.reads }

func (b *database) Read(to agent.Entries) error {
	b.reads++
	to.Account(agent.Account{Session: "child", Parent: "parent"})
	to.Account(agent.Account{Session: "parent", Title: "Deploy with password=hunter2hunter2\x1b[2J", Cwd: "/work/web"})
	to.Response(agent.Response{ID: fmt.Append(nil, b.reads), Session: "child", Reply: usage.Reply{Model: "own", At: noon, Input: 10, StatedUSD: 0.25}})
	return b.fail
}

func TestADatabaseIsReadWhenItsLogChanges(t *testing.T) {
	d := newDesk(t)
	var fail error
	update := Update{Stores: []Store{{"other", []string{d.home}, func(home string) []agent.Book {
		return []agent.Book{{Folder: home, Clerk: func(path string) agent.Clerk {
			if filepath.Ext(path) != ".db" {
				return nil
			}
			return &database{fail: fail}
		}}}
	}}}}
	d.append("store.db", "main")
	d.run(update)
	d.run(update)
	d.append("store.db-wal", "more")
	fail = errors.New("busy")
	equal(t, "problems", d.run(update).Problems, []string{d.path("store.db") + ": busy"})
	fail = nil
	d.run(update)

	rows := d.report(board.UsageQuery{By: board.BySession}, time.UTC).Rows
	equal(t, "rows", rows, []board.UsageRow{{Key: "other:parent", Title: rows[0].Title, Project: "web", Usage: board.Usage{Input: 20, CostUSD: new(0.5)}}})
	if stored := d.file(); !strings.HasPrefix(rows[0].Title, "Deploy") || bytes.Contains(stored, []byte("hunter2")) || strings.Contains(rows[0].Title, "\x1b") {
		t.Errorf("the title is %q", rows[0].Title)
	}
}

func (d *desk) ledgerPath() string { return filepath.Join(Folder(d.state), "ledger.db") }

func (d *desk) file() []byte {
	d.Helper()
	content, err := os.ReadFile(d.ledgerPath())
	d.must(err)
	return content
}

func TestABadLedgerIsExplainedAndLeftAlone(t *testing.T) {
	d := newDesk(t)
	d.append(transcriptOf("a"), reply(1, noon, opus, 100, 0))
	d.update()
	if info, _ := os.Stat(d.ledgerPath()); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the ledger's mode is %v", info.Mode())
	}
	sound := d.file()
	d.with(func(l *Ledger) { d.must(l.conn.Exec("PRAGMA user_version=2")) })
	d.append(transcriptOf("a"), reply(2, noon, opus, 100, 0))
	for name, tc := range map[string]struct {
		content []byte
		want    string
	}{
		"newer":       {d.file(), "has format 2, and this flocktop knows format 1: upgrade"},
		"empty":       {[]byte{}, "is damaged"},
		"text":        {bytes.Repeat([]byte("text\n"), 1000), "is damaged"},
		"cut short":   {sound[:len(sound)/2], "is damaged"},
		"one changed": {bytes.ReplaceAll(sound, []byte(opus), []byte("claude-opus-4-6")), "is damaged"},
	} {
		d.must(os.WriteFile(d.ledgerPath(), tc.content, 0o600))
		l, err := Open(t.Context(), d.state)
		if err == nil {
			_, err = l.Update(t.Context(), Update{Stores: storesIn(d.home)})
			l.Close()
		}
		if err == nil || !strings.Contains(err.Error(), tc.want) || !strings.Contains(err.Error(), d.ledgerPath()) {
			t.Errorf("%s: %v", name, err)
		}
		if !bytes.Equal(d.file(), tc.content) {
			t.Errorf("%s: the file was changed", name)
		}
	}
}

// The file in testdata must never be made again: it is what users have. Meeting its
// responses once more, under other paths, also proves that their ids have not changed.
func TestFormat1StaysReadable(t *testing.T) {
	d := newDesk(t)
	d.must(os.CopyFS(d.state, os.DirFS("testdata/format1/state")))
	want := map[string]int64{"claude:a": 1111, "codex:01a2abc2-3217-7e70-8f13-42eacd71ddc4": 1110}
	equal(t, "as stored", d.totals(board.BySession), want)
	d.must(os.CopyFS(d.home, os.DirFS("testdata/format1/home")))
	d.append(transcriptOf("a"), reply(2, noon, opus, 10_000, 0))
	d.update()
	want["claude:a"] += 10_000
	equal(t, "after an update", d.totals(board.BySession), want)
}
