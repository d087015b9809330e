package agenttest

import (
	"context"
	"fmt"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/all"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/ledger"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/story"
)

// Spent is one run of `flocktop usage --by session`, with the ledger that earlier ones left.
func (m *Machine) Spent() *board.UsageReport {
	m.t.Helper()
	report, problems := m.SpentDespite()
	Equal(m.t, "the ledger's problems", problems, nil)
	return report
}

// SpentDespite is Spent for files that may be damaged.
func (m *Machine) SpentDespite() (report *board.UsageReport, problems []string) {
	m.t.Helper()
	mon := monitor.New(m.Options())
	defer mon.Close()
	homes, update := mon.AccountantHomes(m.t.Context()), ledger.Update{Now: m.Now}
	for _, a := range mon.Agents {
		if accountant, ok := a.(agent.Accountant); ok {
			update.Stores = append(update.Stores, ledger.Store{Agent: a.Name(), Homes: homes[a.Name()], Books: accountant.Books})
		}
	}
	book, err := ledger.Open(m.t.Context(), m.Path("state"))
	check(m.t, err)
	defer book.Close()
	progress, err := book.Update(m.t.Context(), update)
	check(m.t, err)
	report, err = book.Report(board.UsageQuery{By: board.BySession}, m.Now.Location())
	check(m.t, err)
	return report, progress.Problems
}

// OpenStory is a story.Opener.
func OpenStory(ctx context.Context, ref board.StoryRef) (story.Source, error) {
	for _, a := range all.Agents() {
		if narrator, ok := a.(agent.Narrator); ok && a.Name() == ref.Agent {
			return narrator.Story(ctx, ref)
		}
	}
	return nil, fmt.Errorf("%s tells no story", ref.Agent)
}

// Timeline returns a session's story, an entry a line. It reads it in pages of some entries, or at once for 0.
func (m *Machine) Timeline(s *board.Session, limit int) string {
	m.t.Helper()
	page := func(before board.Cursor) board.Story {
		page, err := story.Read(m.t.Context(), OpenStory, s.StoryRef(), func(source story.Source) (board.Story, error) {
			return story.Page(m.t.Context(), source, s.State == board.Ended, board.StoryQuery{Limit: limit, Before: before})
		})
		check(m.t, err)
		return page
	}
	whole := page("")
	for whole.Older != "" {
		whole = whole.WithOlder(page(whole.Older))
	}
	var out strings.Builder
	for _, e := range whole.Entries {
		line := fmt.Sprintf("%s %.60s", e.Kind, e.Text)
		if c := e.Call; c != nil {
			if line += " = " + string(c.Status); c.Background {
				line += " background"
			}
			if c.Subagent != "" {
				line += " subagent"
			}
			if c.ExitCode != nil {
				line += fmt.Sprint(" ", *c.ExitCode)
			}
			line += fmt.Sprintf(" %.30s", c.Output)
		}
		out.WriteString(strings.Join(strings.Fields(line), " ") + "\n")
	}
	return out.String()
}
