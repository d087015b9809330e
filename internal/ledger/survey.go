package ledger

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/files"
)

// Store is where one agent keeps its records.
type Store struct {
	Agent string
	Homes []string
	Books func(home string) []agent.Book
}

// source is a file that has changed since it was read.
type source struct {
	agent string
	book  *agent.Book
	path  string
	stamp files.Stamp
}

func (s *source) id() int64 { return hash(s.agent, []byte(s.path)) }

func (s *source) seal() int64 {
	return hash(s.agent, []byte(s.path), int64(s.stamp.ID), s.stamp.Size, s.stamp.Modified)
}

// survey finds the files that have changed.
type survey struct {
	// seals are those of the files that are read to their ends. Those that it meets become true.
	seals map[int64]bool
	// A brief survey enters only the folders that are busy, or have changed since recent.
	recent time.Time
	busy   map[string]bool

	room    int // in changed
	changed []source
	bytes   int64 // in all that have changed, listed or not
	partial bool  // some are not listed
	report  func(error)
}

func (s *survey) search(stores []Store) {
	s.changed, s.bytes, s.partial = nil, 0, false
	for _, store := range stores {
		for _, home := range store.Homes {
			for _, book := range store.Books(home) {
				s.enter(store.Agent, &book, book.Folder, 0)
			}
		}
	}
	// Where nothing marks a copy, the older file gets the response.
	slices.SortStableFunc(s.changed, func(a, b source) int { return a.stamp.ModTime().Compare(b.stamp.ModTime()) })
}

func (s *survey) enter(agentName string, book *agent.Book, folder string, depth int) {
	entries, err := files.ReadDir(folder)
	s.note(err)
	for _, entry := range entries {
		path := folder + string(filepath.Separator) + entry.Name()
		if !isFolder(path, entry) {
			s.consider(source{agent: agentName, book: book, path: path})
		} else if depth < book.Depth && !slices.Contains(book.Skip, entry.Name()) && (depth < book.Index || s.wants(path)) {
			s.enter(agentName, book, path, depth+1)
		}
	}
}

func isFolder(path string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (s *survey) wants(folder string) bool {
	if s.busy == nil || s.busy[folder] {
		return true
	}
	info, err := os.Stat(folder)
	return err == nil && info.ModTime().After(s.recent)
}

func (s *survey) consider(file source) {
	clerk := file.book.Clerk(file.path)
	if clerk == nil {
		return
	}
	var err error
	file.stamp, err = files.Stat(file.path)
	if s.note(err); err != nil {
		return
	}
	if _, whole := clerk.(agent.FileClerk); whole {
		if log, err := os.Stat(file.path + "-wal"); err == nil {
			file.stamp.Size += log.Size()
			file.stamp.Modified = max(file.stamp.Modified, log.ModTime().UnixNano())
		}
	}
	seal := file.seal()
	if _, read := s.seals[seal]; read {
		s.seals[seal] = true
		return
	}
	s.bytes += file.stamp.Size
	if s.partial = len(s.changed) == s.room; !s.partial {
		s.changed = append(s.changed, file)
		s.seals[seal] = true // whatever comes of it, the next round leaves it
	}
}

func (s *survey) note(err error) {
	if err != nil && !files.Missing(err) {
		s.report(err)
	}
}
