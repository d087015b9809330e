package tui

import (
	"context"
	"flag"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/demo"
)

var update = flag.Bool("update", false, "rewrite the golden screens and the manual's table of keys")

var _ Backend = (*demo.Backend)(nil)

// recorder is a Backend that notes what it is asked.
type recorder struct {
	control.Reader
	jumps, seen []string
	deeds       []string
	launches    []board.Launch
	showEnded   bool
	arrival     control.Arrival
	killed      control.Killed
	err         error
}

func (*recorder) Boards() <-chan *board.Board { return nil }
func (r *recorder) ShowEnded(show bool)       { r.showEnded = show }

func (r *recorder) Jump(_ context.Context, s board.Session) (control.Arrival, error) {
	r.jumps = append(r.jumps, s.ID)
	return r.arrival, r.err
}

func (r *recorder) JumpToPane(_ context.Context, pane board.TerminalPane) (control.Arrival, error) {
	r.jumps = append(r.jumps, pane.Pane)
	return r.arrival, r.err
}

func (r *recorder) Resume(_ context.Context, s board.Session) (control.Arrival, error) {
	return r.arrival, r.note(s.ID, "resume")
}

func (*recorder) Launchable(ctx context.Context) ([]board.Launcher, error) {
	return new(demo.Backend).Launchable(ctx)
}

func (r *recorder) Start(_ context.Context, launch board.Launch) (control.Started, error) {
	r.launches = append(r.launches, launch)
	return control.Started{Session: "claude:pid-9", Arrival: r.arrival}, r.err
}

func (r *recorder) Retry(_ context.Context, s board.Session) (control.Started, error) {
	return control.Started{Arrival: r.arrival}, r.note(s.ID, "retry")
}

func (r *recorder) MarkSeen(s board.Session) error {
	r.seen = append(r.seen, s.ID)
	return r.err
}

func (r *recorder) note(words ...string) error {
	r.deeds = append(r.deeds, strings.Join(words, " "))
	return r.err
}

func (r *recorder) Answer(_ context.Context, s board.Session, option string) error {
	return r.note(s.ID, s.Prompt.ID, option)
}

func (r *recorder) Send(_ context.Context, s board.Session, message string) error {
	return r.note(s.ID, "send", message)
}

func (r *recorder) Name(_ context.Context, s board.Session, name string) error {
	return r.note(s.ID, "name", name)
}

func (r *recorder) Interrupt(_ context.Context, s board.Session) error {
	return r.note(s.ID, "interrupt")
}
func (r *recorder) Stop(_ context.Context, s board.Session) error { return r.note(s.ID, "stop") }
func (r *recorder) Hide(s board.Session, hidden bool) error {
	return r.note(s.ID, "hide", strconv.FormatBool(hidden))
}

func (r *recorder) Kill(_ context.Context, victims []control.Victim) (control.Killed, error) {
	words := []string{"kill"}
	for _, v := range victims {
		words = append(words, v.ChildOf+"/"+strconv.Itoa(v.PID))
	}
	return r.killed, r.note(words...)
}

func (r *recorder) Keep(_ context.Context, root board.Process, keep bool) (board.Leftover, error) {
	return board.Leftover{Kept: keep, Processes: []board.Process{root}}, r.note("keep", strconv.Itoa(root.PID), strconv.FormatBool(keep))
}

// driver plays the user, the terminal and the clock, and runs commands as they are returned.
type driver struct {
	*recorder
	t        *testing.T
	model    *model
	now      time.Time
	alarms   []wakeMsg
	requests []tea.Msg // what the model asked of Bubble Tea
}

func noon() time.Time { return time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC) }

func startWith(t *testing.T, o Options, color bool, b *board.Board) *driver {
	t.Helper()
	d := &driver{recorder: &recorder{Reader: demo.RecordsAt(noon())}, t: t, now: noon()}
	done, cancel := context.WithCancel(t.Context())
	cancel() // so that the wait for the next board returns at once
	var err error
	if d.model, err = newModel(done, d.recorder, o, color); err != nil {
		t.Fatal(err)
	}
	d.model.suspendable = true
	d.model.now = func() time.Time { return d.now }
	d.model.after = func(_ time.Duration, msg wakeMsg) tea.Cmd {
		d.alarms = append(d.alarms, msg)
		return nil
	}
	d.resize(130, 28)
	if b != nil {
		d.send(b)
	}
	return d
}

