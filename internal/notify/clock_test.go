package notify

import (
	"slices"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

func TestAClockThatJumpsDelaysAndRepeatsNoAlert(t *testing.T) {
	for _, jump := range []float64{-86400, 86400} {
		for _, restart := range []bool{false, true} {
			folder, channel := folderIn(t.TempDir()), &Channel{Name: "test", gap: time.Second}
			l, told := folder.openLedger(), []string(nil)
			run := func(from float64, sessions ...board.Session) {
				for second := range 10 {
					now := at(from + float64(second))
					l.advance(rules{}, moment{now, &board.Board{Sessions: sessions}, false, func(*board.Session) bool { return false }}, []*Channel{channel})
					if letter, _ := l.queueOf(channel).take(now); letter != nil {
						told = append(told, letter.Alert.Subjects[0].ID)
						l.queueOf(channel).settle(channel, "", nil, now)
					}
					l.save(now)
				}
			}
			run(0, asks("a", "ls", 0))
			if restart {
				l = folder.openLedger()
			}
			run(jump, asks("a", "ls", 0), asks("b", "ls", jump))
			if !slices.Equal(told, []string{"a", "b"}) {
				t.Errorf("with a jump of %v s (and a restart: %v), the alerts are for %q", jump, restart, told)
			}
		}
	}
}
