package notify

import (
	"context"
	"errors"
	"net/url"
	"path"
	"strings"

	"github.com/flocktop/flocktop/internal/config"
)

type ntfy struct {
	topic, token config.Secret
	page         string
}

type ntfyMessage struct {
	Topic    string   `json:"topic"`
	Title    string   `json:"title"`
	Message  string   `json:"message"`
	Priority int      `json:"priority"`
	Tags     []string `json:"tags"`
	Click    string   `json:"click,omitempty"`
}

func (n ntfy) probe(context.Context) (string, error) {
	if n.token.Reveal() != "" {
		return "HTTP, with a token", nil
	}
	return "HTTP", nil
}

// send posts JSON, as a header could not hold every title. That goes to the
// server's root, which behind a proxy is all of the path but the topic.
func (n ntfy) send(ctx context.Context, a Alert, _ string) (string, error) {
	root, err := url.Parse(n.topic.Reveal())
	if err != nil {
		return "", errors.New("the URL is not valid")
	}
	message := ntfyMessage{Title: a.Title, Message: a.Body, Priority: 4, Tags: []string{"red_circle"}, Click: n.link(a)}
	root.Path, message.Topic = path.Split(strings.TrimRight(root.Path, "/"))
	switch a.Kind {
	case Finished, Leftover, Test:
		message.Priority, message.Tags = 3, []string{"white_check_mark"}
	case Unwell, NearLimit:
		message.Priority, message.Tags = 3, []string{"warning"}
	}
	return "", post(ctx, root.String(), n.token.Reveal(), message)
}

// link is where a tap leads: to the session, or to the inbox if the alert is about several or none that lives.
func (n ntfy) link(a Alert) string {
	switch {
	case n.page == "":
		return ""
	case len(a.Subjects) != 1 || a.Kind == Leftover:
		return n.page + "/"
	}
	return n.page + "/#/session/" + strings.ReplaceAll(url.QueryEscape(a.Subjects[0].ID), "+", "%20")
}
