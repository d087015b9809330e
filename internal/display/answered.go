package display

import (
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/text"
)

// Answered says in a line what an answer to a prompt meant.
func Answered(p *board.Prompt, answer string) string {
	const gist = 100 // bytes
	switch answer {
	case board.Allow:
		return "allowed " + text.Line(p.Text, gist)
	case board.Deny:
		return "denied " + text.Line(p.Text, gist)
	}
	var answers []string
	for i, picks := range board.Picks(answer) {
		var labels []string
		for _, pick := range picks {
			labels = append(labels, p.Questions[i].Options[pick].Label)
		}
		answers = append(answers, strings.Join(labels, " + "))
	}
	return "answered " + strings.Join(answers, "; ")
}
