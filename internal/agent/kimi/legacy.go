package kimi

import (
	"crypto/md5" //nolint:gosec // Kimi CLI names its folders so
	"fmt"
	"path/filepath"
	"strconv"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/stored"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/usage"
)

// legacyStore is Kimi CLI's: sessions/<MD5 of the folder>/<id>/wire.jsonl.
type legacyStore struct{ Wires agent.Logs[*legacyWire] }

// List implements stored.Store.
func (*legacyStore) List(pass *agent.Pass, query stored.Query) []stored.Entry {
	folder := filepath.Join(query.Home, "sessions", fmt.Sprintf("%x", md5.Sum([]byte(query.Cwd)))) //nolint:gosec // as above
	var entries []stored.Entry
	for _, id := range pass.List(folder) {
		path := filepath.Join(folder, id, "wire.jsonl")
		if stamp, err := pass.Files.Stat(path); err == nil {
			entries = append(entries, stored.Entry{Stored: agent.Stored{ID: id, LastActive: stamp.ModTime()}, Home: query.Home, Cwd: query.Cwd, Path: path})
		}
	}
	return entries
}

// Read implements stored.Store.
func (s *legacyStore) Read(pass *agent.Pass, entry *stored.Entry, o *agent.Observation) *agent.Conversation {
	pass.Files.Watch(filepath.Dir(entry.Path))
	log, ok := s.Wires.Read(pass, entry.Path, func() *legacyWire { return new(legacyWire) }, nil)
	if !ok {
		return nil
	}
	log.Wire.fill(o)
	if o.Transcript = entry.Path; log.Wire.Tally.Total() > 0 {
		o.Usage = log.Wire.Tally.Usage()
	}
	return &log.Wire.Conversation
}

type legacyWire struct {
	Wire   wire
	Billed usage.Seen
}

// Add implements agent.Fold.
func (l *legacyWire) Add(line []byte) error {
	record, w := skim.New(line), &l.Wire
	if seconds, err := strconv.ParseFloat(string(record.Find("timestamp").Raw()), 64); err == nil {
		w.Touch(time.UnixMilli(int64(seconds * 1000)).UTC())
	}
	payload := record.Find("message", "payload")
	switch string(record.Find("message", "type").Word()) {
	case "TurnBegin":
		w.begin(payload.Find("user_input"))
	case "ContentPart":
		w.Replied(payload.Find("text").Raw())
	case "ToolCall":
		w.Called(payload.Find("id").Word(), payload.Find("function", "name").Word(), []byte(payload.Find("function", "arguments").Text()))
	case "ToolResult":
		w.Returned(payload.Find("tool_call_id").Word())
	case "StepInterrupted":
		w.End(agent.Interrupted)
	case "TurnEnd":
		if w.Active() {
			w.End(agent.Done)
		}
	case "StatusUpdate":
		l.addStatus(payload)
	}
	return nil
}

func (l *legacyWire) addStatus(status *skim.Cursor) {
	if used := status.Find("context_tokens").Count(); used > 0 {
		l.Wire.Context = used
	}
	counts, id := status.Find("token_usage"), status.Find("message_id").Word()
	if counts.Peek() == '{' && (len(id) == 0 || l.Billed.Add(id)) {
		l.Wire.bill(&usage.Reply{
			At: l.Wire.LastAt, Input: counts.Find("input_other").Count(), Output: counts.Find("output").Count(),
			CacheRead: counts.Find("input_cache_read").Count(), CacheWrite: counts.Find("input_cache_creation").Count(),
		})
	}
}

// Settle implements agent.Fold.
func (l *legacyWire) Settle() {
	l.Wire.Settle()
	l.Billed.Rest()
}

// Empty implements agent.Fold.
func (l *legacyWire) Empty() bool { return l.Wire.Empty() }