func start(t *testing.T, b *board.Board) *driver {
	t.Helper()
	return startWith(t, Options{Mouse: true}, true, b)
}

// session is a working session whose title is its name in capitals.
func session(name string, pid int) board.Session {
	return board.Session{ID: name, Agent: "claude", PID: pid, State: board.Working, Title: strings.ToUpper(name)}
}

func boardOf(sessions ...board.Session) *board.Board { return &board.Board{Sessions: sessions} }

func waits(s board.Session) board.Session {
	s.State, s.Reason, s.Prompt = board.Waiting, board.Permission, &board.Prompt{ID: "p1", Text: "Bash: make"}
	return s
}

func (d *driver) send(msg tea.Msg) {
	_, cmd := d.model.Update(msg)
	d.run(cmd)
}

func (d *driver) run(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case nil:
	case tea.BatchMsg:
		for _, cmd := range msg {
			d.run(cmd)
		}
	case launchersMsg, startedMsg, arrivedMsg, failedMsg, errandMsg, killedMsg, keptMsg, readMsg:
		d.send(msg)
	default:
		d.requests = append(d.requests, msg)
	}
}

func (d *driver) resize(width, height int) { d.send(tea.WindowSizeMsg{Width: width, Height: height}) }

// pass moves the clock on, and rings the timers that are due.
func (d *driver) pass(duration time.Duration) {
	d.now = d.now.Add(duration)
	for {
		i := slices.IndexFunc(d.alarms, func(a wakeMsg) bool { return !a.at.After(d.now) })
		if i < 0 {
			return
		}
		alarm := d.alarms[i]
		d.alarms = slices.Delete(d.alarms, i, i+1)
		d.send(alarm)
	}
}

func keyPress(name string) tea.KeyPressMsg {
	special := map[string]rune{
		"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "backspace": tea.KeyBackspace,
		"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "home": tea.KeyHome, "pgdown": tea.KeyPgDown,
	}
	if code, ok := special[name]; ok {
		return tea.KeyPressMsg{Code: code}
	}
	if letter, ok := strings.CutPrefix(name, "ctrl+"); ok {
		return tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl}
	}
	return tea.KeyPressMsg{Code: []rune(name)[0], Text: name}
}

func (d *driver) press(keys ...string) {
	for _, key := range keys {
		d.send(keyPress(key))
	}
}

func (d *driver) typeText(text string) { d.press(strings.Split(text, "")...) }

func (d *driver) screen() string { return ansi.Strip(d.model.View().Content) }

// pointAt finds the first place where text is on screen.
func (d *driver) pointAt(text string) tea.Mouse {
	d.t.Helper()
	for y, line := range strings.Split(d.screen(), "\n") {
		if before, _, found := strings.Cut(line, text); found {
			return tea.Mouse{X: ansi.StringWidth(before), Y: y, Button: tea.MouseLeft}
		}
	}
	d.t.Fatalf("no %q on screen:\n%s", text, d.screen())
	return tea.Mouse{}
}

func (d *driver) click(text string) {
	d.t.Helper()
	d.send(tea.MouseClickMsg(d.pointAt(text)))
}

func (d *driver) shows(texts ...string) {
	d.t.Helper()
	for _, text := range texts {
		d.pointAt(text)
	}
}

func (d *driver) hides(texts ...string) {
	d.t.Helper()
	for _, text := range texts {
		if strings.Contains(d.screen(), text) {
			d.t.Fatalf("%q is on screen:\n%s", text, d.screen())
		}
	}
}

func (d *driver) selects(title string) {
	d.t.Helper()
	if line := strings.Split(d.screen(), "\n")[d.pointAt("▌").Y]; !strings.Contains(line, title) {
		d.t.Fatalf("the cursor is not on %q:\n%s", title, d.screen())
	}
}

func (d *driver) jumpedTo(ids ...string) {
	d.t.Helper()
	if !slices.Equal(d.jumps, ids) {
		d.t.Fatalf("jumped to %q, want %q", d.jumps, ids)
	}
}

// did checks all that the backend has been asked to do to sessions.
func (d *driver) did(deeds ...string) {
	d.t.Helper()
	if !slices.Equal(d.deeds, deeds) {
		d.t.Fatalf("did %q, want %q:\n%s", d.deeds, deeds, d.screen())
	}
}

// calmly presses each key after a good look at the screen.
func (d *driver) calmly(keys ...string) {
	for _, key := range keys {
		d.pass(time.Second)
		d.press(key)
	}
}
