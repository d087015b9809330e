package codex

import (
	"bytes"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/tail"
)

const idLength = len("01234567-0123-0123-0123-0123456789ab")

// threadIn returns the id in a rollout's file name, or "". The name is
// rollout-<time>-<id>, then _<another id> if it was reverted, then its type.
func threadIn(name string) string {
	stem, kind, _ := strings.Cut(name, ".")
	stem, _, _ = strings.Cut(stem, "_")
	if !strings.HasPrefix(stem, "rollout-") || len(stem) < idLength || kind != "jsonl" && kind != "jsonl.zst" && kind != "json" {
		return ""
	}
	if id := stem[len(stem)-idLength:]; agent.LooksLikeID(id) {
		return id
	}
	return ""
}

// createdAt returns the time in a version 7 UUID, or zero for any other id.
func createdAt(id string) time.Time {
	if len(id) != idLength || id[14] != '7' {
		return time.Time{}
	}
	ms, err := strconv.ParseInt(id[:8]+id[9:13], 16, 64)
	if err != nil {
		return time.Time{}
	}
	return time.UnixMilli(ms).UTC()
}

func dayFolder(home string, day time.Time) string {
	return filepath.Join(home, "sessions", day.Format(filepath.FromSlash("2006/01/02")))
}

// nearDays returns the folders that a thread's rollout can be in. They go by
// Codex's time zone, which may not be ours.
func nearDays(home, id string) []string {
	created := createdAt(id)
	if created.IsZero() {
		return nil
	}
	return []string{dayFolder(home, created), dayFolder(home, created.AddDate(0, 0, -1)), dayFolder(home, created.AddDate(0, 0, 1))}
}

// findRollout returns the path of a thread's latest rollout, or "".
func findRollout(pass *agent.Pass, home, id string) (path string) {
	for _, folder := range append(nearDays(home, id), filepath.Join(home, "archived_sessions")) {
		for _, name := range pass.List(folder) {
			if strings.Contains(name, id) && threadIn(name) == id {
				path = filepath.Join(folder, name)
			}
		}
		if path != "" {
			break
		}
	}
	return path
}

// readRollout returns what a rollout says, or nil if it cannot be read.
func (c *Codex) readRollout(pass *agent.Pass, path string, logs *agent.Logs[*rollout]) *rollout {
	if strings.HasSuffix(path, ".jsonl") {
		ro, _ := logs.Read(pass, path, func() *rollout { return new(rollout) }, nil)
		return ro
	}
	stamp, err := pass.Files.Stat(path)
	known := c.whole[path]
	if err == nil && (known == nil || known.stamp != stamp) {
		known = &wholeFile{stamp: stamp}
		known.rollout, known.err = readWhole(path)
		if c.whole == nil {
			c.whole = map[string]*wholeFile{}
		}
		c.whole[path] = known
	}
	if known == nil {
		return nil
	}
	if known.used = true; known.err != nil {
		pass.Problem("%s: %v", path, known.err)
	}
	return known.rollout
}

// wholeFile is a rollout that cannot be read in pieces: a compressed one, or
// the single JSON document of May 2025.
type wholeFile struct {
	stamp   files.Stamp
	rollout *rollout
	err     error
	used    bool
}

// sweepWhole forgets the files that were not read since the last time.
func (c *Codex) sweepWhole() {
	for path, file := range c.whole {
		if !file.used {
			delete(c.whole, path)
		}
		file.used = false
	}
}

func readWhole(path string) (*rollout, error) {
	ro := new(rollout)
	read := ro.addCompressed
	if strings.HasSuffix(path, ".json") {
		read = ro.addDocument
	}
	if err := read(path); err != nil {
		return nil, err
	}
	ro.Settle()
	return ro, nil
}

func (ro *rollout) addCompressed(path string) error {
	// A damaged line costs that line alone, as in a plain rollout.
	return compressedLines(path, func(line []byte) { _ = ro.Add(line) })
}

func compressedLines(path string, add func(line []byte)) error {
	file, _, err := files.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	const maxWindow = 64 << 20
	decoder, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return err
	}
	defer decoder.Close()
	_, err = tail.Lines(decoder, add)
	return err
}

func (ro *rollout) addDocument(path string) error {
	data, err := files.Read(path)
	if err != nil {
		return err
	}
	document := skim.New(bytes.TrimPrefix(data, []byte("\ufeff")))
	ro.addMeta(document.Find("session"))
	items := document.Find("items")
	for range items.Elements() {
		_ = ro.Add(items.Raw()) // an item of an unknown type is skipped
	}
	return items.Err()
}

// nameIndex is the fold of session_index.jsonl, where the last line for an id wins.
type nameIndex struct {
	names map[string]string
}

// Add implements agent.Fold.
func (n *nameIndex) Add(line []byte) error {
	id, name, err := parseName(line)
	if err == nil {
		n.names[id] = name
	}
	return err
}

const nameIndexName = "session_index.jsonl"

func parseName(line []byte) (id, name string, err error) {
	c := skim.New(line)
	found := c.Find("thread_name")
	name = found.Text()
	return string(c.Find("id").Word()), name, found.Err()
}

// Settle implements agent.Fold.
func (*nameIndex) Settle() {}

// Empty implements agent.Fold.
func (n *nameIndex) Empty() bool { return len(n.names) == 0 }

func (c *Codex) nameOf(pass *agent.Pass, home, id string) string {
	path := filepath.Join(home, nameIndexName)
	index, ok := c.names.Read(pass, path, func() *nameIndex { return &nameIndex{names: map[string]string{}} }, nil)
	if !ok {
		return ""
	}
	// The file alone: the databases beside it are written all the time.
	if pass.Files.Exists(path) {
		pass.Files.Watch(path)
	}
	return index.names[id]
}
