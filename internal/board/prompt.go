package board

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Prompt is what a waiting session asks.
type Prompt struct {
	ID         string // changes with the session, the tool call and the text
	Text       string // "Bash: rm -rf build"; may have several lines
	Detail     string // the description, diff or plan that goes with it
	Answerable bool   // flocktop can answer it
	// Options are the answers to a permission, a plan or a single question.
	Options []Option
	// Questions are those of a multiple-choice prompt, which are answered together.
	Questions []Choice
}

// MaxPrompt is how much of a prompt's text, and of its detail, is kept, in bytes.
const MaxPrompt = 32 << 10

// IsCut reports whether the prompt was too long to be kept whole. It must then not be allowed from flocktop.
func (p *Prompt) IsCut() bool { return max(len(p.Text), len(p.Detail)) >= MaxPrompt }

// Option is one answer to a Prompt.
type Option struct {
	ID    string
	Label string
}

// Choice is one multiple-choice question. Its options' ids count from 1.
type Choice struct {
	Text    string
	Options []Option
	Several bool // more than one option may be picked
}

// An answer is Allow, Deny, or the options picked for each question: "2", or "2 1+3".
const (
	Allow = "allow" // this once
	Deny  = "deny"  // and end the turn
)

// ErrNoSuchOption means that an answer is not one that the prompt takes.
var ErrNoSuchOption = errors.New("no such option")

// Picks returns the indexes of the options that an answer picks for each question, or nil for Allow and Deny.
func Picks(answer string) (picks [][]int) {
	for word := range strings.FieldsSeq(answer) {
		var picked []int
		for id := range strings.SplitSeq(word, "+") {
			number, err := strconv.Atoi(id)
			if err != nil {
				return nil
			}
			picked = append(picked, number-1)
		}
		picks = append(picks, picked)
	}
	return picks
}

// Takes reports why the prompt does not take an answer, or nil.
func (p *Prompt) Takes(answer string) error {
	picks := Picks(answer)
	switch {
	case answer == Deny, picks == nil && slices.ContainsFunc(p.Options, func(o Option) bool { return o.ID == answer }):
		return nil
	case picks == nil || len(p.Questions) == 0:
		return p.noSuchOption(answer, p.Options)
	case len(picks) != len(p.Questions):
		return fmt.Errorf("%w: the prompt has %d questions, and the answer has %d", ErrNoSuchOption, len(p.Questions), len(picks))
	}
	for i, q := range p.Questions {
		if len(picks[i]) > 1 && !q.Several {
			return fmt.Errorf("%w: %q takes only one", ErrNoSuchOption, q.Text)
		}
		for at, pick := range picks[i] {
			if pick < 0 || pick >= len(q.Options) || slices.Contains(picks[i][:at], pick) {
				return p.noSuchOption(strconv.Itoa(pick+1), q.Options)
			}
		}
	}
	return nil
}

// Labels returns the labels that an answer picks for each question. It is nil unless the prompt takes the answer.
func (p *Prompt) Labels(answer string) [][]string {
	if p.Takes(answer) != nil {
		return nil
	}
	labels := make([][]string, len(p.Questions))
	for i, picks := range Picks(answer) {
		for _, pick := range picks {
			labels[i] = append(labels[i], p.Questions[i].Options[pick].Label)
		}
	}
	return labels
}

// Understand turns what a person typed into an answer: a word for each question,
// which is an option's id or label, or several of those joined by "+".
func (p *Prompt) Understand(words []string) (string, error) {
	if len(words) == 1 && words[0] == Deny {
		return Deny, nil
	}
	ids := slices.Clone(words)
	for i, word := range words {
		options := p.Options
		if i < len(p.Questions) {
			options = p.Questions[i].Options
		}
		var err error
		if ids[i], err = p.idsOf(word, options); err != nil {
			return "", err
		}
	}
	answer := strings.Join(ids, " ")
	return answer, p.Takes(answer)
}

func (p *Prompt) idsOf(word string, options []Option) (string, error) {
	id, forced := strings.CutPrefix(word, "#")
	byID := slices.IndexFunc(options, func(o Option) bool { return strings.EqualFold(o.ID, id) })
	byLabel := slices.IndexFunc(options, func(o Option) bool { return strings.EqualFold(o.Label, word) })
	switch {
	case byID >= 0 && byLabel >= 0 && byID != byLabel && !forced:
		return "", fmt.Errorf("%w: %q is both an option's number and another's label; say '#%s' or '#%s'",
			ErrNoSuchOption, word, options[byID].ID, options[byLabel].ID)
	case byID >= 0:
		return options[byID].ID, nil
	case byLabel >= 0:
		return options[byLabel].ID, nil
	}
	first, rest, several := strings.Cut(word, "+")
	if !several {
		return "", p.noSuchOption(word, options)
	}
	head, headErr := p.idsOf(first, options)
	tail, tailErr := p.idsOf(rest, options)
	if headErr != nil || tailErr != nil {
		return "", p.noSuchOption(word, options)
	}
	return head + "+" + tail, nil
}

func (*Prompt) noSuchOption(word string, options []Option) error {
	var names []string
	for _, o := range options {
		if o.ID != Deny {
			names = append(names, fmt.Sprintf("%s (%s)", o.ID, o.Label))
		}
	}
	return fmt.Errorf("%w: %q; it takes %s", ErrNoSuchOption, word, strings.Join(append(names, Deny), ", "))
}
