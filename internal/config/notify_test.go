package config

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

func TestSecretsAreReadButNeverPrinted(t *testing.T) {
	c, err := load(t, "", "[notify]\nwebhook = ' https://example.com/s3cret '\nntfy_token = 's3cret'\ncommand = ['tell', 's3cret']\n")
	if err != nil || c.Notify.Webhook.Reveal() != "https://example.com/s3cret" {
		t.Fatalf("read %q, %v", c.Notify.Webhook.Reveal(), err)
	}
	asJSON, _ := json.Marshal(c)
	for _, printed := range []string{c.TOML(choices), string(asJSON), fmt.Sprint(c)} {
		if strings.Contains(printed, "s3cret") || strings.Count(printed, hidden) != 4 {
			t.Errorf("printed %s", printed)
		}
	}
}

func TestMistakesInNotify(t *testing.T) {
	for line, says := range map[string]string{
		"slack = 's3cret'":                 "must be a URL",
		"slack = '(hidden)'":               "the real value",
		"ntfy = 'https://s3cret.example/'": "must end with the topic",
		"ntfy_token = 'Bearer s3cret'":     "token alone",
		"command = 'tell s3cret'":          "notify.command",
		"command = ['']":                   "begin with a program",
		"desktop = 'growl'":                "not one of",
		"reminder_seconds = [60, 30]":      "must rise",
		"long_turn_seconds = -1":           "not between",
		"webhook = 3":                      "notify.webhook",
	} {
		if _, err := load(t, "", "[notify]\n"+line); err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: %v", line, err)
		}
	}
}
