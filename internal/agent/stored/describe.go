package stored

import (
	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/skim"
)

// Describe names a tool call by its most telling argument, which these agents call alike.
func Describe(tool string, input []byte) agent.Description {
	for _, field := range [...]string{"command", "pattern", "path", "file_path", "url", "query", "description"} {
		if value := skim.New(input).Find(field).Text(); value != "" {
			return agent.Description{Text: tool + ": " + value}
		}
	}
	return agent.Description{Text: tool}
}
