package display

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

type fact struct {
	label string
	role  Role
	value string
	lead  Line // drawn before the value
}

// Heading names a session by the best that is known of it.
func Heading(s *board.Session) string { return cmp.Or(Title(s), cellText(s.Project), s.ID) }

// Facts lists what is known about a session, the most useful first.
func Facts(s *board.Session, clock *Clock, width int) []Line {
	return factLines(slices.Concat(healthFacts(s, clock), mainFacts(s, clock), setupFacts(s), []fact{{label: "id", role: Faint, value: s.ID}, resumeFact(s)}), width)
}

// AllFacts is Facts, and the fields that are seldom needed.
func AllFacts(s *board.Session, clock *Clock, width int) []Line {
	state := string(s.State)
	if s.Reason != "" {
		state += " (" + string(s.Reason) + ")"
	}
	if !s.Since.IsZero() {
		state += " for " + clock.Age(s.Since) + ", since " + clock.stamp(s.Since)
	}
	if s.Unseen {
		state += ", not seen yet"
	}
	if s.Hidden {
		state += ", hidden"
	}
	return factLines(slices.Concat([]fact{
		{label: "id", value: s.ID},
		{label: "state", value: state},
		{label: "name", value: s.Name},
		{label: "title", value: s.Title},
		{label: "project", value: s.Project},
	}, healthFacts(s, clock), mainFacts(s, clock), setupFacts(s), []fact{
		{label: "active", value: moment(clock, s.LastActive)},
		{label: "tokens", value: tokenSplit(s.Usage)},
		{label: "terminal", value: terminalFact(s.Terminal)},
		{label: "host", value: s.Host},
		{label: "transcript", value: s.Transcript},
		resumeFact(s),
	}), width)
}

func mainFacts(s *board.Session, clock *Clock) []fact {
	return []fact{
		{label: "where", value: whereFact(s)},
		{label: "folder", role: Place, value: s.Cwd},
		{label: "branch", value: s.Branch},
		{label: "agent", value: dotted(strings.TrimSpace(s.Agent+" "+s.Version), s.Model, labelled("in", s.Setup.App))},
		contextFact(s.Context),
		todoFact(s.Todo),
		{label: "usage", value: usageFact(s.Usage)},
		{label: "process", value: processFact(s)},
		{label: "ports", role: Place, value: portList(s.Ports)},
		linkFact(s.Link),
		{label: "started", value: moment(clock, s.StartedAt)},
		{label: "parent", value: s.Parent},
	}
}

// factLines leaves out the facts that are not known.
func factLines(facts []fact, width int) []Line {
	facts = slices.DeleteFunc(facts, func(f fact) bool { return f.value == "" })
	labelWidth := 0
	for _, f := range facts {
		labelWidth = max(labelWidth, Width(f.label))
	}
	lines := make([]Line, 0, len(facts))
	for _, f := range facts {
		lead := Line(nil).AddFitted(Text(Faint, f.label), labelWidth+2).Join(f.lead)
		lines = append(lines, WrapAfter(lead, f.role, f.value, width)...)
	}
	return lines
}

// dotted joins the parts that are known.
func dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// labelled puts a label before a value, if that is known.
func labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + " " + value
}

func moment(clock *Clock, t time.Time) string { return dotted(clock.ago(t), clock.stamp(t)) }

func whereFact(s *board.Session) string {
	if t := s.Terminal; t != nil && t.Kind != "" && t.Kind != Where(s) {
		return t.Kind + " " + Where(s)
	}
	return Where(s)
}

func terminalFact(t *board.Terminal) string {
	if t == nil {
		return ""
	}
	return dotted(labelled("pane", t.Pane), t.TTY, labelled("server", t.Server), t.Address)
}

const wideMeterCells = 10

func contextFact(c *board.Context) fact {
	f := fact{label: "context"}
	switch {
	case c == nil:
	case c.Window == 0:
		f.value = Tokens(c.Used) + " tokens"
	default:
		f.lead = meter(fullness(c.Percent, Place), c.Percent, wideMeterCells).Space(1)
		f.value = dotted(strconv.Itoa(c.Percent)+"%", Tokens(c.Used)+" of "+Tokens(c.Window))
	}
	return f
}

func todoFact(t *board.Todo) fact {
	if t == nil || t.Total == 0 {
		return fact{}
	}
	return fact{
		label: "to-do",
		lead:  meter(Busy, 100*t.Done/t.Total, wideMeterCells).Space(1),
		value: strconv.Itoa(t.Done) + " of " + strconv.Itoa(t.Total) + " done",
	}
}

func usageFact(u *board.Usage) string {
	if u == nil {
		return ""
	}
	unpriced := ""
	if u.UnpricedTokens > 0 {
		unpriced = Tokens(u.UnpricedTokens) + " unpriced"
	}
	return dotted(Cost(u), totalTokens(u)+" tokens", unpriced)
}

func tokenSplit(u *board.Usage) string {
	if u == nil {
		return ""
	}
	return dotted(Tokens(u.Input)+" input", Tokens(u.CacheWrite)+" cache write",
		Tokens(u.CacheRead)+" cache read", Tokens(u.Output)+" output")
}

func processFact(s *board.Session) string {
	pid := ""
	if s.PID != 0 {
		pid = "pid " + strconv.Itoa(s.PID)
	}
	return dotted(pid, labelled("cpu", known(s.CPUPercent, Percent)), labelled("mem", known(s.RSSBytes, Bytes)))
}

func linkFact(link board.Link) fact {
	f := fact{label: "link", value: string(link)}
	if mark := LinkMark(link); mark != "" {
		f.role, f.value = Caution, f.value+" ("+mark+")"
	}
	return f
}
