package notify

import (
	"context"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/config"
)

const slackGap = time.Second

type slack struct{ address config.Secret }

// slackMessage has markup off, and link previews too: Slack would fetch any URL in an agent's command.
type slackMessage struct {
	Text        string `json:"text"`
	Markup      bool   `json:"mrkdwn"`
	UnfurlLinks bool   `json:"unfurl_links"`
	UnfurlMedia bool   `json:"unfurl_media"`
}

func (slack) probe(context.Context) (string, error) { return "HTTP", nil }

func (s slack) send(ctx context.Context, a Alert, _ string) (string, error) {
	return "", post(ctx, s.address.Reveal(), "", slackMessage{Text: escapeAngles(a.Title + "\n" + a.Body)})
}

// escapeAngles keeps text from being read as a tag, or as a mention such as <!channel>.
func escapeAngles(s string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(s)
}
