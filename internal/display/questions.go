package display

import (
	"slices"
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

// Picking is how far the user has come through a prompt's questions.
type Picking struct {
	At    int     // the question that the keys go to
	Picks [][]int // the indexes of the options picked, by question
}

// Stepped reports whether a prompt takes more than one pick.
func Stepped(p *board.Prompt) bool {
	return p != nil && (len(p.Questions) > 1 || len(p.Questions) == 1 && p.Questions[0].Several)
}

// Questionnaire is a Stepped prompt, laid out.
type Questionnaire struct {
	Lines  []Line
	Places []QuestionPlace
}

// QuestionPlace is where a question is among the lines.
type QuestionPlace struct {
	Top, End int
	Options  []int // the first line of each
}

// Questions lists each question with its options. The picks, which may be nil, never move a line.
func Questions(s *board.Session, picking *Picking, width int) Questionnaire {
	var (
		p       = s.Prompt
		out     Questionnaire
		asked   []string
		options []board.Option
	)
	for _, q := range p.Questions {
		asked, options = append(asked, q.Text), append(options, q.Options...)
	}
	if p.Text != strings.Join(asked, "\n") {
		out.Lines = wrapKnown(Attention, p.Text, width)
	}
	explained := explanationsOf(p.Detail, options)
	if explained == nil {
		out.Lines, explained = append(out.Lines, promptDetail(s, width)...), make([]string, len(options))
	}
	for i, q := range p.Questions {
		current := picking == nil || picking.At == i
		heading := questionHeading(p, i, current, width)
		out.Lines = Stack(out.Lines, heading)
		place := QuestionPlace{Top: len(out.Lines) - len(heading)}
		for o, option := range q.Options {
			lead, label, number := Line(nil).Space(2), Muted, Faint
			if current {
				label = Plain
			}
			if current && p.Answerable {
				number = Accent
			}
			if picking != nil && i < len(picking.Picks) && slices.Contains(picking.Picks[i], o) {
				lead, label = Text(Busy, "✓ "), Busy
			}
			place.Options = append(place.Options, len(out.Lines))
			out.Lines = append(out.Lines, choice(lead.Add(number, strconv.Itoa(o+1)+". "), label, option.Label, explained[o], width)...)
		}
		place.End, explained = len(out.Lines), explained[len(q.Options):]
		out.Places = append(out.Places, place)
	}
	return out
}

func questionHeading(p *board.Prompt, i int, current bool, width int) []Line {
	role, asked := Muted, p.Questions[i].Text
	if current {
		role = Attention
	}
	if p.Questions[i].Several {
		asked = lang.T("{0} (one or more)", asked)
	}
	var lead Line
	if len(p.Questions) > 1 {
		lead = Text(Faint, strconv.Itoa(i+1)+"/"+strconv.Itoa(len(p.Questions))+" ")
	}
	return WrapAfter(lead, role, asked, width)
}
