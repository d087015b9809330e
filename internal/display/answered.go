package display

import (
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/text"
)

// Answered says in a line what an answer to a prompt meant.
func Answered(p *board.Prompt, answer string) string {
	const gist = 100 // bytes
	switch answer {
	case board.Allow:
		return lang.T("allowed {0}", text.Line(p.Text, gist))
	case board.Deny:
		return lang.T("denied {0}", text.Line(p.Text, gist))
	}
	var answers []string
	for _, labels := range p.Labels(answer) {
		answers = append(answers, strings.Join(labels, " + "))
	}
	return lang.T("answered {0}", strings.Join(answers, "; "))
}
