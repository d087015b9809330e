package codex

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/tail"
)

const (
	// generalPool is the limit_id of the plan itself. Some models have a pool of their own.
	generalPool = "codex"
	// endedEvery is how often a board that stays open looks for threads that it never saw alive.
	endedEvery = time.Minute
	// lastBytes of a rollout hold its last count, unless a huge result follows that.
	lastBytes = 256 << 10
)

// allowance is what the server last said of one pool.
type allowance struct {
	At      time.Time
	Windows []window
}

type window struct {
	Used     float64 `json:"used_percent"`
	Minutes  int64   `json:"window_minutes"`
	ResetsAt int64   `json:"resets_at"`
	ResetsIn int64   `json:"resets_in_seconds"` // in early versions
}

// allowances is the last word on each pool.
type allowances struct {
	Pools map[string]allowance

	// Every count repeats the limits, so only the last is decoded, in settle.
	raw  []byte
	pool string
	at   time.Time
}

// add takes a token_count.
func (a *allowances) add(at time.Time, event *skim.Cursor) {
	limits := event.Find("rate_limits")
	if limits.Peek() != '{' {
		return
	}
	if pool := limits.Find("limit_id").Word(); string(pool) != a.pool {
		a.settle()
		a.pool = string(pool)
	}
	if limits.Find("primary").Peek() == '{' || limits.Find("secondary").Peek() == '{' {
		a.raw, a.at = append(a.raw[:0], limits.Raw()...), at
	}
}

func (a *allowances) settle() {
	var told struct {
		Primary   *window `json:"primary"`
		Secondary *window `json:"secondary"`
	}
	if len(a.raw) > 0 && skim.Decode(a.raw, &told) == nil {
		latest := allowance{At: a.at}
		for _, w := range []*window{told.Primary, told.Secondary} {
			if w != nil {
				latest.Windows = append(latest.Windows, *w)
			}
		}
		a.keep(cmp.Or(a.pool, generalPool), latest)
	}
	*a = allowances{Pools: a.Pools}
}

func (a *allowances) keep(pool string, told allowance) {
	if a.Pools == nil {
		a.Pools = map[string]allowance{}
	}
	if !told.At.Before(a.Pools[pool].At) {
		a.Pools[pool] = told
	}
}

// account is what is known of the plan that one home uses.
type account struct {
	allowances
	// Read is when the newest ended rollout that was read had been written.
	Read time.Time

	lookedAt time.Time
}

func (c *Codex) account(home string) *account {
	if c.memory.Accounts == nil {
		c.memory.Accounts = map[string]*account{}
	}
	if c.memory.Accounts[home] == nil {
		c.memory.Accounts[home] = new(account)
	}
	return c.memory.Accounts[home]
}

// noteLimits keeps what live threads were told, which then outlasts them.
func (c *Codex) noteLimits(threads []*thread) {
	for _, t := range threads {
		if t.rollout != nil {
			for pool, told := range t.rollout.Limits.Pools {
				c.account(t.home).keep(pool, told)
			}
		}
	}
}

// Limits implements agent.Subscriber.
func (c *Codex) Limits(pass *agent.Pass) (limits []board.Limit) {
	if c.alive == nil {
		c.homes = homes.All(pass, &c.memory.Homes)
	}
	maps.DeleteFunc(c.memory.Accounts, func(home string, _ *account) bool { return !slices.Contains(c.homes, home) })
	for _, home := range c.homes {
		a := c.account(home)
		if pass.Now.Sub(a.lookedAt).Abs() >= endedEvery {
			a.lookedAt = pass.Now
			a.readEnded(pass, slices.DeleteFunc(lastUsed(pass, home), func(path string) bool { return c.alive[threadIn(filepath.Base(path))] }))
		}
		for pool, told := range a.Pools {
			for _, w := range told.Windows {
				limits = append(limits, w.limit(home, pool, told.At))
			}
		}
	}
	return limits
}

func (w window) limit(home, pool string, at time.Time) board.Limit {
	l := board.Limit{Home: home, Length: time.Duration(w.Minutes) * time.Minute, UsedPercent: w.Used, SeenAt: at}
	if pool != generalPool || w.Minutes == 0 {
		l.Scope = pool
	}
	if w.ResetsAt > 0 {
		l.ResetsAt = time.Unix(w.ResetsAt, 0).UTC()
	} else if w.ResetsIn > 0 {
		l.ResetsAt = at.Add(time.Duration(w.ResetsIn) * time.Second)
	}
	return l
}

// readEnded reads the ends of the few rollouts that were written last, if that was since the last look.
func (a *account) readEnded(pass *agent.Pass, paths []string) {
	const enough = 3 // the very last may have ended before its first reply
	written := func(path string) time.Time {
		stamp, _ := pass.Files.Stat(path)
		return stamp.ModTime()
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return filepath.Ext(path) != ".jsonl" || !written(path).After(a.Read) })
	slices.SortFunc(paths, func(a, b string) int { return written(b).Compare(written(a)) })
	for _, path := range paths[:min(len(paths), enough)] {
		lastLines(path, lastBytes, a.addLine)
		a.settle()
	}
	if len(paths) > 0 {
		a.Read = written(paths[0])
	}
}

func (a *account) addLine(line []byte) {
	if c := skim.New(line); bytes.Contains(line, []byte(`rate_limits"`)) && string(c.Find("payload", "type").Word()) == "token_count" {
		a.add(c.Find("timestamp").Time(), c.Find("payload"))
	}
}

// lastUsed returns the rollouts among which the last one written must be, without
// a walk through all history: the last that were begun, and that of the last prompt, which may be a resumed one.
func lastUsed(pass *agent.Pass, home string) []string {
	const begun = 20
	paths := newestIn(pass, filepath.Join(home, "sessions"), 3, begun)
	var prompted string
	lastLines(filepath.Join(home, "history.jsonl"), 16<<10, func(line []byte) { prompted = skim.New(line).Find("session_id").Text() })
	if agent.LooksLikeID(prompted) {
		if path := findRollout(pass, home, prompted); path != "" && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// newestIn returns the rollouts whose paths sort last, depth folders below.
func newestIn(pass *agent.Pass, folder string, depth, count int) (paths []string) {
	for _, name := range slices.Backward(pass.List(folder)) {
		switch {
		case len(paths) == count:
			return paths
		case threadIn(name) != "":
			paths = append(paths, filepath.Join(folder, name))
		case depth > 0:
			paths = append(paths, newestIn(pass, filepath.Join(folder, name), depth-1, count-len(paths))...)
		}
	}
	return paths
}

// lastLines passes on the lines at the end of a file, of which the first may be cut. One that cannot be read has none.
func lastLines(path string, length int64, add func(line []byte)) {
	file, stamp, err := files.Open(path)
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }()
	_, _ = tail.Lines(io.NewSectionReader(file, max(stamp.Size-length, 0), length), add)
}
