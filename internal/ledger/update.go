package ledger

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/text"
)

// Update says what to bring the ledger up to date with.
type Update struct {
	Stores []Store
	Now    time.Time
	// Routine is for an update that is repeated all day. In a long history, it
	// searches the folders that have been quiet for a day only now and then.
	Routine bool
	// Progress, if set, is told often how far the reading is, on the caller's goroutine.
	Progress func(Progress)

	limits limits // tests make them small
}

type limits struct {
	stride  int64 // how much of a file is read between two bookmarks
	entries int   // in a transaction
	files   int   // that are listed at once; more take another round
}

// Progress is how far an update is.
type Progress struct {
	Read, Total int64    // bytes, of the files that had changed
	Problems    []string // what could not be read
}

const (
	// commitEvery bounds the work that a kill undoes.
	commitEvery = 2 * time.Second
	// maxReaders keeps their buffers within the memory budget. More could not outrun the one writer.
	maxReaders = 8
	// surveyShare is the part of the time that routine updates may spend on searching quiet folders.
	surveyShare = 1000
	quietAfter  = 24 * time.Hour
	maxProblems = 10
)

// updating is an Update under way.
type updating struct {
	*Ledger
	Update
	progress Progress
	batch    batch
}

// Update enters what the agents have recorded since the last time. If ctx ends,
// it keeps what it has read, and returns ctx's error.
func (l *Ledger) Update(ctx context.Context, update Update) (Progress, error) {
	u := &updating{Ledger: l, Update: update}
	u.limits = cmp.Or(u.limits, limits{stride: 32 << 20, entries: batchEntries - parcelSize, files: 20_000})
	l.addTiers()
	stores, s := u.withRememberedHomes(), u.newSurvey()
	var took time.Duration
	for more := true; more && l.err == nil && ctx.Err() == nil; more = s.partial {
		began := time.Now()
		s.search(stores)
		took, u.progress.Total = time.Since(began), u.progress.Read+s.bytes
		u.readAll(ctx, s.changed)
	}
	if l.err != nil {
		return u.progress, l.explain(l.err)
	}
	if ctx.Err() != nil {
		return u.progress, ctx.Err()
	}
	if s.busy == nil {
		u.closeSurvey(s, took)
	}
	u.progress.Read = u.progress.Total
	return u.progress, l.explain(l.err)
}

func (u *updating) problem(err error) {
	if message := text.Line(err.Error(), agent.MaxMessage); len(u.progress.Problems) < maxProblems && !slices.Contains(u.progress.Problems, message) {
		u.progress.Problems = append(u.progress.Problems, message)
	}
}

// withRememberedHomes adds the homes that earlier updates knew, as only a running process may name one.
func (u *updating) withRememberedHomes() []Store {
	stores := slices.Clone(u.Stores)
	for i := range stores {
		store := &stores[i]
		var remembered []string
		for row := range u.rows("SELECT folder FROM homes WHERE agent = ?", store.Agent) {
			remembered = append(remembered, row.ColumnText(0))
		}
		for _, home := range store.Homes {
			if !slices.Contains(remembered, home) {
				u.exec("INSERT OR IGNORE INTO homes VALUES (?, ?)", store.Agent, home)
			}
		}
		for _, home := range remembered {
			if slices.Contains(store.Homes, home) {
				continue
			}
			if _, err := os.Stat(home); files.Missing(err) {
				u.exec("DELETE FROM homes WHERE agent = ? AND folder = ?", store.Agent, home)
			} else {
				store.Homes = append(slices.Clip(store.Homes), home)
			}
		}
	}
	return stores
}

func (u *updating) newSurvey() *survey {
	s := &survey{seals: map[int64]bool{}, room: u.limits.files, report: u.problem, recent: u.Now.Add(-quietAfter)}
	for row := range u.rows("SELECT seal FROM sources WHERE seal != 0") {
		s.seals[row.ColumnInt64(0)] = false
	}
	for row := range u.rows("SELECT at, took FROM surveys") {
		since := u.Now.Sub(time.UnixMilli(row.ColumnInt64(0)))
		if u.Routine && since.Abs() < surveyShare*time.Duration(row.ColumnInt64(1))*time.Microsecond {
			s.busy = map[string]bool{}
		}
	}
	if s.busy != nil {
		for row := range u.rows("SELECT path FROM sources WHERE written > ?", s.recent.UnixMilli()) {
			for folder := filepath.Dir(row.ColumnText(0)); !s.busy[folder]; folder = filepath.Dir(folder) {
				s.busy[folder] = true
			}
		}
	}
	return s
}

