package opencode

import (
	"bytes"
	"errors"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/tail"
	"github.com/flocktop/flocktop/internal/text"
)

// logbook is what the log, which all processes append to, has said of the recent ones.
type logbook struct {
	Position tail.Position
	Runs     map[string]*run // by the random id that a process gives itself
	Turns    map[string]turn // by session
}

// run is one process.
type run struct {
	Folder            string
	BornAt            time.Time // of its first line
	StartedAt, LastAt time.Time
	Asks              []ask // the latest few. No answer is logged
}

// turn is the last turn of a session.
type turn struct {
	Run            string
	BeganAt, EndAt time.Time // an end is not always logged
}

// ask is a request for permission. It names neither a session nor a call.
type ask struct {
	At         time.Time
	Permission string
	Folders    []string // patterns, if it is for a folder outside the project
}

const (
	mostAsks = 32
	outside  = "external_directory"
)

// read brings the log up to date, and forgets the runs that were silent since a time.
func (l *logbook) read(pass *agent.Pass, path string, since time.Time) {
	stamp, err := pass.Files.Stat(path)
	if err == nil && stamp != l.Position.Stamp {
		if l.Runs == nil || l.Turns == nil {
			l.Runs, l.Turns = map[string]*run{}, map[string]turn{}
		}
		from := since.UTC().AppendFormat([]byte("timestamp="), "2006-01-02T15:04:05")
		add := func(line []byte) {
			if bytes.Compare(line, from) > 0 {
				l.add(string(line))
			}
		}
		if err = l.Position.Read(path, add); errors.Is(err, tail.ErrReplaced) {
			l.Position = tail.Position{}
			err = l.Position.Read(path, add)
		}
	}
	if err != nil && !files.Missing(err) {
		pass.Problem("%v", err)
	}
	maps.DeleteFunc(l.Runs, func(_ string, r *run) bool { return r == nil || r.LastAt.Before(since) })
	maps.DeleteFunc(l.Turns, func(_ string, t turn) bool { return l.Runs[t.Run] == nil })
}

func (l *logbook) add(line string) {
	at, err := time.Parse(time.RFC3339, field(line, "timestamp"))
	id := strings.Clone(field(line, "run"))
	if err != nil || id == "" {
		return
	}
	r := l.Runs[id]
	if r == nil {
		r = &run{BornAt: at}
		l.Runs[id] = r
	}
	r.LastAt = at
	switch field(line, "message") {
	case "creating instance":
		if r.Folder == "" {
			r.Folder, r.StartedAt = field(line, "directory"), at
		}
	case "created": // its first prompt can take seconds to follow
		if session := field(line, "id"); strings.HasPrefix(session, "ses_") {
			l.Turns[session] = turn{Run: id, BeganAt: at}
		}
	case "loop":
		if field(line, "step") == "0" {
			l.Turns[field(line, "session.id")] = turn{Run: id, BeganAt: at}
		}
	case "exiting loop", "cancel":
		if session := field(line, "session.id"); l.Turns[session].Run == id {
			l.Turns[session] = turn{id, l.Turns[session].BeganAt, at}
		}
	case "asking":
		a := ask{At: at, Permission: field(line, "permission")}
		if a.Permission == outside {
			list := skim.New([]byte(field(line, "patterns")))
			for range list.Elements() {
				a.Folders = append(a.Folders, text.Line(list.Text(), agent.MaxMessage))
			}
		}
		if a.Permission != "" {
			r.Asks = append(r.Asks[max(len(r.Asks)-mostAsks, 0):], a)
		}
	}
}

// field returns a value from a line of key=value pairs. One with a space is quoted.
func field(line, name string) string {
	for line != "" {
		key, rest, _ := strings.Cut(line, "=")
		var value string
		if quoted, err := strconv.QuotedPrefix(rest); err == nil && rest[0] == '"' {
			value, line = quoted, strings.TrimPrefix(rest[len(quoted):], " ")
		} else {
			value, line, _ = strings.Cut(rest, " ")
		}
		if key == name && strings.HasPrefix(value, `"`) {
			return skim.Text([]byte(value))
		} else if key == name {
			return value
		}
	}
	return ""
}
