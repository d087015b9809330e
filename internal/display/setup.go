package display

import (
	"slices"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/text"
)

// ApprovalsOffMark goes before the title of a session that may run anything unasked.
func ApprovalsOffMark() Line { return Text(Danger, "!") }

func titleCell(s *board.Session, role Role) Line {
	if s.Setup.ApprovalsOff && s.State != board.Ended {
		return ApprovalsOffMark().Then(" ", Text(role, Title(s)))
	}
	return Text(role, Title(s))
}

// setupFacts has the parts of a setup that have a value, each on its own line, and then names the rest.
func setupFacts(s *board.Session) []fact {
	var (
		facts         []fact
		none, unknown string
	)
	for _, part := range []struct {
		label string
		board.Fact
	}{{lang.T("mode"), s.Setup.Mode}, {lang.T("gateway"), s.Setup.Gateway}, {lang.T("relay"), s.Setup.Relay}, {lang.T("home"), s.Setup.Home}, {lang.T("harness"), s.Setup.Harness}} {
		switch {
		case part.label == lang.T("mode") && s.Setup.ApprovalsOff:
			facts = append(facts, fact{label: part.label, role: Danger, value: dotted(part.Value, lang.T("approvals are off"))})
		case part.Value != "":
			facts = append(facts, fact{label: part.label, value: part.Value})
		case part.Known:
			none = listed(none, part.label)
		default:
			unknown = listed(unknown, part.label)
		}
	}
	return slices.Concat(facts, []fact{{label: lang.T("default"), role: Faint, value: none}, {label: lang.T("unknown"), role: Faint, value: unknown}})
}

func listed(list, item string) string {
	if list == "" {
		return item
	}
	return lang.T("{0}, {1}", list, item)
}

func resumeFact(s *board.Session) fact {
	if s.Resume == nil {
		return fact{}
	}
	return fact{label: lang.As("command line", "resume"), value: text.Name(s.Resume.Line())}
}
