package display

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/text"
)

// Held says what some processes hold: "1.2G and ports 3000, 5173".
func Held(h board.Holding) string { return heldIn(lang.InUse(), h) }

func heldIn(voice lang.Voice, h board.Holding) string {
	ports := make([]string, len(h.Ports))
	for i, port := range h.Ports {
		ports[i] = strconv.Itoa(port)
	}
	switch len(ports) {
	case 0:
		return Bytes(h.RSSBytes)
	case 1:
		return voice.T("{0} and port {1}", Bytes(h.RSSBytes), ports[0])
	}
	return voice.T("{0} and ports {1}", Bytes(h.RSSBytes), strings.Join(ports, ", "))
}

// LeftoversSummary is "3 leftovers hold 1.2G and port 3000".
func LeftoversSummary(leftovers []board.Leftover) string {
	return LeftoversSummaryIn(lang.InUse(), leftovers)
}

// LeftoversSummaryIn is LeftoversSummary in a given language.
func LeftoversSummaryIn(voice lang.Voice, leftovers []board.Leftover) string {
	var held board.Holding
	for i := range leftovers {
		held.Add(leftovers[i].Processes...)
	}
	return voice.N(len(leftovers), "{0} leftover holds {1}", "{0} leftovers hold {1}", heldIn(voice, held))
}

// DormantSummary is "2 sessions idle for over a day hold 600M", or "" if there are none.
func DormantSummary(sessions []board.Session) string {
	var (
		count int
		bytes int64
	)
	for i := range sessions {
		if s := &sessions[i]; s.Dormant {
			if count++; s.RSSBytes != nil {
				bytes += *s.RSSBytes
			}
		}
	}
	if count == 0 {
		return ""
	}
	return lang.N(count, "{0} session idle for over a day holds {1}", "{0} sessions idle for over a day hold {1}", Bytes(bytes))
}

// LeftoverStatus is how sure a leftover is.
func LeftoverStatus(l *board.Leftover) Status {
	switch {
	case l.Stale:
		return Status{"·", lang.T("stale"), Faint}
	case l.Kept:
		return Status{"·", lang.T("kept"), Faint}
	case l.Certain():
		return Status{"✗", lang.T("certain"), Danger}
	}
	return Status{"?", lang.T("unsure"), Caution}
}

// LeftoverFacts shows whose a leftover was, and the evidence.
func LeftoverFacts(l *board.Leftover, width int) []Line {
	session := strings.TrimPrefix(l.Session, board.OnHost(l.Root().Remote, ""))
	return factLines([]fact{
		{label: lang.T("host"), role: Place, value: l.Root().Remote},
		{label: lang.T("session"), value: dotted(l.Title, strings.TrimSpace(l.Agent+" "+strings.TrimPrefix(session, l.Agent+":")))},
		{label: lang.T("folder"), role: Place, value: l.Cwd},
		{label: lang.T("verdict"), value: leftoverVerdict(l)},
		{label: lang.T("evidence"), value: l.Evidence},
		{label: lang.T("but"), role: Caution, value: l.Doubt},
	}, width)
}

func leftoverVerdict(l *board.Leftover) string {
	why := lang.T("the session that started it has ended")
	switch l.Reason {
	case board.NoLiveSession:
		why = lang.T("an agent started it, and no live session owns it")
	case board.WorktreeDeleted:
		why = lang.T("its worktree has been deleted")
	}
	if l.Doubt != "" {
		return lang.T("probably abandoned: {0}", why)
	}
	return lang.T("certainly abandoned: {0}", why)
}

// Leftovers prints each leftover in full.
func Leftovers(w io.Writer, leftovers []board.Leftover, o Options) error {
	const indent = 2
	var blocks [][]Line
	for i := range leftovers {
		l := &leftovers[i]
		heading := LeftoverStatus(l).Line().Space(2).Add(Strong, cellText(text.Cut(l.Root().Command, 200)))
		width := narrower(o.Width, indent)
		body := slices.Concat(LeftoverFacts(l, width), ProcessTree(l.Processes, &Clock{Now: o.Now}, width))
		blocks = append(blocks, append([]Line{heading}, Hang(Line(nil).Space(indent), body)...))
	}
	return o.print(w, Stack(blocks...))
}

// Trees prints some trees of processes.
func Trees(w io.Writer, processes []board.Process, o Options) error {
	return o.print(w, ProcessTree(processes, &Clock{Now: o.Now}, o.Width))
}

// LeftoverTable is a heading, and then one line for each leftover, with the sums of its tree.
func LeftoverTable(leftovers []board.Leftover, status func(*board.Leftover) Status, clock *Clock, width int) []Line {
	const widestPorts, widestTitle = 13, 44
	columns := []treeColumn{{lang.T("STATE"), false}, {"PID", true}, {lang.T("AGE"), true}, {"CPU", true}, {lang.T("MEM"), true}, {lang.T("PORTS"), false}, {lang.T("SESSION"), false}}
	rows := make([]treeRow, len(leftovers))
	for i := range leftovers {
		l := &leftovers[i]
		var held board.Holding
		held.Add(l.Processes...)
		folder := l.Cwd[strings.LastIndexAny(l.Cwd, `/\`)+1:]
		whose := Text(Muted, l.Agent).Then(" · ", Text(Place, cellText(folder))).Then(" · ", Text(Muted, cellText(l.Title)))
		rows[i] = treeRow{text: cellText(l.Root().Command), cells: []Line{
			status(l).Line(), Text(Faint, l.Root().Ref()), Text(Muted, clock.Age(l.Root().StartedAt)),
			Text(Muted, known(cpuOfAll(l.Processes), Percent)), Text(Plain, Bytes(held.RSSBytes)),
			Text(Place, portList(held.Ports)).Cut(widestPorts), whose.Cut(min(width/4, widestTitle)),
		}}
	}
	return treeTable(columns, lang.T("COMMAND"), rows, 0)
}

// cpuOfAll is nil unless some process has been measured.
func cpuOfAll(processes []board.Process) (sum *float64) {
	for i := range processes {
		if cpu := processes[i].CPUPercent; cpu != nil {
			sum = cmp.Or(sum, new(0.0))
			*sum += *cpu
		}
	}
	return sum
}

// dormantMemory is what stopping a dormant session would free.
func dormantMemory(s *board.Session) Line {
	if !s.Dormant || s.RSSBytes == nil {
		return nil
	}
	return Text(Caution, lang.T("holds {0}", Bytes(*s.RSSBytes)))
}
