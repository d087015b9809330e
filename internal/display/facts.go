package display

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

type fact struct {
	label string
	role  Role
	value string
	lead  Line // drawn before the value
}

// Heading names a session by the best that is known of it.
func Heading(s *board.Session) string { return cmp.Or(Title(s), cellText(s.Project), s.ID) }

// Called names a session in a sentence: "claude in api (Fix the login loop)".
func Called(s *board.Session) string {
	const titleCells = 40
	called, title := s.Agent, Text(Plain, Title(s)).Cut(titleCells).String()
	if s.Remote {
		called = lang.T("{0} on {1}", called, s.Host)
	}
	if s.Project != "" {
		called = lang.T("{0} in {1}", called, cellText(s.Project))
	}
	if title == "" && s.Project == "" {
		title = s.ID
	}
	if title == "" {
		return called
	}
	return lang.T("{0} ({1})", called, title)
}

// Facts lists what is known about a session, the most useful first.
func Facts(s *board.Session, clock *Clock, width int) []Line {
	setup, _ := setupFacts(s)
	facts := slices.Concat(healthFacts(s, clock), mainFacts(s, clock), setup, []fact{{label: lang.T("id"), role: Faint, value: s.ID}})
	if s.State == board.Ended {
		facts = append(facts, resumeFact(s))
	}
	return factLines(facts, width)
}

// AllFacts is Facts, and the fields that are seldom needed.
func AllFacts(s *board.Session, clock *Clock, width int) []Line {
	state := lang.Term(s.State)
	if s.Reason != "" {
		state = lang.T("{0} ({1})", state, lang.Term(s.Reason))
	}
	if !s.Since.IsZero() {
		state = lang.T("{0} for {1}, since {2}", state, clock.Age(s.Since), clock.stamp(s.Since))
	}
	if s.Unseen {
		state = listed(state, lang.T("not seen yet"))
	}
	if s.Hidden {
		state = listed(state, lang.T("hidden"))
	}
	setup, unset := setupFacts(s)
	return factLines(slices.Concat([]fact{
		{label: lang.T("id"), value: s.ID},
		{label: lang.T("state"), value: state},
		{label: lang.T("name"), value: s.Name},
		{label: lang.T("title"), value: s.Title},
		{label: lang.T("project"), value: s.Project},
	}, healthFacts(s, clock), mainFacts(s, clock), setup, []fact{
		unset,
		{label: lang.T("active"), value: moment(clock, s.LastActive)},
		{label: lang.T("tokens"), value: tokenSplit(s.Usage)},
		{label: lang.T("terminal"), value: terminalFact(s.Terminal)},
		{label: lang.T("host"), value: s.Host},
		{label: lang.T("transcript"), value: s.Transcript},
		resumeFact(s),
	}), width)
}

func mainFacts(s *board.Session, clock *Clock) []fact {
	return []fact{
		staleFact(s),
		withheldFact(s),
		{label: lang.T("where"), value: whereFact(s)},
		runFact(s.Run),
		{label: lang.T("folder"), role: Place, value: s.Cwd},
		{label: lang.T("branch"), value: s.Branch},
		{label: lang.T("agent"), value: dotted(strings.TrimSpace(s.Agent+" "+s.Version), s.Model, ifKnown(s.Setup.App, lang.T("in {0}", s.Setup.App)))},
		contextFact(s.Context),
		todoFact(s.Todo),
		{label: lang.T("usage"), value: usageFact(s.Usage)},
		{label: lang.T("process"), value: processFact(s)},
		{label: lang.T("ports"), role: Place, value: portList(s.Ports)},
		linkFact(s.Link),
		{label: lang.T("started"), value: moment(clock, s.StartedAt)},
		{label: lang.T("parent"), value: s.Parent},
	}
}

func runFact(run *board.Run) fact {
	if run == nil {
		return fact{}
	}
	f := fact{label: lang.T("headless"), value: dotted(Access(run.AllowWrites), run.ID, run.Error)}
	if run.Error != "" {
		f.role = Danger
	}
	return f
}

