package control

import (
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

func TestALoginBelongsToTheConnectionThatBeganJustBeforeIt(t *testing.T) {
	noon, system := time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC), &proctest.System{}
	add := func(pid int, began time.Duration, tty, to string) {
		system.Add(&proctest.Process{Stat: proc.Stat{ID: proc.ID{PID: pid}, TTY: tty, StartedAt: noon.Add(began)}, Args: []string{"ssh", to}})
	}
	add(1, 0, "/dev/pts/1", "gpu")
	add(2, 30*time.Second, "/dev/pts/2", "gpu")
	add(3, 40*time.Second, "/dev/pts/3", "other")
	add(4, 40*time.Second, "", "gpu") // the board's own
	procs := proc.NewTable(system, nil)
	if err := procs.Scan(noon.Add(time.Hour), true); err != nil {
		t.Fatal(err)
	}
	door := Door{Holds: func(args []string) bool { return args[1] == "gpu" }}
	for login, want := range map[time.Duration]int{-time.Minute: 0, -time.Second: 1, 20 * time.Second: 1, 31 * time.Second: 2, 41 * time.Second: 2, 10 * time.Minute: 0} {
		got := 0
		if p := door.connection(procs.All(), noon.Add(login)); p != nil {
			got = p.PID
		}
		if got != want {
			t.Errorf("a login at %v is pid %d's, want %d's", login, got, want)
		}
	}
}

func TestAHostCountsInTheAskersDays(t *testing.T) {
	winter := time.Date(2026, 1, 4, 23, 30, 0, 0, time.UTC)
	for zone, want := range map[board.Zone]string{
		{}: "4 23:30", ZoneOf(winter.In(time.FixedZone("No/Such", 2*3600))): "5 01:30", {Known: true, Name: "Asia/Tokyo", Offset: -3600}: "4 22:30",
	} {
		if got := inZone(winter, zone).Format("2 15:04"); got != want {
			t.Errorf("in %+v it is %s, want %s", zone, got, want)
		}
	}
}
