package tui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

// screen is what fills the window between the header and the footer. Screens combine into sets.
type screen uint16

const (
	boardScreen screen = 1 << iota
	detailScreen
	helpScreen
	problemsScreen
	leftoversScreen
	terminalsScreen
	usageScreen
	subagentScreen

	sessionScreens = boardScreen | detailScreen
	tabbedScreens  = sessionScreens | subagentScreen
	pageScreens    = detailScreen | helpScreen | problemsScreen | leftoversScreen | usageScreen
	everyScreen    = boardScreen | pageScreens | terminalsScreen | subagentScreen
)

type model struct {
	ctx         context.Context
	backend     Backend
	feed        feed
	options     Options
	bindings    []binding
	suspendable bool
	now         func() time.Time
	after       func(time.Duration, wakeMsg) tea.Cmd

	received   *board.Board // nil until the first arrives
	board      *board.Board // that, less the hidden sessions unless they are asked for
	list       list
	screen     screen
	tab        int
	detail     scroller // the selected session's tab
	page       scroller // help, problems or the selected leftover
	leftovers  leftovers
	children   children
	team       team
	terminals  terminals
	pager      *pager
	paging     bool // the last frame showed the pager
	readings   readings
	spending   answer[*board.Spending]
	tokens     tokenWatch
	typing     bool       // keys go to the filter
	form       *form      // keys go to this, if it is open
	launch     launchForm // or to this
	showEnded  bool
	showHidden bool
	jumping    bool
	notice     notice
	lastClick  click
	failure    error

	aim            aim
	lastStroke     stroke
	previousStroke time.Time // when the one before it came
	hasty          bool      // the last stroke came too soon after that
	stopAsked      time.Time // the stroke that the next must confirm
	errands        map[sessionKey]errand
	kills          kills
	drafts         map[sessionKey]string
	leaving        bool // quit when the errands are over

	width, height     int
	listHeight        int // rows of sessions in the last frame
	followsBackground bool
	canvas            canvas
	targets           []target // what a click would hit in the last frame
	clock             display.Clock
	wakeAt            time.Time // of the earliest timer that is running
}

type wakeMsg struct{ at time.Time }

func newModel(ctx context.Context, backend Backend, o Options, color bool) (*model, error) {
	m := &model{
		ctx: ctx, backend: backend, options: o, bindings: bindings(), screen: boardScreen,
		feed:        feed{ctx: ctx, boards: backend.Boards()},
		errands:     map[sessionKey]errand{},
		drafts:      map[sessionKey]string{},
		readings:    readings{all: map[any]*reading{}},
		clock:       display.Clock{Leeway: pastNextPoll},
		suspendable: canSuspend(),
		now:         time.Now,
		after: func(d time.Duration, msg wakeMsg) tea.Cmd {
			return tea.Tick(d, func(time.Time) tea.Msg { return msg })
		},
	}
	var err error
	if m.list.order, err = orderNamed(o.Sort); err != nil {
		return nil, err
	}
	if err := m.setTheme(o.Theme, color); err != nil {
		return nil, err
	}
	return m, nil
}

// Init starts to listen for boards.
func (m *model) Init() tea.Cmd {
	if m.followsBackground {
		return tea.Batch(m.feed.next, tea.RequestBackgroundColor)
	}
	return m.feed.next
}

// Update handles one event, and draws the frame that follows from it.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	// Without its monotonic reading, the time also counts a laptop's sleep.
	m.clock.Now = m.now().Round(0)
	shown := m.list.selected()
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case *board.Board:
		m.receive(msg)
		shown, cmd = m.list.selected(), m.feed.next
	case stoppedMsg:
		m.failure = ErrStopped
		return m, tea.Quit
	case wakeMsg:
		if msg.at.Equal(m.wakeAt) {
			m.wakeAt = time.Time{}
		}
		// A later frame has shown what this timer was for, unless the clock was set back.
		if now := m.clock.Now; !now.Before(msg.at) && now.Before(m.clock.Next) {
			return m, m.setAlarm()
		}
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		m.setBackground(msg.IsDark())
	case tea.KeyPressMsg:
		cmd = m.press(msg)
	case tea.PasteMsg:
		m.paste(msg.Content)
	case tea.MouseClickMsg:
		cmd = m.click(msg.Mouse())
	case tea.MouseWheelMsg:
		m.wheel(msg.Mouse())
	case arrivedMsg:
		cmd = m.arrive(msg)
	case launchersMsg:
		m.takeLaunchers(msg)
	case startedMsg:
		cmd = m.launched(msg)
	case errandMsg:
		cmd = m.finish(msg)
	case killedMsg:
		cmd = m.reportKill(msg)
	case keptMsg:
		m.reportKept(msg)
	case readMsg:
		m.takeReading(msg)
	case failedMsg:
		m.fail(msg.err)
	default:
		return m, nil
	}
	if m.list.selected() != shown {
		m.detail.top = 0
	}
	_, byItself := msg.(*board.Board)
	m.takeAim(byItself)
	m.clock.Next = time.Time{}
	m.canvas.draw(m.frame())
	return m, tea.Batch(cmd, m.readings.settle(), m.setAlarm())
}

// View returns the frame that Update drew.
func (m *model) View() tea.View {
	view := tea.View{Content: m.canvas.content, AltScreen: true}
	if m.options.Mouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	return view
}

func (m *model) receive(b *board.Board) {
	was := m.list.selected()
	// Other hosts report after this one. Until a key is pressed, the cursor keeps to the top, as if all had come at once.
	opening := m.received != nil && m.lastStroke.at.IsZero() && m.list.cursor == 0 && countHosts(b, board.Connected) > countHosts(m.received, board.Connected)
	m.noteEndedRuns(b)
	m.received, m.board = b, m.withoutHidden(b)
	m.tokens.see(b)
	m.forgetAnswered()
	m.receiveLeftovers(b)
	if m.form != nil {
		m.form.follow(b)
	}
	kept := m.list.arrange(m.board, m.clock.Now)
	if opening && m.list.cursor > 0 && m.screen == boardScreen {
		m.list.moveTo(0)
		m.list.jumpedAt, kept = m.clock.Now, false
	}
	if !kept || standingOf(was).promptID != standingOf(m.list.selected()).promptID {
		m.detail.top = 0
	}
	if !kept && m.screen == detailScreen || m.screen == subagentScreen && (!kept || m.opened() == nil) {
		m.screen = boardScreen
		m.inform(lang.T("That session has left the board."))
	}
}

// setAlarm starts a timer for the next change in the frame, unless one will ring by then.
func (m *model) setAlarm() tea.Cmd {
	next := m.clock.Next
	if next.IsZero() || !m.wakeAt.IsZero() && !next.Before(m.wakeAt) {
		return nil
	}
	m.wakeAt = next
	return m.after(next.Sub(m.clock.Now), wakeMsg{next})
}
