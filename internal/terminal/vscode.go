package terminal

import (
	"strings"

	"github.com/flocktop/flocktop/internal/proc"
)

// vsCode is VS Code and the editors made from it. Only an extension can reach
// their terminals. `code FOLDER` is not used, as it opens a new window unless
// one has exactly that folder.
type vsCode struct{ *windowOnly }

func newVSCode(stat statFunc) vsCode {
	return vsCode{&windowOnly{
		kind: "vscode", programs: []string{"code", "codium", "vscodium", "cursor", "windsurf", "electron", "node"},
		seen: sightings{stat: stat},
	}}
}

func (vsCode) Markers() []string { return []string{"TERM_PROGRAM"} }

func (v vsCode) Servers(p *proc.Process) []string {
	if _, maker := lineage(p); !isNamed(maker, v.programs...) || onlyBeginsWithCode(maker) || given(p, "TERM_PROGRAM") != "vscode" {
		return nil
	}
	return v.windowOnly.Servers(p)
}

// onlyBeginsWithCode tells the agents whose names do from "code-insiders" and "Code Helper".
func onlyBeginsWithCode(p *proc.Process) bool {
	rest, found := strings.CutPrefix(strings.ToLower(strings.TrimPrefix(p.Name, ".")), "code")
	return found && rest != "" && rest[0] >= 'a' && rest[0] <= 'z'
}
