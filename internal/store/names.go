package store

import (
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// Name is what the user calls a session. It is kept with both the id and the
// process, as either may outlive the other.
type Name struct {
	Name    string    `json:"name"`
	Session string    `json:"session,omitzero"` // empty while it has no id of its own
	Process Process   `json:"process,omitzero"`
	At      time.Time `json:"at"` // when it was given, or last moved

	// Unknown keeps what a later version added.
	Unknown jsontext.Value `json:",embed"` //nolint:staticcheck // it does not know this option of JSON v2
}

// Process names one run of an agent.
type Process struct {
	PID       int       `json:"pid"`
	Start     uint64    `json:"start"` // in the system's own unit
	StartedAt time.Time `json:"started_at"`
}

// Is reports whether both are known, and are the same run. Start may count from
// the boot, so the time tells one boot from another; it drifts as the clock is set.
func (p Process) Is(other Process) bool {
	return p.PID != 0 && p.PID == other.PID && p.Start == other.Start && p.StartedAt.Sub(other.StartedAt).Abs() < time.Minute
}

func (n *Name) sameSession(other *Name) bool { return n.Session != "" && n.Session == other.Session }

func (n *Name) same(other *Name) bool { return n.Name == other.Name && n.At.Equal(other.At) }

// SetName gives a session its name, in place of any that its id or its process had. An empty name only removes.
func (f MarksFile) SetName(name Name) error {
	return f.update(func(marks *Marks) {
		marks.Names = slices.DeleteFunc(marks.Names, func(n Name) bool { return n.sameSession(&name) })
		marks.release(name.Process)
		if name.Name != "" {
			marks.Names = append(marks.Names, name)
		}
	})
}

// MoveName records that a name now goes with another id or process, unless the user has changed it meanwhile.
func (f MarksFile) MoveName(name Name, session string, process Process, now time.Time) error {
	return f.update(func(marks *Marks) {
		if at := slices.IndexFunc(marks.Names, func(n Name) bool { return n.same(&name) }); at >= 0 {
			marks.Names = slices.Delete(marks.Names, at, at+1)
			marks.release(process)
			name.Session, name.Process, name.At = session, process, now.UTC()
			marks.Names = append(marks.Names, name)
		}
	})
}

// release unties a process from the names that it had, and drops those that are left with no session.
func (m *Marks) release(process Process) {
	for i := range m.Names {
		if m.Names[i].Process.Is(process) {
			m.Names[i].Process = Process{}
		}
	}
	m.Names = slices.DeleteFunc(m.Names, func(n Name) bool { return n.Session == "" && n.Process.PID == 0 })
}

// DropName removes a name, unless it has been changed or moved since it was read.
func (f MarksFile) DropName(name Name) error {
	return f.update(func(marks *Marks) {
		marks.Names = slices.DeleteFunc(marks.Names, func(n Name) bool { return n.same(&name) })
	})
}
