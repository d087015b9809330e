package display

import (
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

// setupFacts has a line for each part of a setup that has a value, and one that names the rest.
func setupFacts(s *board.Session) (facts []fact, unset fact) {
	var usual, unknown string
	add := func(label string, part board.Fact) {
		switch {
		case part.Value != "":
			facts = append(facts, fact{label: label, value: part.Value})
		case part.Known:
			usual = listed(usual, label)
		default:
			unknown = listed(unknown, label)
		}
	}
	if s.Setup.ApprovalsOff {
		facts = append(facts, fact{label: lang.T("mode"), role: Danger, value: dotted(s.Setup.Mode.Value, lang.T("approvals are off"))})
	} else {
		add(lang.T("mode"), s.Setup.Mode)
	}
	add(lang.T("gateway"), s.Setup.Gateway)
	add(lang.T("relay"), s.Setup.Relay)
	add(lang.T("home"), s.Setup.Home)
	add(lang.T("harness"), s.Setup.Harness)
	rest := dotted(ifKnown(usual, lang.T("left at the default: {0}", usual)), ifKnown(unknown, lang.T("not known: {0}", unknown)))
	return facts, fact{label: lang.T("setup"), role: Faint, value: rest}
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
