package tui

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/text"
)

const filterLimit = 200 // bytes

// matching returns the sessions that hold every word of the filter, in any case.
func matching(sessions []board.Session, filter string) []*board.Session {
	words := strings.Fields(strings.ToLower(filter))
	rows := make([]*board.Session, 0, len(sessions))
	for i := range sessions {
		if s := &sessions[i]; len(words) == 0 || holdsAll(s, words) {
			rows = append(rows, s)
		}
	}
	return rows
}

func holdsAll(s *board.Session, words []string) bool {
	haystack := strings.ToLower(strings.Join([]string{
		string(s.State), display.StatusOf(s).Word, display.StatusIn(lang.Voice{}, s).Word, s.Agent, s.Project, s.Branch, s.Name, s.Title,
		s.Model, hostIfRemote(s), display.Where(s), display.Activity(s),
	}, "\n"))
	return !slices.ContainsFunc(words, func(word string) bool {
		return !strings.Contains(haystack, word) && !namesSession(word, s)
	})
}

func hostIfRemote(s *board.Session) string {
	if s.Remote {
		return s.Host
	}
	return ""
}

// namesSession is strict, since a short word occurs by chance in most ids and paths.
func namesSession(word string, s *board.Session) bool {
	const distinctive = 6
	return s.PID != 0 && word == strconv.Itoa(s.PID) ||
		len(word) >= distinctive && strings.Contains(strings.ToLower(s.ID), word) ||
		strings.Contains(word, "/") && strings.Contains(strings.ToLower(s.Cwd), word)
}

// editFilter handles a key while the filter is being typed, and reports whether the key was for it.
func (m *model) editFilter(key tea.KeyPressMsg) bool {
	filter := m.list.filter
	switch key.String() {
	case "enter":
		m.typing = false
		m.setFilter(strings.TrimSpace(filter))
	case "esc":
		m.typing = false
		m.setFilter("")
	case "backspace", "ctrl+h":
		_, size := utf8.DecodeLastRuneInString(filter)
		m.setFilter(filter[:len(filter)-size])
	case "ctrl+w":
		m.setFilter(filter[:strings.LastIndexByte(strings.TrimRight(filter, " "), ' ')+1])
	case "ctrl+u":
		m.setFilter("")
	default:
		m.typeFilter(key.Text)
		return key.Text != ""
	}
	return true
}

func (m *model) typeFilter(typed string) {
	if !m.typing || typed == "" || len(m.list.filter) >= filterLimit {
		return
	}
	filter := text.Line(m.list.filter+typed, filterLimit)
	if last, _ := utf8.DecodeLastRuneInString(typed); unicode.IsSpace(last) && filter != "" {
		filter += " " // text.Line trims the space that will part this word from the next
	}
	m.setFilter(filter)
}

func (m *model) setFilter(filter string) {
	m.list.filter = filter
	if kept := m.list.arrange(m.board, time.Time{}); !kept {
		m.list.moveTo(0)
	}
}

func (m *model) startFilter() tea.Cmd {
	m.typing = true
	return nil
}
