package leftover

import (
	"slices"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

func TestLeftoversWhereNothingAdoptsOrphans(t *testing.T) {
	const gone, live = 900, 20
	system, marks := new(proctest.System), map[int]int{}
	add := func(pid, parent, markedBy int, tty string, args ...string) {
		marks[pid] = markedBy
		system.Add(&proctest.Process{Args: args, Stat: proc.Stat{
			ID: proc.ID{PID: pid, Start: uint64(pid)}, PPID: parent, FixedParent: true, Name: args[0], TTY: tty, Session: 1000 + pid,
		}})
	}
	add(10, gone, 0, "console:12", "pwsh", "-NoExit", "-Command", "integrate")
	add(live, 10, 0, "console:12", "agent")
	add(24, gone, live, "", "node") // the live session's, though its shell has exited
	add(30, gone, gone, "", "cmd", "/c", "npm run dev")
	add(32, 30, gone, "", "node")
	add(34, 30, gone, "", "conhost")
	add(40, 44, gone, "", "vite") // its parent's pid is now a later process's
	add(44, gone, 0, "", "notepad")
	add(50, gone, 0, "", "launcher")
	add(52, 50, gone, "", "node") // in a console of its own, but its parent lives
	add(60, gone, gone, "", "explorer")
	add(62, 60, gone, "", "winword")
	add(64, gone, gone, "", "node") // the desktop may have handed the marks down
	add(70, gone, gone, "console:72", "cmd")
	add(74, 70, gone, "console:72", "node")

	table := proc.NewTable(system, nil)
	if err := table.Scan(time.Now(), true); err != nil {
		t.Fatal(err)
	}
	host := table.Get(live)
	a := Attribute(&World{
		Procs: table, Agents: map[*proc.Process]string{host: "agent"},
		Sessions:   []*Session{{Agent: "agent", ID: "s", Process: host, Tops: []*proc.Process{host}}},
		Remembered: func(*proc.Process) (Origin, bool) { return Origin{}, false },
		Past:       func(string, string) Past { return Past{} },
		Clue: func(p *proc.Process) (clue Clue) {
			if pid := marks[p.PID]; pid != 0 {
				clue.Marks = []Mark{{"agent", agent.Mark{Source: "AGENT_PID", PID: pid}}}
			}
			return clue
		},
	})
	var certain, doubtful []int
	for _, tree := range a.Leftovers {
		for _, member := range tree.Members {
			if tree.Doubt == "" {
				certain = append(certain, member.PID)
			} else {
				doubtful = append(doubtful, member.PID)
			}
		}
	}
	if !slices.Equal(certain, []int{30, 32, 40}) || !slices.Equal(doubtful, []int{64}) {
		t.Errorf("certain: %v; doubtful: %v", certain, doubtful)
	}
	if len(a.Detached) != 1 || a.Detached[0].Members[0].PID != 24 {
		t.Errorf("detached: %+v", a.Detached)
	}
}
