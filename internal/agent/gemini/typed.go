package gemini

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/skim"
)

// clearTime is how soon after /clear the next transcript is made.
const clearTime = 3 * time.Second

// logBeside returns the log of what was typed in a transcript's project, or nothing if that cannot be
// read. Each entry has the id of the session that its process began with.
func logBeside(transcript string) []byte {
	data, _ := files.Read(filepath.Join(filepath.Dir(filepath.Dir(transcript)), "logs.json"))
	return append([]byte{}, data...)
}

// idInLog completes the start of an id, with which a transcript's name ends, if the log has the rest.
func idInLog(transcript string) string {
	stem := strings.TrimSuffix(transcript, filepath.Ext(transcript))
	start := stem[strings.LastIndexByte(stem, '-')+1:]
	entries := skim.New(logBeside(transcript))
	for range entries.Elements() {
		if id := entries.Find("sessionId").Text(); strings.HasPrefix(id, start) {
			return id
		}
	}
	return start
}

// findClears looks up, once for each session of a project, whether a /clear made it.
func findClears(sessions []*session) {
	var log []byte
	for _, s := range sessions {
		if s.fold.ClearedFrom != nil {
			continue
		}
		if log == nil {
			log = logBeside(s.Path)
		}
		from, entries := "", skim.New(log)
		for range entries.Elements() {
			command := strings.TrimSpace(string(entries.Find("message").Word()))
			if command != "/clear" && command != "/new" {
				continue
			}
			if after := s.StartedAt.Sub(entries.Find("timestamp").Time()); after >= 0 && after < clearTime {
				from = entries.Find("sessionId").Text()
			}
		}
		if entries.Err() == nil || len(log) == 0 && time.Since(s.StartedAt) > clearTime { // else it is being rewritten
			s.fold.ClearedFrom = &from
		}
	}
}
