package settings

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"github.com/flocktop/flocktop/internal/agent"
)

// Standing is how flocktop's hooks stand in a file.
type Standing string

// The standings.
const (
	Absent    Standing = "absent"
	Installed Standing = "installed"
	Partial   Standing = "partial" // an event is missing, or an entry is not as install writes it
	Stale     Standing = "stale"   // the program that they run is not there
)

// Report is a file's standing, after any change.
type Report struct {
	Standing   Standing
	Program    string   // what the hooks run
	Events     []string // that have one
	StatusLine bool     // it runs flocktop
	Changed    bool
	Backup     string
	Advice     []string
}

// backup lies beside the file, and not in flocktop's state: settings can hold secrets.
func (t Target) backup() string { return t.Path + ".flocktop-backup" }

func (t Target) open() (*file, *document, error) {
	f, err := readFile(t.Path)
	if err != nil {
		return nil, nil, err
	}
	d, err := parse(f.data)
	return f, d, err
}

// Status changes nothing.
func (t Target) Status() (Report, error) {
	_, d, err := t.open()
	if err != nil {
		return Report{}, err
	}
	return t.report(d), nil
}

// Install makes the file's hooks run a program. What it was before is kept as a backup.
func (t Target) Install(program string, dryRun bool) (Report, error) {
	f, d, err := t.open()
	if err != nil {
		return Report{}, err
	}
	first := d.untouched()
	if err := t.edit(d, program); err != nil {
		return Report{}, err
	}
	edited := d.bytes()
	if d, err = parse(edited); err != nil {
		return Report{}, fmt.Errorf("it cannot be edited safely: %w", err)
	}
	report := t.report(d)
	if report.Changed = !bytes.Equal(edited, f.data); !report.Changed {
		return report, nil
	}
	if err := f.writable(); err != nil || dryRun {
		return report, err
	}
	// A repair keeps the backup from before the first install.
	if f.exists && (first || report.Backup == "") {
		if err := write(t.backup(), f.data, 0o600, func() error { return nil }); err != nil {
			return Report{}, err
		}
		report.Backup = t.backup()
	}
	return report, f.replace(edited)
}

// edit repairs a status line that is flocktop's already, and takes any other only when asked.
func (t Target) edit(d *document, program string) error {
	if err := d.install(t.setup.Events, commandFor(program, t.Agent.Name())); err != nil {
		return err
	}
	if _, ours := d.statusLine(); ours || t.WithStatusLine && t.HasStatusLine() {
		return d.installStatusLine(program, t.Agent.Name())
	}
	return nil
}

// Remove takes out flocktop's hooks. If nothing else has changed since Install,
// the file is as it was then, and the backup goes.
func (t Target) Remove(dryRun bool) (Report, error) {
	f, d, err := t.open()
	if err != nil {
		return Report{}, err
	}
	if d.untouched() {
		return t.report(d), nil
	}
	_, t.WithStatusLine = d.statusLine() // for original to repeat what Install did
	d.remove()
	edited := d.bytes()
	if _, err := parse(edited); err != nil {
		return Report{}, fmt.Errorf("it cannot be edited safely: %w", err)
	}
	report := t.report(d)
	report.Changed = true
	if err := f.writable(); err != nil || dryRun {
		return report, err
	}

	original, restores := t.original(edited)
	switch {
	case restores:
		err = f.replace(original)
	case hollow(d.root) && original == nil: // install made it
		err = f.delete()
	default:
		return report, f.replace(edited)
	}
	if err == nil && os.Remove(t.backup()) == nil {
		report.Backup = ""
	}
	return report, err
}

// original returns the backup from before Install, and whether the file differs
// from it only by what an install and a removal lose: an empty list, or spacing.
func (t Target) original(removed []byte) (data []byte, same bool) {
	backup, err := readFile(t.backup())
	if err != nil || !backup.exists {
		return nil, false
	}
	d, err := parse(backup.data)
	if err != nil || !d.untouched() || t.edit(d, ownName) != nil {
		return nil, false
	}
	if d, err = parse(d.bytes()); err != nil {
		return nil, false
	}
	d.remove()
	return append([]byte{}, backup.data...), bytes.Equal(d.bytes(), removed)
}

func (t Target) report(d *document) Report {
	report := Report{Standing: Absent, Events: []string{}, Advice: []string{}, StatusLine: d.showsStatus()}
	if _, err := os.Stat(t.backup()); err == nil {
		report.Backup = t.backup()
	}
	ours := d.ours()
	if len(ours) == 0 {
		return report
	}
	var slots []agent.HookSlot
	for _, h := range ours {
		slots, report.Events = append(slots, h.HookSlot), append(report.Events, h.Event)
	}
	report.Events, report.Program = slices.Compact(report.Events), programIn(ours[0].command())

	report.Standing = Installed
	if again, err := parse(d.bytes()); err != nil ||
		again.install(t.setup.Events, commandFor(report.Program, t.Agent.Name())) != nil || !bytes.Equal(again.bytes(), d.bytes()) {
		report.Standing = Partial
	}
	if _, err := exec.LookPath(report.Program); err != nil {
		report.Standing = Stale
	}

	if !d.value.IsStandard() {
		report.Advice = append(report.Advice, "This file has a comment or a trailing comma. Those were kept, but an agent that reads only plain JSON skips the whole file.")
	}
	if textOf(valueOf(d.root, "disableAllHooks")) == "true" {
		report.Advice = append(report.Advice, `No hook runs while this file sets "disableAllHooks".`)
	}
	if adviser, ok := t.Agent.(agent.HookAdviser); ok {
		if advice := adviser.HookAdvice(t.Path, slots); advice != "" {
			report.Advice = append(report.Advice, advice)
		}
	}
	return report
}
