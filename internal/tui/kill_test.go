package tui

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
)

// chain is processes of which each is the parent of the next.
func chain(pids ...int) (processes []board.Process) {
	parent := 1
	for _, pid := range pids {
		processes = append(processes, board.Process{PID: pid, PPID: parent, Command: "serve" + strconv.Itoa(pid), RSSBytes: 10 << 20, Ports: []int{3000}})
		parent = pid
	}
	return processes
}

func left(pids ...int) board.Leftover {
	return board.Leftover{Agent: "claude", Processes: chain(pids...)}
}

func leaving(leftovers ...board.Leftover) *board.Board { return &board.Board{Leftovers: leftovers} }

func TestAKillTakesWhatTheFirstPressFound(t *testing.T) {
	unsure, kept := left(30), left(40)
	unsure.Doubt, kept.Kept = "others share it", true
	ui := start(t, leaving(left(10, 11), left(20), unsure, kept))
	ui.click("3 leftovers hold 40M and port 3000")
	ui.calmly("A")
	ui.shows("End 3 processes?")
	ui.send(leaving(left(5), left(10, 11), left(20), unsure, kept))
	ui.did()
	ui.killed = control.Killed{Exited: chain(10), Survived: chain(11), Spared: []control.Spared{{Process: chain(20)[0], Why: "you keep it"}}}
	ui.calmly("A")
	ui.did("kill /10 /20")
	ui.shows("Ended 1 process and freed 10M and port 3000.", "Still running: serve11", "Spared serve20, pid 20: you keep it", "✓ ended")

	ui.deeds, ui.killed = nil, control.Killed{}
	ui.calmly("j", "x")
	ui.send(leaving(left(5), left(6), unsure, kept)) // the cursor is now on a neighbour
	ui.calmly("x")
	ui.did("kill /20")
	ui.shows("Nothing was left to end.")

	ui.calmly("g", "j", "j", "x")
	ui.shows("It may still be wanted: others share it")
	ui.calmly("H", "j", "x", "x", "H")
	ui.did("kill /20", "keep 30 true", "keep 40 false")
}

func TestOnlyADeliberateSecondPressKills(t *testing.T) {
	for name, between := range map[string]func(*driver){
		"late":        func(ui *driver) { ui.pass(confirmTime) },
		"at once":     func(ui *driver) { ui.pass(100 * time.Millisecond) },
		"another key": func(ui *driver) { ui.calmly("J"); ui.pass(time.Second) },
		"the other":   func(ui *driver) { ui.calmly("A"); ui.pass(time.Second) },
		"the wheel": func(ui *driver) {
			at := ui.pointAt("serve20")
			at.Button = tea.MouseWheelDown
			ui.send(tea.MouseWheelMsg(at))
			ui.pass(time.Second)
		},
		"held": func(ui *driver) {
			ui.pass(660 * time.Millisecond)
			for range 200 {
				ui.press("x")
				ui.pass(40 * time.Millisecond)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			ui := start(t, leaving(left(10), left(20)))
			ui.calmly("L", "x")
			between(ui)
			ui.press("x")
			ui.did()
			ui.shows("End 1 process?")
		})
	}
}

func TestOneChildOfASessionIsEnded(t *testing.T) {
	s := session("ant", 1)
	s.Processes = chain(10, 11, 12)
	ui := start(t, boardOf(s))
	ui.calmly("X", "down", "X")
	ui.shows("End 2 processes?", "serve11")
	ui.calmly("X")
	ui.did("kill ant/11")

	s.Processes = chain(10)
	ui.pass(time.Second)
	ui.send(boardOf(s))
	ui.press("X")
	ui.shows("The selection has just changed")
}

func TestADormantSessionIsPointedOutAndStopped(t *testing.T) {
	s := session("bee", 2)
	s.State, s.Dormant, s.RSSBytes = board.Idle, true, new(int64(300<<20))
	ui := start(t, boardOf(session("ant", 1), s))
	ui.click("1 session idle for over a day holds 300M")
	ui.selects("dormant")
	ui.calmly("x", "x")
	ui.did("bee stop")
}

func TestAMeterThatReadsTheSameIsNotDrawn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		boards := make(chan *board.Board)
		go func() {
			for _, cpu := range []float64{20, 21, 19, 50} {
				time.Sleep(time.Minute)
				boards <- &board.Board{Load: &board.Load{CPUPercent: &cpu, MemoryUsed: 4000 + int64(cpu), MemoryTotal: 10000}}
			}
		}()
		f := feed{ctx: t.Context(), boards: boards}
		f.next()
		if cpu := *f.next().(*board.Board).Load.CPUPercent; cpu != 50 {
			t.Errorf("the second frame is for %v%%", cpu)
		}
	})
}
