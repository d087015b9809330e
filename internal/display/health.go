package display

import (
	"strconv"

	"github.com/flocktop/flocktop/internal/board"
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
			words = "silent " + clock.Age(c.Since)
		case c.Kind == board.Failing:
			words = strconv.Itoa(c.Count) + " failures"
		case c.Kind == board.ContextFull && withContext:
			words = "ctx " + strconv.Itoa(c.Count) + "%"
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
		return "has been silent for " + clock.Age(c.Since)
	case board.Failing:
		return "has had " + strconv.Itoa(c.Count) + " failures in a row"
	case board.ContextFull:
		return "has filled " + strconv.Itoa(c.Count) + "% of its context"
	}
	return string(c.Kind)
}

func healthFacts(s *board.Session, clock *Clock) (facts []fact) {
	label := "health"
	for _, c := range s.Health {
		facts = append(facts, fact{label: label, role: levelRole(c.Level), lead: HealthMark(c.Level).Space(1), value: Concern(c, clock)})
		label = ""
	}
	return facts
}