// closeSurvey ends an update that has searched everywhere. It drops the bookmarks of deleted files.
func (u *updating) closeSurvey(s *survey, took time.Duration) {
	var gone []int64
	for row := range u.rows("SELECT id, seal FROM sources WHERE written < ?", s.recent.UnixMilli()) {
		if met, known := s.seals[row.ColumnInt64(1)]; known && !met {
			gone = append(gone, row.ColumnInt64(0))
		}
	}
	// A survey that is cheap enough to make every minute needs no record, and the update then writes nothing.
	slow := surveyShare*took > time.Minute
	if len(gone) == 0 && !slow {
		return
	}
	_ = u.transact(toWrite, func() { // the error stays in u.err
		for _, id := range gone {
			u.put("DELETE FROM sources WHERE id = ?", id)
		}
		u.put("REPLACE INTO surveys VALUES (1, ?, ?)", u.Now.UnixMilli(), took.Microseconds())
	})
}

// readAll hands the files to readers, and enters their parcels. It does not wait
// for a reader that is told to stop, as an archive cannot be left halfway.
func (u *updating) readAll(ctx context.Context, changed []source) {
	if len(changed) == 0 {
		return
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	jobs := make(chan *job, 64) // so that no reader waits while this goroutine is busy
	parcels := startReaders(ctx, jobs, min(runtime.GOMAXPROCS(0), maxReaders, len(changed)))
	due := time.NewTimer(commitEvery)
	defer due.Stop()
	commit := func() {
		_ = u.commit(&u.batch) // the error stays in u.err
		due.Reset(commitEvery)
	}
	defer commit()
	for next := 0; u.err == nil; {
		if next < len(changed) && len(jobs) <= cap(jobs)/2 {
			_ = u.transact(toRead, func() {
				for ; next < len(changed) && len(jobs) < cap(jobs); next++ {
					jobs <- u.job(changed[next], next)
				}
			})
			if next == len(changed) {
				close(jobs)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-due.C:
			commit()
		case p, open := <-parcels:
			if !open {
				return
			}
			if u.take(p); u.batch.full(u.limits.entries) {
				commit()
			}
		}
	}
}

// job looks up the bookmark late, as another flocktop may have read the file meanwhile.
func (u *updating) job(file source, rank int) *job {
	j := &job{source: file, rank: rank, stride: u.limits.stride}
	for row := range u.rows("SELECT bookmark FROM sources WHERE id = ?", file.id()) {
		j.from = row.ColumnText(0)
	}
	return j
}

func (u *updating) take(p parcel) {
	u.batch.add(p)
	switch {
	case p.err == nil:
	case strings.Contains(p.err.Error(), p.path):
		u.problem(p.err)
	default:
		u.problem(fmt.Errorf("%s: %w", p.path, p.err))
	}
	u.progress.Read = min(u.progress.Read+p.bytes, u.progress.Total)
	if u.Progress != nil {
		u.Progress(u.progress)
	}
}

// startReaders returns a channel that has at least one parcel for each job, and is closed after the last.
func startReaders(ctx context.Context, jobs <-chan *job, count int) <-chan parcel {
	parcels := make(chan parcel, 16)
	send := func(p parcel) {
		if ctx.Err() != nil { // or a bookmark could get through after a parcel that did not
			return
		}
		select {
		case parcels <- p:
		case <-ctx.Done():
		}
	}
	var readers sync.WaitGroup
	for range count {
		readers.Go(func() {
			for {
				select {
				case j, open := <-jobs:
					if !open {
						return
					}
					(&reader{parcel: parcel{job: j}, send: send}).read(ctx)
				case <-ctx.Done():
					return
				}
			}
		})
	}
	go func() {
		readers.Wait()
		close(parcels)
	}()
	return parcels
}
