package ledger

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flocktop/flocktop/internal/agent/claude"
	"github.com/flocktop/flocktop/internal/agent/codex"
	"github.com/flocktop/flocktop/internal/board"
)

var noon = time.Date(2026, 12, 10, 12, 0, 0, 0, time.UTC)

// desk is a scratch home and a state folder. Each use opens the ledger anew, as a run does.
type desk struct {
	*testing.T
	home, state string
	limits      limits
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	return &desk{T: t, home: t.TempDir(), state: t.TempDir()}
}

func storesIn(home string) []Store {
	return []Store{
		{"claude", []string{filepath.Join(home, ".claude")}, claude.New().Books},
		{"codex", []string{filepath.Join(home, ".codex")}, codex.New().Books},
	}
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) path(name string) string { return filepath.Join(d.home, filepath.FromSlash(name)) }

func (d *desk) append(name, content string) {
	d.Helper()
	d.must(os.MkdirAll(filepath.Dir(d.path(name)), 0o700))
	file, err := os.OpenFile(d.path(name), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	d.must(err)
	defer file.Close()
	_, err = file.WriteString(content)
	d.must(err)
}

func (d *desk) with(use func(*Ledger)) {
	d.Helper()
	l, err := Open(d.Context(), d.state)
	d.must(err)
	defer l.Close()
	use(l)
}

func (d *desk) run(update Update) (progress Progress) {
	d.Helper()
	d.with(func(l *Ledger) {
		var err error
		update.limits = d.limits
		progress, err = l.Update(d.Context(), update)
		d.must(err)
	})
	return progress
}

func (d *desk) update() Progress {
	d.Helper()
	progress := d.run(Update{Stores: storesIn(d.home), Now: time.Now()})
	equal(d.T, "problems", progress.Problems, nil)
	return progress
}

func (d *desk) report(query board.UsageQuery, zone *time.Location) (report *board.UsageReport) {
	d.Helper()
	d.with(func(l *Ledger) {
		var err error
		report, err = l.Report(query, zone)
		d.must(err)
	})
	return report
}

// totals returns the tokens of each row.
func (d *desk) totals(by board.Grouping) map[string]int64 {
	d.Helper()
	return totalsOf(d.report(board.UsageQuery{By: by}, time.UTC))
}

func totalsOf(report *board.UsageReport) map[string]int64 {
	totals := map[string]int64{}
	for _, row := range report.Rows {
		totals[row.Key] = row.Usage.Total()
	}
	return totals
}

// reports returns all that the ledger can tell.
func (d *desk) reports() (all []*board.UsageReport) {
	d.Helper()
	for _, by := range board.Groupings() {
		all = append(all, d.report(board.UsageQuery{By: by}, time.UTC))
	}
	return all
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func transcriptOf(session string) string { return ".claude/projects/-work-api/" + session + ".jsonl" }

// reply is a line of Claude Code's.
func reply(id int, at time.Time, model string, input, output int64) string {
	return fmt.Sprintf(`{"message":{"id":"msg_%022d","model":%q,"content":[],"usage":{"input_tokens":%d,"output_tokens":%d}},`+
		`"type":"assistant","timestamp":%q,"cwd":"/work/api"}`+"\n", id, model, input, output, at.Format(time.RFC3339Nano))
}

const opus = "claude-opus-5-6" // $4 and $20 a million
