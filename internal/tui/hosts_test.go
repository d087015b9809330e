package tui

import (
	"testing"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/demo"
)

// withHost is a board of one session here, and of a host whose wait and leftover have the same pids as ours.
func withHost(reach board.Reach) *board.Board {
	b := boardOf(session("here", 1))
	b.Hosts, b.Leftovers = []board.Host{{Name: "gpu-box", Reach: reach}}, []board.Leftover{left(10)}
	if reach == board.Connecting {
		return b
	}
	far, stray := waits(session("there", 1)), left(10)
	far.ID, far.Host, far.Remote, far.Stale = "gpu-box/there", "gpu-box", true, reach != board.Connected
	far.Prompt.Answerable, far.Prompt.Options = !far.Stale, []board.Option{{ID: board.Allow}}
	stray.Host, stray.Stale, stray.Processes[0].Remote = far.Host, far.Stale, far.Host
	b.Sessions, b.Leftovers = append(b.Sessions, far), append(b.Leftovers, stray)
	return b
}

func TestAHostsWaitIsSelectedAtTheStartAndTakesNoKeyWhileStale(t *testing.T) {
	ui := start(t, withHost(board.Connecting))
	ui.shows("reaching 1 host…")
	ui.hides("HOST")
	ui.send(withHost(board.Connected))
	ui.shows("HOST", "gpu-box")
	ui.selects("THERE")
	ui.press("a") // before anyone could have read it
	ui.send(withHost(board.Unreachable))
	ui.selects("◆ stale")
	ui.calmly("a")
	ui.shows("gpu-box is out of reach")
	ui.did()
	ui.send(withHost(board.Connected))
	ui.calmly("a")
	ui.did("gpu-box/there p1 allow")
}

func TestTheCursorKeepsToItsHostsLeftover(t *testing.T) {
	ui := start(t, withHost(board.Connected))
	ui.calmly("L", "down")
	ui.send(withHost(board.Connected))
	ui.calmly("x")
	ui.shows("pid gpu-box/10")
	ui.send(withHost(board.Unreachable))
	ui.calmly("A")
	ui.shows("End 1 process?")
}

func TestAHostsFolderAndPaneAreNotTakenForOurs(t *testing.T) {
	far := demo.Board(noon()).Sessions[0]
	far.ID, far.Host, far.Remote, far.Cwd, far.Terminal.Remote = "gpu-box/there", "gpu-box", true, "/srv/theirs", "gpu-box"
	ui := start(t, boardOf(far))
	if ui.press("N"); ui.model.launch.folder.text() == far.Cwd {
		t.Error("an agent would start here in a folder that the host has chosen")
	}
	ui.press("esc")
	if ui.model.toggleTerminals(); ui.model.terminals.wanted != nil {
		t.Errorf("the cursor looks here for the host's pane %s", ui.model.terminals.wanted.Pane)
	}
}

func TestNothingIsOfferedThatAHostWouldRefuse(t *testing.T) {
	b := withHost(board.Connected)
	b.Hosts[0].NoLogin = true
	ui := start(t, b)
	ui.shows("a allow once")
	ui.hides("go there")

	b = withHost(board.Connected)
	b.Sessions[1].ReadOnly, b.Leftovers[1].ReadOnly = true, true
	b.Sessions[1].State, b.Sessions[1].Prompt, b.Sessions[1].Unseen = board.Idle, nil, true
	ui.send(b)
	ui.selects("THERE")
	ui.hides("m message", "x stop", "n name")
	for _, key := range []string{"a", "d", "1", "m", "i", "x", "X", "n", "H", "ctrl+r"} {
		ui.calmly(key)
		ui.shows("gpu-box accepts no actions")
	}
	ui.calmly("L", "down")
	ui.hides("x end", "H keep")
	for _, key := range []string{"x", "H"} {
		ui.calmly(key)
		ui.shows("gpu-box accepts no actions")
	}
	ui.calmly("A", "A")
	ui.did("kill /10")
}
