package claude

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/text"
)

// unwrittenCall returns what a dialog asks whose call is in no transcript, or nil. One that opens before its
// reply's stream has ended keeps the reply off the disk until it is answered. Only a whole call may be answered.
func unwrittenCall(pass *agent.Pass, r *run, s *session, dialogAt time.Time) (call *agent.Call, whole bool) {
	const drawTime = 100 * time.Millisecond
	if pass.StatesOnly || !pass.Reached(dialogAt.Add(transcriptLag)) {
		return nil, true
	}
	if held := heldCall(pass, r, s); held != nil {
		return held, true
	}
	if !pass.Reached(dialogAt.Add(drawTime + agent.Closely)) { // an older look may show the dialog before
		return nil, true
	}
	d, ok := r.shownDialog(pass)
	if !ok {
		return nil, true
	}
	call = &agent.Call{ID: "shown-" + strconv.FormatInt(dialogAt.UnixMilli(), 10), At: dialogAt}
	switch tabs, _ := d.tabs(); {
	case d.isPlan() && d.isPermission():
		call.Tool = "ExitPlanMode"
		if call.Description, whole = writtenPlan(s); !whole {
			call.Description = d.describe()
		}
	case d.isPermission():
		call.Description, whole = d.describe(), !d.cut
	case tabs != "":
		call.Description, whole = d.question()
	default:
		return nil, true
	}
	call.Digest = agent.Digest([]byte(call.Detail))
	return call, whole
}

// heldCall returns the latest call whose hook waits, unless it has begun to run.
func heldCall(pass *agent.Pass, r *run, s *session) *agent.Call {
	for _, held := range slices.Backward(pass.Held(r.id)) {
		runs := s != nil && slices.ContainsFunc(s.main.Calls, func(call agent.Call) bool { return call.ID == held.ID })
		if held.Owner == r.process.ID && held.Text != "" && !runs {
			return &held.Call
		}
	}
	return nil
}

// writtenPlan reads the plan from its file, as the screen shows only as much as fits.
func writtenPlan(s *session) (plan agent.Description, ok bool) {
	if s == nil || s.main.PlanFile == "" {
		return plan, false
	}
	content, err := files.Read(s.main.PlanFile)
	return describePlan(string(content)).Clean(), err == nil && len(content) > 0
}

// describe is for a permission whose call is not known for certain.
func (d *dialog) describe() agent.Description {
	shown := agent.Description{Text: strings.Join(d.body, "\n")}
	if lines, _ := d.quoted(); lines != nil && d.cut {
		shown.Text = d.unwrapSecrets(lines)
	} else if lines != nil {
		shown.Text = strings.TrimSpace(d.body[0]) + ": " + d.unwrapSecrets(lines)
		above := d.body[1:max(slices.IndexFunc(d.body, isDashed), 1)] // a file's name, or what a command is for
		shown.Detail = strings.Join(strings.Fields(strings.Join(above, " ")), " ")
	}
	if d.isPlan() {
		shown.Asks = board.Plan
	}
	return shown.Clean()
}

// unwrapSecrets joins quoted lines. Half of a secret would pass the mask, so where
// there is one, a line that reaches the pane's edge goes on in the next.
func (d *dialog) unwrapSecrets(lines []string) string {
	const margins = 4
	full := utf8.RuneCountInString(d.body[slices.IndexFunc(d.body, isDashed)]) - margins
	var unwrapped strings.Builder
	for _, line := range lines {
		if unwrapped.WriteString(line); utf8.RuneCountInString(line) < full {
			unwrapped.WriteByte('\n')
		}
	}
	if joined := strings.TrimSuffix(unwrapped.String(), "\n"); text.Mask(joined) != joined {
		return joined
	}
	return strings.Join(lines, "\n")
}

// question describes the one on the screen. That is the whole call only if it has no other tabs.
func (d *dialog) question() (shown agent.Description, whole bool) {
	tabs, asked := d.tabs()
	q := board.Choice{Text: strings.Join(strings.Fields(asked), " ")}
	shown = agent.Description{Text: q.Text, Asks: board.Question}
	ownAnswer := slices.IndexFunc(d.Items, func(item string) bool { return strings.Contains(item, "Type something") })
	if whole = ownAnswer > 0 && strings.HasPrefix(strings.TrimSpace(tabs), "Ask · "); whole {
		for i, item := range d.Items[:ownAnswer] {
			label, _ := unticked(item)
			q.Options, q.Several = append(q.Options, board.Option{ID: strconv.Itoa(i + 1), Label: label}), label != item
		}
		shown.Questions = []board.Choice{q}
	}
	return shown.Clean(), whole
}
