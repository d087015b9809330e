package monitor

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/hook"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/text"
)

// hooks is the hooks' records as they were last read.
type hooks struct {
	live, ended map[string]*hookFile // by path
	current     []*hookFile          // the readable ones of live, the latest first
}

type hookFile struct {
	*hook.Record // nil if there is none
	path         string
	stamp        files.Stamp
	err          error
}

func (p *pass) readHooks() {
	if p.StateDir == "" {
		return
	}
	folder := hook.FolderIn(p.StateDir).Live()
	if p.files.Exists(p.StateDir) { // else we would watch the whole home for it
		p.files.Watch(folder)
	}
	p.hooks.current = p.readRecords(folder, &p.hooks.live, time.Time{})
}

// readRecords returns a folder's records that were written since a time, the latest first.
func (p *pass) readRecords(folder string, known *map[string]*hookFile, since time.Time) []*hookFile {
	names, err := p.files.List(folder)
	if err != nil {
		p.problem("hooks", err.Error())
	}
	var records []*hookFile
	read := make(map[string]*hookFile, len(names))
	for _, name := range names {
		path := filepath.Join(folder, name)
		stamp, err := p.files.Stat(path)
		if !hook.IsRecord(name) || err != nil || stamp.ModTime().Before(since) {
			continue
		}
		file := (*known)[path]
		if file == nil || file.stamp != stamp {
			file = &hookFile{path: path, stamp: stamp}
			file.Record, file.err = hook.Read(path)
		}
		if read[path] = file; file.err != nil {
			p.problem("hooks", text.Name(file.err.Error()))
		} else if file.Record != nil {
			records = append(records, file)
		}
	}
	*known = read
	slices.SortStableFunc(records, func(a, b *hookFile) int { return b.At.Compare(a.At) })
	return records
}

// held implements agent.Pass.Held.
func (p *pass) held(agentName, session string) []agent.HeldCall {
	for _, file := range p.hooks.current {
		if file.Agent == agentName && file.Session == session && file.Traced(p.procs.Domain()) {
			return hook.FolderIn(p.StateDir).Held(file.Record, p.procs.Alive)
		}
	}
	return nil
}

// hookedSession implements agent.Pass.Hooked.
func (p *pass) hookedSession(agentName string, process *proc.Process) string {
	if k := p.runOf(agentName, process); k != nil && k.Session != "" {
		return k.Session
	}
	for _, file := range p.hooks.current {
		if file.Agent != agentName || file.Over(p.now, p.procs.Domain(), p.listed) != "" {
			continue
		}
		if member, _ := p.memberAbove(p.senderOf(file.Record), agentName); member == process {
			return file.Session
		}
	}
	return ""
}
