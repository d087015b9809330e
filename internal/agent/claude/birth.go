package claude

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/proc"
)

// A session file names its process by pid, procStart and pidDomain. The forms that are known:
//
//	Linux    clock ticks since boot, or in older versions as on macOS   linux:<machine>:pid:[<inode>]
//	macOS    what `ps -o lstart` prints in UTC                          darwin
//	Windows  a FILETIME                                                 win32:<host>

// match is how a session file's account of a process compares with ours.
type match int

const (
	unconfirmed match = iota
	confirmed
	refuted
)

// domain returns the system that a pidDomain names, and the rest of it. known is false for a new form.
func (f *sessionFile) domain() (system, rest string, known bool) {
	system, rest, _ = strings.Cut(string(f.PIDDomain), ":")
	return system, rest, f.PIDDomain == "" || system == "linux" || system == "darwin" || system == "win32"
}

// foreign reports whether the file's pid is known to be of another machine or container.
func (f *sessionFile) foreign(ours proc.Domain) bool {
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	onLinux := strings.HasPrefix(ours.Namespace, "pid:")
	switch system, rest, _ := f.domain(); system {
	case "linux":
		machine, namespace, _ := strings.Cut(rest, ":")
		return ours.MacOS() || differ(machine, ours.Machine) || differ(namespace, ours.Namespace)
	case "darwin":
		return onLinux
	case "win32":
		return onLinux || ours.MacOS()
	}
	return false
}

// compareStart tells whether the file is this process's.
// A date cannot refute that, as it moves with the clock on Linux.
func (f *sessionFile) compareStart(p *proc.Process, ours proc.Domain) match {
	// Older versions on Windows count from the year 1, in a time zone that they do not name.
	const fromYearOne = 6e17
	_, _, known := f.domain()
	number, notNumber := strconv.ParseUint(string(cmp.Or(f.ProcStartFt, f.ProcStart)), 10, 64)
	date, isDate := proc.ParseStart(string(f.ProcStart))
	switch {
	case !known:
		return unconfirmed
	case notNumber == nil && number == p.Start, isDate && p.StartedAt.Sub(date).Abs() < 2*time.Second:
		return confirmed
	case notNumber == nil && !ours.MacOS() && number < fromYearOne:
		return refuted
	}
	return unconfirmed
}

// anyText takes a JSON value of any kind as text, so that a new form of one field does not cost the whole file.
type anyText string

func (t *anyText) UnmarshalJSON(value []byte) error {
	text, err := strconv.Unquote(string(value))
	if err != nil && string(value) != "null" {
		text = string(value)
	}
	*t = anyText(text)
	return nil
}
