package settings

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/store"
)

// Plugin is the place of flocktop's plugin in one home of one agent.
type Plugin struct {
	Path string
	Use  string
	host agent.PluginHost
}

// receipt lies beside a plugin. It proves whose the plugin is, and lets any version remove it.
type receipt struct {
	Program string   `json:"program"`
	Files   []string `json:"files"`
	Made    int      `json:"made"` // how many of the folders above it were not there
}

// Plugin returns the plugin of the target's home, or nil if the agent takes none.
func (t Target) Plugin() *Plugin {
	host, ok := t.Agent.(agent.PluginHost)
	if !ok {
		return nil
	}
	plugin := host.Plugin(ownName)
	return &Plugin{Path: filepath.Join(t.home, plugin.Path), Use: plugin.Use, host: host}
}

func (p *Plugin) receipt() store.Record[receipt] {
	return store.Record[receipt](filepath.Join(filepath.Dir(p.Path), "."+filepath.Base(p.Path)+".receipt"))
}

// Status changes nothing.
func (p *Plugin) Status() (Report, error) {
	kept, err := p.receipt().Read()
	if err != nil || kept.Program == "" {
		return Report{Standing: Absent}, err
	}
	report := Report{Standing: Installed, Program: kept.Program}
	if len(p.outdated(p.host.Plugin(kept.Program))) > 0 {
		report.Standing = Partial
	}
	if _, err := exec.LookPath(kept.Program); err != nil {
		report.Standing = Stale
	}
	return report, nil
}

func (p *Plugin) outdated(plugin agent.Plugin) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(plugin.Files)), func(name string) bool {
		data, err := files.Read(filepath.Join(p.Path, name))
		return err == nil && bytes.Equal(data, plugin.Files[name])
	})
}

// Install writes the files that are missing or differ.
func (p *Plugin) Install(program string, dryRun bool) (Report, error) {
	old, err := p.receipt().Read()
	if err != nil {
		return Report{}, err
	}
	if old.Program == "" && !missing(p.Path) {
		return Report{}, errors.New("flocktop did not put it there; move it away, and try again")
	}
	plugin := p.host.Plugin(program)
	outdated := p.outdated(plugin)
	report := Report{Standing: Installed, Program: program, Changed: len(outdated) > 0 || old.Program != program}
	if !report.Changed || dryRun {
		return report, nil
	}
	next := receipt{Program: program, Files: slices.Sorted(maps.Keys(plugin.Files)), Made: old.Made}
	for folder := filepath.Dir(p.Path); missing(folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		next.Made++
	}
	if err := p.delete(slices.DeleteFunc(old.Files, func(name string) bool { return slices.Contains(next.Files, name) })); err != nil {
		return Report{}, err
	}
	// The receipt comes first, so that an install that is cut short can be repaired.
	if err := p.receipt().Write(next); err != nil {
		return Report{}, err
	}
	for _, name := range slices.Backward(outdated) {
		if err := write(filepath.Join(p.Path, name), plugin.Files[name], 0o600, func() error { return nil }); err != nil {
			return Report{}, err
		}
	}
	return report, nil
}

// Remove deletes what Install made. A file that the user added stays.
func (p *Plugin) Remove(dryRun bool) (Report, error) {
	kept, err := p.receipt().Read()
	report := Report{Standing: Absent, Changed: kept.Program != ""}
	if err != nil || !report.Changed || dryRun {
		return report, err
	}
	for _, name := range p.host.Plugin(ownName).Litter {
		_ = os.RemoveAll(filepath.Join(p.Path, name))
	}
	if err := p.delete(kept.Files); err != nil {
		return Report{}, err
	}
	err = os.Remove(string(p.receipt()))
	removeEmpty(filepath.Dir(p.Path), kept.Made)
	return report, err
}

// delete removes some of the plugin's files, and the folders that held only those.
func (p *Plugin) delete(names []string) error {
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !filepath.IsLocal(name) }) {
		path := filepath.Join(p.Path, name)
		if err := os.Remove(path); err != nil && !files.Missing(err) {
			return err
		}
		for folder := filepath.Dir(path); len(folder) >= len(p.Path); folder = filepath.Dir(folder) {
			removeEmpty(folder, 1)
		}
	}
	return nil
}

// removeEmpty removes up to count folders, from this one upwards, as long as they are empty.
func removeEmpty(folder string, count int) {
	for ; count > 0; count, folder = count-1, filepath.Dir(folder) {
		if info, err := os.Lstat(folder); err != nil || !info.IsDir() || os.Remove(folder) != nil {
			return
		}
	}
}

func missing(path string) bool {
	_, err := os.Lstat(path)
	return files.Missing(err)
}
