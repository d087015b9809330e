package agent

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/text"
)

// Call is one use of a tool.
type Call struct {
	ID   string
	Tool string
	At   time.Time
	// Started means that the agent has said that it runs, so it is past any dialog.
	Started bool
	Description

	input []byte // until it is described
}

// Description is a tool call as a person would read it.
type Description struct {
	Text      string // "Bash: rm -rf build"
	Detail    string
	Questions []board.Choice
	// Asks is why it would wait, if it does: for permission, unless it says otherwise.
	Asks board.Reason
	// Escalates means that the call itself asks for more rights.
	Escalates bool
	Digest    string // of its whole input
}

// Settle describes the call, unless that is done.
func (c *Call) Settle(describe func(tool string, input []byte) Description) {
	if c.input == nil {
		return
	}
	c.Description = describe(c.Tool, c.input).Clean()
	c.Digest, c.input = InputDigest(c.input), nil
}

// Clean returns a copy that is safe to print and to store.
func (d Description) Clean() Description {
	d.Text, d.Detail, d.Questions = text.Block(d.Text, MaxPrompt), text.Block(d.Detail, MaxPrompt), CleanQuestions(d.Questions)
	return d
}

// Wait makes a signal say that this call waits for the user.
func (c *Call) Wait(s *Signal) {
	s.State, s.Reason, s.Since, s.Prompt = board.Waiting, board.Permission, c.At, c.Prompt()
	if c.Asks != "" {
		s.Reason = c.Asks
	}
}

// Prompt is the call as a dialog would put it.
func (c *Call) Prompt() *board.Prompt {
	prompt := &board.Prompt{ID: c.ID + c.Digest, Text: c.Text, Detail: c.Detail, Questions: c.Questions}
	if c.Asks != board.Question {
		prompt.Options = []board.Option{{ID: board.Allow, Label: "Yes"}, {ID: board.Deny, Label: "No"}}
	} else if len(c.Questions) == 1 {
		prompt.Options = c.Questions[0].Options
	}
	return prompt
}

// CleanQuestions returns a copy of some questions that is safe to print.
func CleanQuestions(questions []board.Choice) []board.Choice {
	questions = slices.Clone(questions)
	for i, q := range questions {
		questions[i].Text, questions[i].Options = text.Block(q.Text, MaxPrompt), CleanOptions(q.Options)
	}
	return questions
}

// CleanOptions returns a copy of some options that is safe to print.
func CleanOptions(options []board.Option) []board.Option {
	options = slices.Clone(options)
	for i := range options {
		options[i].Label = text.Line(options[i].Label, MaxLine)
	}
	return options
}

// Digest is a short fingerprint of some texts.
func Digest(parts ...[]byte) string {
	sum := sha256.Sum256(bytes.Join(parts, []byte{0}))
	return hex.EncodeToString(sum[:6])
}

// Questions describes the input of a multiple-choice tool. Claude Code and Codex
// give it the same shape.
func Questions(input *skim.Cursor) Description {
	var (
		d                = Description{Asks: board.Question}
		asked, explained []string
	)
	list := input.Find("questions")
	for range list.Elements() {
		q := board.Choice{Text: list.Find("question").Text(), Several: list.Find("multiSelect").Bool()}
		options := list.Find("options")
		for i := range options.Elements() {
			label := options.Find("label").Text()
			q.Options = append(q.Options, board.Option{ID: strconv.Itoa(i + 1), Label: label})
			explained = append(explained, strings.TrimSuffix(label+": "+options.Find("description").Text(), ": "))
		}
		asked, d.Questions = append(asked, q.Text), append(d.Questions, q)
	}
	d.Text, d.Detail = strings.Join(asked, "\n"), strings.Join(explained, "\n")
	return d
}

// Marked puts a mark before each line, as a diff does.
func Marked(mark, lines string) string {
	var out strings.Builder
	for line := range strings.Lines(lines) {
		out.WriteString(mark + strings.TrimSuffix(line, "\n") + "\n")
	}
	return out.String()
}
