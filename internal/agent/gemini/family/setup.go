package family

import (
	"cmp"
	"path/filepath"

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

// Mode fills in the permission mode that a process began in: that of its
// arguments, or else of the first of these folders whose settings name one.
func Mode(pass *agent.Pass, docs *agent.Documents[Settings], setup *board.Setup, p *proc.Process, folders ...string) {
	_, args := agent.Entry(p.Args())
	mode, _ := agent.Flag(args, "--approval-mode")
	if value, yolo := agent.Flag(args, "--yolo", "-y"); yolo && value != "false" {
		mode = "yolo"
	}
	for i := 0; mode == "" && i < len(folders); i++ {
		switch doc := docs.Read(pass, filepath.Join(folders[i], "settings.json")); {
		case doc.Damage != "": // it may only have comments, which the agents allow
			return
		case doc.Value != nil:
			mode = string(cmp.Or(doc.Value.General.Mode, doc.Value.Tools.Mode))
		}
	}
	if mode == "default" {
		mode = ""
	}
	setup.Mode, setup.ApprovalsOff = board.Known(mode), mode == "yolo"
}
