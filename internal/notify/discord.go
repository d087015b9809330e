package notify

import (
	"context"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/config"
	"github.com/flocktop/flocktop/internal/text"
)

const (
	// discordGap keeps within five requests in two seconds. Beyond that its 429 says how long to wait.
	discordGap = 500 * time.Millisecond
	// discordBody leaves room, in its 2,000 characters, for the title and for every character to be escaped.
	discordBody = 850

	suppressEmbeds = 1 << 2
)

type discord struct{ address config.Secret }

type discordMessage struct {
	Content  string `json:"content"`
	Flags    int    `json:"flags"`
	Mentions struct {
		Parse []string `json:"parse"` // empty, so that nobody is pinged
	} `json:"allowed_mentions"`
}

func (discord) probe(context.Context) (string, error) { return "HTTP", nil }

func (d discord) send(ctx context.Context, a Alert, _ string) (string, error) {
	content := "**" + escapeMarkdown(a.Title) + "**\n" + escapeMarkdown(text.Cut(a.Body, discordBody))
	return "", post(ctx, d.address.Reveal(), "", discordMessage{Content: content, Flags: suppressEmbeds})
}

func escapeMarkdown(s string) string {
	var out strings.Builder
	for _, r := range s {
		if strings.ContainsRune("\\*_~`|<>[]#-@:", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