// Access says what a headless run may do.
func Access(allowWrites bool) string {
	if allowWrites {
		return lang.T("may write")
	}
	return lang.T("read-only")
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
func labelled(label, value string) string { return ifKnown(value, label+" "+value) }

// ifKnown drops a phrase about a value that is not known.
func ifKnown(value, phrase string) string {
	if value == "" {
		return ""
	}
	return phrase
}

func moment(clock *Clock, t time.Time) string { return dotted(clock.ago(t), clock.stamp(t)) }

func whereFact(s *board.Session) string {
	where := Where(s)
	if t := s.Terminal; t != nil && t.Kind != "" && t.Kind != where {
		where = t.Kind + " " + where
	}
	if s.Remote {
		return dotted(s.Host, where)
	}
	return where
}

func withheldFact(s *board.Session) fact {
	if !s.Withheld {
		return fact{}
	}
	return fact{label: lang.T("private"), value: lang.T("{0} shares no text, and takes no answers.", s.Host)}
}

func staleFact(s *board.Session) fact {
	if !s.Stale {
		return fact{}
	}
	return fact{label: lang.T("stale"), role: Caution, value: lang.T("{0} is out of reach. This is how it last was.", s.Host)}
}

func terminalFact(t *board.Terminal) string {
	if t == nil {
		return ""
	}
	return dotted(labelled(lang.T("pane"), t.Pane), t.TTY, labelled(lang.T("server"), t.Server), t.Address)
}

const wideMeterCells = 10

func contextFact(c *board.Context) fact {
	f := fact{label: lang.T("context")}
	switch {
	case c == nil:
	case c.Window == 0:
		f.value = lang.T("{0} tokens", Tokens(c.Used))
	default:
		f.lead = meter(fullness(c.Percent, Place), c.Percent, wideMeterCells).Space(1)
		f.value = dotted(strconv.Itoa(c.Percent)+"%", lang.T("{0} of {1}", Tokens(c.Used), Tokens(c.Limit())))
		if plain := int(100 * c.Used / c.Limit()); plain > c.Percent+1 && c.Percent < 100 {
			f.value = lang.T("{0} (the agent leaves its own instructions out)", f.value)
		}
	}
	return f
}

func todoFact(t *board.Todo) fact {
	if t == nil || t.Total == 0 {
		return fact{}
	}
	return fact{
		label: lang.T("to-do"),
		lead:  meter(Busy, 100*t.Done/t.Total, wideMeterCells).Space(1),
		value: lang.T("{0} of {1} done", t.Done, t.Total),
	}
}

func usageFact(u *board.Usage) string {
	if u == nil {
		return ""
	}
	unpriced := ""
	if u.UnpricedTokens > 0 {
		unpriced = lang.T("{0} unpriced", Tokens(u.UnpricedTokens))
	}
	return dotted(Cost(u), lang.T("{0} tokens", totalTokens(u)), unpriced)
}

func tokenSplit(u *board.Usage) string {
	if u == nil {
		return ""
	}
	return dotted(lang.T("{0} input", Tokens(u.Input)), lang.T("{0} cache write", Tokens(u.CacheWrite)),
		lang.T("{0} cache read", Tokens(u.CacheRead)), lang.T("{0} output", Tokens(u.Output)))
}

func processFact(s *board.Session) string {
	pid := ""
	if s.PID != 0 {
		pid = lang.T("pid {0}", s.PID)
	}
	return dotted(pid, labelled("cpu", known(s.CPUPercent, Percent)), labelled(lang.T("mem"), known(s.RSSBytes, Bytes)))
}

// linkFact warns that the transcript may not be this process's. A sure link needs no remark.
func linkFact(link board.Link) fact {
	return fact{label: lang.T("link"), role: Caution, value: ifKnown(LinkMark(link), LinkMeaning(link)+" ("+LinkMark(link)+")")}
}
