package ledger

import (
	"cmp"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/text"
	"github.com/flocktop/flocktop/internal/usage"
	"github.com/flocktop/flocktop/internal/when"
)

// charge is some responses of one account, kind and quarter of an hour, priced.
type charge struct {
	at      int64
	account int64
	kind    *kind
	usage.Tally
}

// charges passes on all that was used from since to just before until, in the order of
// time. It reads the sums, and single responses only where the period cuts through one.
func (l *Ledger) charges(since, until time.Time, each func(*charge)) {
	from, to := int64(0), math.MaxInt64/2/quarter*quarter
	if !since.IsZero() {
		from = max(since.UnixMilli(), 0)
	}
	if !until.IsZero() {
		to = until.UnixMilli()
	}
	first := min(from+(quarter-from%quarter)%quarter, to)
	last := max(to-to%quarter, first)
	if !l.hasTiers() { // it could not be updated
		last = first
	}
	kinds, c := l.storedKinds(), new(charge)
	const (
		responses = "SELECT at, account, kind, NULL, " + figureColumns + " FROM responses WHERE at >= ? AND at < ?"
		sums      = "SELECT at, account, kind, tier, " + figureColumns + " FROM sums WHERE at >= ? AND at < ?"
	)
	read := func(sql string, from, to int64) {
		if from >= to {
			return
		}
		for row := range l.rows(sql, from, to) {
			*c = charge{at: row.ColumnInt64(0), account: row.ColumnInt64(1), kind: kinds[row.ColumnInt64(2)]}
			reply := c.kind.reply(c.at, new(figuresAt(row, 4)))
			size := reply.Prompt()
			if sql == sums {
				size = row.ColumnInt64(3) + 1
			}
			if c.AddAlike(&reply, size); c.Total() > 0 { // a sum is left empty when its responses turn out to be copies
				each(c)
			}
		}
	}
	read(responses, from, first)
	read(sums, first, last)
	read(responses, last, to)
}

// Report sums what the ledger holds. Days and months are those of zone.
func (l *Ledger) Report(query board.UsageQuery, zone *time.Location) (*board.UsageReport, error) {
	var (
		groups   = grouper{Ledger: l, by: query.By, zone: zone, byKey: map[string]*group{}, byAccount: map[int64]*group{}}
		total    usage.Tally
		unpriced = map[string]bool{}
	)
	err := l.transact(toRead, func() {
		l.charges(query.Since, query.Until, func(c *charge) {
			if len(query.Agents) > 0 && !slices.Contains(query.Agents, c.kind.agent) {
				return
			}
			groups.of(c).Merge(c.Tally)
			if total.Merge(c.Tally); c.Unpriced > 0 {
				unpriced[c.kind.name()] = true
			}
		})
	})
	if err != nil {
		return nil, l.explain(err)
	}
	return &board.UsageReport{UsageQuery: query, Rows: groups.sorted(), Total: *total.Usage(), Unpriced: slices.Sorted(maps.Keys(unpriced))}, nil
}

// name is the model as the prices spell it.
func (k *kind) name() string {
	name := usage.BaseModel(k.model)
	if k.flags&fast != 0 {
		name += ":fast"
	}
	return text.Name(name)
}

// grouper finds the row that a charge belongs to.
type grouper struct {
	*Ledger
	by   board.Grouping
	zone *time.Location

	byKey     map[string]*group
	byAccount map[int64]*group
	period    *group // the last day or month
	periodEnd int64
}

type group struct {
	usage.Tally
	title, project string
}

func (g *grouper) named(key string) *group {
	if g.byKey[key] == nil {
		g.byKey[key] = new(group)
	}
	return g.byKey[key]
}

func (g *grouper) of(c *charge) *group {
	switch g.by {
	case board.ByAgent:
		return g.named(c.kind.agent)
	case board.ByModel:
		return g.named(c.kind.name())
	case board.ByProject, board.BySession:
		if g.byAccount[c.account] == nil {
			g.byAccount[c.account] = g.ofAccount(c.account)
		}
		return g.byAccount[c.account]
	}
	if c.at >= g.periodEnd {
		at := time.UnixMilli(c.at).In(g.zone)
		span, layout := when.Day(at, 0), time.DateOnly
		if g.by == board.ByMonth {
			span, layout = when.Month(at, 0), "2006-01"
		}
		g.period, g.periodEnd = g.named(at.Format(layout)), span.End.UnixMilli()
	}
	return g.period
}

// maxNesting ends a loop of parents, which only damaged files can make.
const maxNesting = 32

// ofAccount counts a subagent for the session at the top of its tree.
func (g *grouper) ofAccount(id int64) *group {
	var agentName, session, cwd, title string
	for depth := 0; id != 0 && depth < maxNesting; depth++ {
		parent := ""
		for row := range g.rows("SELECT agent, session, parent, cwd, iif(title = '', prompt, title) FROM accounts WHERE id = ?", id) {
			agentName, session, parent = row.ColumnText(0), row.ColumnText(1), row.ColumnText(2)
			cwd, title = cmp.Or(row.ColumnText(3), cwd), row.ColumnText(4)
		}
		if parent == "" {
			break
		}
		session, id = parent, g.number("SELECT id FROM accounts WHERE agent = ? AND session = ?", agentName, parent)
	}
	project := ""
	if cwd != "" {
		project = text.Name(filepath.Base(cwd))
	}
	if g.by == board.ByProject {
		return g.named(project)
	}
	found := g.named(text.Name(agentName + ":" + session))
	found.title, found.project = title, project
	return found
}

func (g *grouper) sorted() []board.UsageRow {
	rows := make([]board.UsageRow, 0, len(g.byKey))
	for key, sum := range g.byKey {
		rows = append(rows, board.UsageRow{Key: key, Title: sum.title, Project: sum.project, Usage: *sum.Usage()})
	}
	board.SortUsage(rows, g.by)
	return rows
}
