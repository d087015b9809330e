package display

import (
	"time"

	"github.com/flocktop/flocktop/internal/lang"
)

func headings() [columnCount]string {
	return [columnCount]string{
		IDColumn: "ID", StateColumn: lang.T("STATE"), AgeColumn: lang.T("FOR"), HostColumn: lang.T("HOST"), AgentColumn: lang.T("AGENT"),
		ProjectColumn: lang.T("PROJECT"), TitleColumn: lang.T("TITLE"), ModelColumn: lang.T("MODEL"),
		ContextColumn: lang.T("CONTEXT"), TokensColumn: lang.T("TOKENS"), CostColumn: lang.T("COST"), CPUColumn: "CPU",
		MemoryColumn: lang.T("MEM"), WhereColumn: lang.T("WHERE"), ActivityColumn: lang.T("ACTIVITY"),
	}
}

// translatedSpecs widens the columns whose heading or units are longer in the user's language.
func translatedSpecs() [columnCount]columnSpec {
	all := specs()
	for c, heading := range headings() {
		needed := Width(heading)
		if Column(c) == AgeColumn {
			needed = max(needed, Width(inUnits(59*time.Minute, time.Minute)), Width(inUnits(47*time.Hour, time.Hour)))
		}
		all[c].least, all[c].most = max(all[c].least, needed), max(all[c].most, needed)
	}
	return all
}
