package tui

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/demo"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/wire"
)

// pageCases are what both boards are asked. testdata/page.mjs asks the web's.
type pageCases struct {
	Board    wire.Surroundings
	Sessions []wire.LiveSession
	Filters  []string
	Counts   []int64
	Amounts  []float64
}

// pageAnswers is how a board writes each case, by a name for it.
type pageAnswers map[string]string

// The web board words, filters and sorts its rows in the browser, as its language and its filter are the browser's own.
// This holds its JavaScript to the same cases as the terminal's board.
func TestTheWebPageWordsFiltersAndSortsAlike(t *testing.T) {
	t.Parallel()
	b := boardOfEveryCase()
	cases := pageCases{
		Board: wire.FromSurroundings(b, time.Time{}, false),
		Filters: []string{
			"", "API", "api permission", "idle", "done", "tool", "stale", "retrying", "detached", "headless", "gpu", "opus", "stopped at",
			"4242", "424", "variant", "varia", "/srv/", "srv", "nothing-has-this",
		},
		Counts:  []int64{0, 1, 59, 60, 999, 1000, 1023, 1024, 1250, 1280, 3599, 3600, 9949, 9950, 12_500, 172_799, 172_800, 999_499, 999_500, 1 << 30, 1 << 52},
		Amounts: []float64{0, 0.001, 0.005, 0.09, 0.125, 0.25, 0.5, 1.005, 2.5, 9.49, 9.5, 59.4, 59.5, 99.994, 99.995, 100.5, 3599.5, 7384},
	}
	for i := range b.Sessions {
		cases.Sessions = append(cases.Sessions, wire.FromLiveSession(&b.Sessions[i]))
	}
	if diff := cmp.Diff(terminalsAnswers(b, &cases), pagesAnswers(t, &cases)); diff != "" {
		t.Errorf("the terminal's board (-) and internal/web/page (+) differ:\n%s", diff)
	}
}

func boardOfEveryCase() *board.Board {
	b := demo.Board(time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC))
	b.Hosts = []board.Host{{Name: "gpu", Reach: board.Connected}}
	variants := []func(*board.Session){
		func(*board.Session) {},
		func(s *board.Session) { s.Unseen, s.Project, s.Setup.App = true, "Zoo", "Zed" },
		func(s *board.Session) { s.Dormant, s.Project, s.LastReply = true, "émail", "" },
		func(s *board.Session) { s.Dormant, s.Unseen, s.LastAction = true, true, "All…" },
		func(s *board.Session) { s.Stale, s.Remote, s.Host, s.CPUPercent = true, true, "gpu", new(99.0) },
		func(s *board.Session) { s.Run, s.Context = &board.Run{}, &board.Context{Used: 5, Percent: 99} },
		func(s *board.Session) {
			s.Run, s.Usage = &board.Run{Error: "no login"}, &board.Usage{Input: 1, UnpricedTokens: 1}
		},
		func(s *board.Session) {
			s.Terminal, s.Usage = &board.Terminal{TTY: "/dev/pts/3"}, &board.Usage{CostUSD: new(0.0), UnpricedTokens: 1}
		},
		func(s *board.Session) {
			s.Terminal, s.Prompt = &board.Terminal{Kind: "kitty", Pane: "7"}, &board.Prompt{Text: "Write: /srv/app/a"}
		},
		func(s *board.Session) { s.LastAction, s.LastPrompt = "", "Fix the cart\nand its tests" },
	}
	for state, reasons := range map[board.State][]board.Reason{
		board.Waiting: {board.Permission, board.Question, board.Plan, board.Dialog, board.Error},
		board.Working: {"", board.Model, board.Tool, board.Subagents, board.Retry, board.Compacting},
		board.Idle:    {"", board.Done, board.Asked, board.Interrupted, board.Background, board.Suspended},
		board.Ended:   {"", board.Exited, board.Crashed, board.Replaced},
		board.Unknown: {""},
	} {
		for _, reason := range reasons {
			for i, vary := range variants {
				s := board.Session{
					ID: fmt.Sprintf("bot:variant-%s-%s-%d", state, reason, i), Agent: "bot", Host: "laptop", PID: 4242, State: state, Reason: reason,
					Cwd: "/srv/app", LastAction: "Edit: /srv/app/cart.js", LastReply: "All tests pass.",
				}
				vary(&s)
				b.Sessions = append(b.Sessions, s)
			}
		}
	}
	for i := range b.Sessions { // the page is sent no more of these
		s := &b.Sessions[i]
		s.LastActive = s.LastActive.Truncate(time.Second)
		if s.CPUPercent != nil {
			s.CPUPercent = new(float64(int(*s.CPUPercent)))
		}
	}
	slices.SortFunc(b.Sessions, func(x, y board.Session) int { return board.Compare(&x, &y) })
	return b
}

func terminalsAnswers(b *board.Board, cases *pageCases) pageAnswers {
	answers := pageAnswers{
		"reaction time": fmt.Sprint(reactionTime.Milliseconds()), "longest prompt": fmt.Sprint(board.MaxPrompt),
		"fullness": fmt.Sprint(board.FullWarning, board.FullCritical),
	}
	ids := func(rows []*board.Session) (all string) {
		for _, s := range rows {
			all += s.ID + "\n"
		}
		return all
	}
	for i := range b.Sessions {
		s := &b.Sessions[i]
		answers[s.ID] = fmt.Sprintf("%s | %s | %s | %s", display.StatusOf(s).Word, display.Where(s), display.Activity(s), display.Cost(s.Usage))
	}
	for _, filter := range cases.Filters {
		answers["filter "+filter] = ids(matching(b.Sessions, filter))
	}
	for i, key := range SortKeys() {
		rows := matching(b.Sessions, "")
		order{index: i}.sort(rows)
		answers["sort "+key] = ids(rows)
	}
	for i, n := range cases.Counts {
		age := (&display.Clock{Now: b.At}).Age(b.At.Add(-time.Duration(min(n, 1<<30)) * time.Second))
		answers[fmt.Sprint("count ", i)] = fmt.Sprintf("%s | %s | %s", display.Bytes(n), display.Tokens(n), age)
	}
	for i, n := range cases.Amounts {
		answers[fmt.Sprint("amount ", i)] = fmt.Sprintf("%s | %s | %s", display.Dollars(n), display.Percent(n), display.Took(time.Duration(n*float64(time.Second))))
	}
	return answers
}

func pagesAnswers(t *testing.T, cases *pageCases) (answers pageAnswers) {
	t.Helper()
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("needs Node.js")
	}
	dir := t.TempDir() // where Node takes a .js file for a module
	script, err := os.ReadFile("testdata/page.mjs")
	input, inputErr := json.Marshal(cases)
	if err = errors.Join(err, inputErr,
		os.CopyFS(dir, os.DirFS("../web/page")), os.WriteFile(filepath.Join(dir, "page.mjs"), script, 0o600),
		os.WriteFile(filepath.Join(dir, "package.json"), []byte(`{"type":"module"}`), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	node := exec.CommandContext(t.Context(), "node", filepath.Join(dir, "page.mjs"))
	node.Stdin, node.Stderr = bytes.NewReader(input), t.Output()
	output, err := node.Output()
	if err = errors.Join(err, json.Unmarshal(output, &answers)); err != nil {
		t.Fatal(err)
	}
	return answers
}
