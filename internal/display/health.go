package display

import (
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

// HealthMark stands for a concern of this level.
func HealthMark(level board.Level) Line {
	if level == board.Critical {
		return Text(Danger, "▲")
	}
	return Text(Caution, "△")
}

func levelRole(level board.Level) Role {
	if level == board.Critical {
		return Danger
	}
	return Caution
}

// healthCell goes before a session's activity: "△ silent 4m". A full context is left to its own column, if that is there.
func healthCell(s *board.Session, clock *Clock, withContext bool) (line Line) {
	for _, c := range s.Health {
		var words string
		switch {
		case s.Hidden:
			continue
		case c.Kind == board.Silent:
			words = lang.T("silent {0}", clock.Age(c.Since))
		case c.Kind == board.Failing:
			words = lang.T("{0} failures", c.Count)
		case c.Kind == board.ContextFull && withContext:
			words = lang.T("ctx {0}%", c.Count)
		default:
			continue
		}
		line = line.Then(" ", HealthMark(c.Level).Add(levelRole(c.Level), " "+words))
	}
	return line
}

// Concern says what is wrong, after a session's name: "has been silent for 4m".
func Concern(c board.Concern, clock *Clock) string {
	switch c.Kind {
	case board.Silent:
		return lang.T("has been silent for {0}", clock.Age(c.Since))
	case board.Failing:
		return lang.T("has had {0} failures in a row", c.Count)
	case board.ContextFull:
		return lang.T("has filled {0}% of its context", c.Count)
	}
	return string(c.Kind)
}

func healthFacts(s *board.Session, clock *Clock) (facts []fact) {
	label := lang.T("health")
	for _, c := range s.Health {
		facts = append(facts, fact{label: label, role: levelRole(c.Level), lead: HealthMark(c.Level).Space(1), value: Concern(c, clock)})
		label = ""
	}
	return facts
}
