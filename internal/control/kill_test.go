package control

import (
	"strings"
	"testing"

	"github.com/flocktop/flocktop/internal/board"
)

func TestAPortIsNotTakenForAPid(t *testing.T) {
	b := &board.Board{Leftovers: []board.Leftover{{Processes: []board.Process{{PID: 5928}, {PID: 5929, PPID: 5928, Ports: []int{8002}}}}}}
	if _, tree, err := LeftoverVictim(b, 8002); tree != nil || err == nil || !strings.Contains(err.Error(), "pid 5929 holds it") {
		t.Errorf("the victims are %v, and the error %v", tree, err)
	}
}
