package tui

import (
	"slices"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
)

const (
	pageEntries = 100
	// heldEntries is about the most that a pager holds, besides the last page.
	heldEntries = 4 * pageEntries
	// farLines is a scroll that means "all the way".
	farLines = 1 << 30
)

// pager is a window onto a story of any length. It holds the few pages around what it shows.
type pager struct {
	of    pagerKey
	story board.Story
	pages []page // what story is made of, oldest first; none before the first read
	later []page // those after it that were let go, the nearest last

	entry, line int  // the top of the window
	atEnd       bool // the window is at the end, and follows the story
	toStart     bool // it goes up as pages arrive, until there are no more

	height int
	draw   func(entries []board.Entry, i int) []display.Line
}

type pagerKey struct {
	host string
	ref  board.StoryRef // without Over, which changes
	part board.StoryPart
}

type page struct {
	entries       int
	before, older board.Cursor
	kept          []board.Entry // of the last page once it is let go: no cursor leads back to just those
}

// addLast takes the last page, or what has happened since it was read.
func (p *pager) addLast(news board.Story, whole bool) {
	if whole || news.Fresh {
		p.story, p.pages, p.later = news, []page{{entries: len(news.Entries), older: news.Older}}, nil
		p.entry, p.line, p.atEnd, p.toStart = 0, 0, true, false
		return
	}
	p.story = p.story.WithNewer(news)
	p.pages[len(p.pages)-1].entries += len(news.Entries)
}

func (p *pager) addOlder(older board.Story) {
	if older.Fresh {
		p.addLast(older, true)
		return
	}
	p.pages = slices.Insert(p.pages, 0, page{entries: len(older.Entries), before: p.story.Older, older: older.Older})
	p.story, p.entry = p.story.WithOlder(older), p.entry+len(older.Entries)
	for !p.atEnd && len(p.story.Entries) > heldEntries {
		newest := p.pages[len(p.pages)-1]
		cut := len(p.story.Entries) - newest.entries
		if cut < p.entry+2*p.height { // or it would be asked for again at once
			break
		}
		if newest.before == "" {
			newest.kept = slices.Clone(p.story.Entries[cut:])
		}
		p.story.Entries, p.pages, p.later = slices.Clone(p.story.Entries[:cut]), p.pages[:len(p.pages)-1], append(p.later, newest)
	}
}

// addLater takes back the nearest page that was let go.
func (p *pager) addLater(again board.Story) {
	if again.Fresh {
		p.addLast(again, true)
		return
	}
	next := p.later[len(p.later)-1]
	next.entries, next.kept = len(again.Entries), nil
	p.story.Entries, p.pages, p.later = slices.Concat(p.story.Entries, again.Entries), append(p.pages, next), slices.Delete(p.later, len(p.later)-1, len(p.later))
	for len(p.story.Entries) > heldEntries && p.entry-p.pages[0].entries >= 2*p.height {
		cut := p.pages[0].entries
		p.story.Entries, p.story.Older, p.pages, p.entry = slices.Clone(p.story.Entries[cut:]), p.pages[1].older, p.pages[1:], p.entry-cut
	}
}

func (p *pager) block(i int) []display.Line { return p.draw(p.story.Entries, i) }

// scroll moves the window, within the pages that are held.
func (p *pager) scroll(lines int) {
	if len(p.pages) == 0 {
		return
	}
	p.toStart = lines <= -farLines
	switch {
	case lines >= farLines && len(p.later) > 0:
		*p = pager{of: p.of, atEnd: true}
	case lines >= farLines:
		p.atEnd = true
	case lines < 0:
		p.atEnd = false
		p.shift(lines)
	default:
		p.shift(lines)
	}
}

func (p *pager) shift(lines int) {
	for p.line += lines; p.line < 0 && p.entry > 0; p.line += len(p.block(p.entry)) {
		p.entry--
	}
	for p.line = max(p.line, 0); p.entry < len(p.story.Entries); p.entry++ {
		length := len(p.block(p.entry))
		if p.line < length {
			break
		}
		p.line -= length
	}
}

// window draws only the entries that are in sight.
func (p *pager) window() []display.Line {
	if p.toStart {
		p.entry, p.line, p.toStart = 0, 0, p.story.Older != ""
	}
	if !p.atEnd {
		if lines := p.fromTop(); len(lines) > p.height {
			return lines[:p.height]
		}
		p.atEnd = len(p.later) == 0 && !p.toStart
	}
	p.entry, p.line = len(p.story.Entries), 0
	p.shift(-p.height)
	return p.fromTop()
}

// fromTop returns the lines from the top of the window: more than its height, if there are.
func (p *pager) fromTop() (lines []display.Line) {
	for i := p.entry; i < len(p.story.Entries) && len(lines) <= p.line+p.height; i++ {
		lines = append(lines, p.block(i)...)
	}
	return lines[min(p.line, len(lines)):]
}

// wantsOlder reads ahead of a scroll. At the end, it reads only what fills the window.
func (p *pager) wantsOlder() bool {
	if p.atEnd {
		return p.story.Older != "" && p.entry == 0 && p.line == 0 && len(p.story.Entries) < heldEntries
	}
	return p.story.Older != "" && p.entry < p.height
}

func (p *pager) wantsLater() bool {
	return len(p.later) > 0 && !p.toStart && len(p.story.Entries)-p.entry < 2*p.height
}
