package family

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// Settings is what is read of a settings.json, which can hold keys too.
type Settings struct {
	General struct {
		Mode agent.Line `json:"defaultApprovalMode"` // Gemini's
	} `json:"general"`
	Tools struct {
		Mode agent.Line `json:"approvalMode"` // Qwen's
	} `json:"tools"`
}

// shownMode is a mode that a process's screen has shown.
type shownMode struct {
	Process proc.ID
	Mode    string
}

// Mode fills in the permission mode. A switch is recorded nowhere, so it is the one that
// the screen last showed, or else the one that the process began in.
func (st *Starts) Mode(pass *agent.Pass, docs *agent.Documents[Settings], o *agent.Observation, folders ...string) {
	const atRest, inTurn = 30 * time.Second, 5 * time.Second
	p, pace := o.Process, inTurn
	if o.Handle.Resting {
		pace = atRest
	}
	isOwn := func(m shownMode) bool { return m.Process == p.ID }
	screen, _ := pass.Screen(p, pace)
	if mode, ok := modeOn(screen); ok {
		st.Modes = append(slices.DeleteFunc(st.Modes, isOwn), shownMode{p.ID, mode})
	}
	if at := slices.IndexFunc(st.Modes, isOwn); at >= 0 {
		setMode(&o.Setup, st.Modes[at].Mode)
	} else {
		firstMode(pass, docs, &o.Setup, p, folders)
	}
}

// modeOn reads the label that Gemini has just above its message box, and Qwen below it.
func modeOn(screen string) (mode string, ok bool) {
	b, ok := findBox(screen)
	if !ok {
		return "", false
	}
	if b.unasked {
		return "yolo", true
	}
	labels := [...]struct{ words, mode string }{
		{"Shift+Tab to accept edits", ""}, {"auto-accept edits Shift+Tab", "auto_edit"}, {"plan Shift+Tab", "plan"},
		{"Ask permissions (", ""}, {"auto-accept edits (", "auto-edit"}, {"Auto mode (", "auto"}, {"plan mode (", "plan"},
	}
	for _, line := range slices.Concat(b.above[max(len(b.above)-1, 0):], b.below) {
		for _, label := range labels {
			if strings.Contains(line, label.words) {
				return label.mode, true
			}
		}
	}
	return "", false
}

// firstMode is that of the arguments, or else of the first of these folders whose settings name one.
func firstMode(pass *agent.Pass, docs *agent.Documents[Settings], setup *board.Setup, p *proc.Process, folders []string) {
	args := agent.ArgsOf(p)
	mode, _ := agent.Flag(args, "--approval-mode")
	if value, yolo := agent.Flag(args, "--yolo", "-y"); yolo && value != "false" {
		mode = "yolo"
	}
	for i := 0; mode == "" && i < len(folders); i++ {
		switch doc := docs.Read(pass, filepath.Join(folders[i], "settings.json")); {
		case doc.Damage != "": // the mode is unknown
			return
		case doc.Value != nil:
			mode = string(cmp.Or(doc.Value.General.Mode, doc.Value.Tools.Mode))
		}
	}
	setMode(setup, mode)
}

func setMode(setup *board.Setup, mode string) {
	if mode == "default" {
		mode = ""
	}
	setup.Mode, setup.ApprovalsOff = board.Known(mode), mode == "yolo"
}
