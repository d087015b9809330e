package display

import (
	"errors"
	"flag"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/demo"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func noon() time.Time { return time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC) }

func printed[T any](t *testing.T, write func(io.Writer, T, Options) error, value T, o Options) string {
	t.Helper()
	var out strings.Builder
	o.Now = noon()
	if err := write(&out, value, o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func overview(w io.Writer, s *board.Session, o Options) error {
	return Overview(w, s, &board.Depth{}, o)
}

func TestPrintedOutput(t *testing.T) {
	b := demo.Board(noon())
	busy, err := b.Find("40215")
	if err != nil {
		t.Fatal(err)
	}
	for name, got := range map[string]string{
		"table-pipe":   printed(t, Table, b, Options{}),
		"table-100":    printed(t, Table, b, Options{Width: 100}),
		"show-waiting": printed(t, overview, &b.Sessions[0], Options{}),
		"show-working": printed(t, overview, busy, Options{Width: 64}),
	} {
		path := "testdata/" + name + ".txt"
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), got); diff != "" {
			t.Errorf("%s (-update rewrites it):\n%s", path, diff)
		}
	}
}

func TestAPipeGetsEverythingOnOneLine(t *testing.T) {
	long := strings.Repeat("word ", 400) + "end"
	b := &board.Board{Sessions: []board.Session{{ID: "a:1", Agent: "a", State: board.Waiting, Title: long, Prompt: &board.Prompt{Text: "first\n" + long}}}}
	if got := printed(t, Table, b, Options{}); strings.Count(got, long) != 2 || strings.Count(got, "\n") != 2 {
		t.Errorf("table:\n%s", got)
	}
}

func TestNoWidthOverflowsAndColorChangesNoText(t *testing.T) {
	b := demo.Board(noon())
	for width := 1; width <= 220; width++ {
		all := func(color bool) string {
			o := Options{Width: width, Color: color}
			return printed(t, Table, b, o) + printed(t, overview, &b.Sessions[width%len(b.Sessions)], o) + printed(t, Places, b, o)
		}
		plain, colored := all(false), all(true)
		if strings.Contains(plain, "\x1b") || !strings.Contains(colored, "\x1b") || !slices.Equal(strings.Fields(ansi.Strip(colored)), strings.Fields(plain)) {
			t.Fatalf("width %d:\n%s\n%s", width, plain, colored)
		}
		for line := range strings.Lines(plain) {
			if ansi.StringWidth(line) > width {
				t.Fatalf("wider than %d: %q", width, line)
			}
		}
	}
}

func TestColumnsDropInAFixedOrder(t *testing.T) {
	b := demo.Board(noon())
	headings := func(width int) []string {
		first, _, _ := strings.Cut(printed(t, Table, b, Options{Width: width}), "\n")
		return strings.Fields(first)
	}
	var dropped []string
	for width := 220; width > 24; width-- {
		wider, narrower := headings(width), headings(width-1)
		if len(narrower) > len(wider) {
			t.Errorf("a column comes back at %d cells", width-1)
		}
		dropped = append(dropped, slices.DeleteFunc(wider, func(h string) bool { return slices.Contains(narrower, h) })...)
	}
	if got, want := strings.Join(dropped, " "), "MODEL TOKENS CPU MEM COST CONTEXT WHERE AGENT TITLE ACTIVITY FOR PROJECT"; got != want {
		t.Errorf("dropped %s, want %s", got, want)
	}
}

func TestShortIDsNameOneSession(t *testing.T) {
	b := &board.Board{Sessions: []board.Session{
		{ID: "codex:019b52a1-77c0-aaaa1111", Agent: "codex"},
		{ID: "codex:019b52a1-77c0-bbbb2222", Agent: "codex"},
		{ID: "claude:1e829dc7-41fa-cccc3333", Agent: "claude"},
		{ID: "claude:7b03f5e2-9c1d-cccc3333", Agent: "claude", State: board.Ended},
		{ID: "claude:1e829dc7-41fa-cccc3333@77", Agent: "claude", PID: 77},
		{ID: "claude:pid-4242", Agent: "claude", PID: 4242},
		{ID: "claude:same", Agent: "claude"},
		{ID: "codex:same", Agent: "codex"},
	}}
	var got []string
	for i := range b.Sessions {
		id := b.ShortID(&b.Sessions[i])
		if found, err := b.Find(id); found != &b.Sessions[i] {
			t.Errorf("%q does not find %s: %v", id, b.Sessions[i].ID, err)
		}
		got = append(got, id)
	}
	want := []string{"aaaa1111", "bbbb2222", "cccc3333", "d-cccc3333", "c3333@77", "pid-4242", "claude:same", "codex:same"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnEmptyTablePrintsNothing(t *testing.T) {
	if got := printed(t, Table, &board.Board{}, Options{}); got != "" {
		t.Errorf("printed %q", got)
	}
}

func TestOneline(t *testing.T) {
	for want, counts := range map[string]board.Counts{
		"🔴2 🟢1 🟡3 ⚪1": {Waiting: 2, Working: 1, Idle: 3, Unknown: 1, Ended: 9},
		"🟢12":         {Working: 12},
		"":            {Ended: 1},
	} {
		if got := Oneline(counts); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPlaces(t *testing.T) {
	b := &board.Board{Places: []board.Place{
		{Source: "processes", Found: true, Detail: "412 processes"},
		{Source: "codex", Path: "/home/user/.codex", Detail: "no such folder"},
	}}
	for width, want := range map[int]string{
		0:  "✓ processes  412 processes\n· codex      /home/user/.codex  no such folder\n",
		32: "✓ processes  412 processes\n· codex      /home/user/.codex\n             no such folder\n",
	} {
		if diff := cmp.Diff(want, printed(t, Places, b, Options{Width: width})); diff != "" {
			t.Error(diff)
		}
	}
}

func TestProcessesThatNameEachOtherAsParentsAreAllShown(t *testing.T) {
	s := &board.Session{Processes: []board.Process{{PID: 1, PPID: 2, Command: "a"}, {PID: 2, PPID: 1, Command: "b", Defunct: true}}}
	want := []string{"PID  AGE  CPU  MEM  PORTS  COMMAND", "  1    -    -   0B  -      └─ a", "  2    -    -   0B  -         └─ b (defunct)"}
	if diff := cmp.Diff(want, texts(Processes(s, new(Clock), 0))); diff != "" {
		t.Error(diff)
	}
}

func TestAFailedWriteIsReported(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	if err := Table(w, demo.Board(noon()), Options{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("err = %v", err)
	}
}

func TestActivity(t *testing.T) {
	for want, s := range map[string]board.Session{
		"Edit: ./cart.js":           {State: board.Waiting, Cwd: "/src/api", Prompt: &board.Prompt{Text: "Edit: /src/api/cart.js"}},
		"Edit: /src/api2/cart.js":   {State: board.Working, Cwd: "/src/api", LastAction: "Edit: /src/api2/cart.js"},
		"stopped at Bash: rm -rf x": {State: board.Idle, Reason: board.Interrupted, LastAction: "Bash: rm -rf x", LastReply: "Removing it."},
		"you: Fix login":            {State: board.Working, LastPrompt: "Fix login\nand logout", LastReply: "Done."},
		"stopped at Bash: make":     {State: board.Ended, Reason: board.Crashed, LastAction: "Bash: make", LastReply: "Done."},
		"Done.":                     {State: board.Idle, Reason: board.Interrupted, LastAction: "Done.", LastReply: "Done.\nAll of it."},

		strings.Repeat("word ", 40) + "…": {State: board.Idle, LastReply: strings.Repeat("word ", 200)},
	} {
		if got := Activity(&s); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheLastExchangeSaysNothingTwice(t *testing.T) {
	for _, s := range []board.Session{
		{State: board.Idle, LastReply: "Done.\nAll of it.", LastAction: "Done."},
		{State: board.Waiting, LastPrompt: "Go", LastAction: "Bash: make all", Prompt: &board.Prompt{Text: "Bash: make\nall"}},
	} {
		for _, line := range Conversation(&s, 0) {
			if strings.HasPrefix(line.String(), "action") {
				t.Errorf("%+v has %q", s, line.String())
			}
		}
	}
}

func TestAContextIsShownAsAShareOfWhatItsPercentageIsOf(t *testing.T) {
	for want, c := range map[string]board.Context{
		"98% · 390k of 400k": {Used: 390_000, Window: 1_000_000, Usable: 400_000, Percent: 98},

		"4% · 32k of 475k (the agent leaves its own instructions out)": {Used: 32_000, Window: 475_000, Percent: 4},
	} {
		if got := contextFact(&c).value; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestACostThatLeavesTokensOutIsMarkedAndStaysInLine(t *testing.T) {
	priced, mixed := board.Usage{Input: 1, CostUSD: new(2.0)}, board.Usage{Input: 2, UnpricedTokens: 1, CostUSD: new(1.0)}
	report := &board.UsageReport{Rows: []board.UsageRow{{Key: "a", Usage: priced}, {Key: "b", Usage: mixed}}, Total: priced}
	report.By = board.ByProject
	report.Total.Add(&mixed)
	var out strings.Builder
	if err := UsageTable(&out, report, Options{}); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(out.String(), "\n")
	if at := strings.Index(lines[1], "$2.00 "); at < 0 || strings.Index(lines[2], "$1.00+") != at || strings.Index(lines[4], "$3.00+") != at {
		t.Errorf("got:\n%s", &out)
	}
}
