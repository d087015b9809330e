package config

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
)

// Notify is how the user is told of a wait.
type Notify struct {
	Desktop   string `json:"desktop"    toml:"desktop"    comment:"auto, off, dbus, terminal-notifier, osascript, toast"`
	Terminal  string `json:"terminal"   toml:"terminal"   comment:"auto, off, bell, osc9, osc777, osc99"`
	Sound     bool   `json:"sound"      toml:"sound"      comment:"true plays a sound"`
	SoundFile string `json:"sound_file" toml:"sound_file" comment:"the full path of that sound; empty for the system's"`

	Ntfy      Secret   `json:"ntfy"       toml:"ntfy"       comment:"the URL of a topic"`
	NtfyToken Secret   `json:"ntfy_token" toml:"ntfy_token" comment:"for a protected topic"`
	Webhook   Secret   `json:"webhook"    toml:"webhook"    comment:"a URL that gets each alert as JSON"`
	Slack     Secret   `json:"slack"      toml:"slack"      comment:"the URL of an incoming webhook"`
	Discord   Secret   `json:"discord"    toml:"discord"    comment:"the URL of a webhook"`
	Command   []Secret `json:"command"    toml:"command"    comment:"a program, with its arguments, that gets each alert as JSON on stdin"`

	ReminderSeconds  []int `json:"reminder_seconds"  toml:"reminder_seconds"  comment:"how long after an alert to repeat it; [] for never"`
	RemindEverywhere bool  `json:"remind_everywhere" toml:"remind_everywhere" comment:"true sends reminders beyond the desktop, the terminal and the sound"`
	LongTurnSeconds  int   `json:"long_turn_seconds" toml:"long_turn_seconds" comment:"announce the end of a turn that took this long; 0 for never"`
	QuestionsWait    bool  `json:"questions_wait"    toml:"questions_wait"    comment:"true makes a turn that ends with a question a wait"`
	Leftovers        bool  `json:"leftovers"         toml:"leftovers"         comment:"false announces no process that a dead session left running"`

	Health       []board.Ailment `json:"health"        toml:"health"        comment:"which signs of trouble to announce: silent, failures, context"`
	LimitPercent int             `json:"limit_percent" toml:"limit_percent" comment:"announce that this much of a plan's window is used; 0 for never"`
}

// The values that every route shares.
const (
	Auto = "auto"
	Off  = "off"
)

// maxSeconds is a week, and far from what would overflow a time.Duration.
const maxSeconds = 7 * 24 * 3600

func (n *Notify) setDefaults() {
	*n = Notify{Desktop: Auto, Terminal: Auto, Command: []Secret{}, ReminderSeconds: []int{30, 120, 300}, LongTurnSeconds: 120, Leftovers: true}
	n.Health = []board.Ailment{}
}

func (n *Notify) check() ([]string, error) {
	for _, c := range []struct {
		key string
		err error
	}{
		{"desktop", oneOf(n.Desktop, []string{Auto, Off, "dbus", "terminal-notifier", "osascript", "toast"})},
		{"terminal", oneOf(n.Terminal, []string{Auto, Off, "bell", "osc9", "osc777", "osc99"})},
		{"sound_file", checkSoundFile(n.SoundFile)},
		{"ntfy", n.Ntfy.check(checkTopic)},
		{"ntfy_token", n.NtfyToken.check(checkToken)},
		{"webhook", n.Webhook.check(checkURL)},
		{"slack", n.Slack.check(checkURL)},
		{"discord", n.Discord.check(checkURL)},
		{"command", checkAlertCommand(n.Command)},
		{"reminder_seconds", checkReminders(n.ReminderSeconds)},
		{"long_turn_seconds", checkSeconds(n.LongTurnSeconds, 0)},
		{"health", checkAilments(n.Health)},
		{"limit_percent", checkPercent(n.LimitPercent)},
	} {
		if c.err != nil {
			return []string{c.key}, c.err
		}
	}
	return nil, nil
}

func checkURL(address string) error {
	if u, err := url.Parse(address); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return errors.New("must be a URL that begins with https:// or http://")
	}
	return nil
}

func checkTopic(address string) error {
	if u, err := url.Parse(address); err == nil && strings.Trim(u.Path, "/") == "" {
		return errors.New("must end with the topic, as in https://ntfy.sh/my-topic")
	}
	return checkURL(address)
}

func checkToken(token string) error {
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("must be the token alone, with no spaces")
	}
	return nil
}

func checkAlertCommand(words []Secret) error {
	if len(words) == 0 {
		return nil
	}
	if words[0].value == "" {
		return errors.New("must begin with a program")
	}
	return words[0].check(func(string) error { return nil })
}

func checkSoundFile(path string) error {
	if path != "" && !filepath.IsAbs(path) {
		return fmt.Errorf("%q must be a full path", path)
	}
	return nil
}

func checkReminders(seconds []int) error {
	for i, s := range seconds {
		if err := checkSeconds(s, 1); err != nil {
			return err
		}
		if i > 0 && s <= seconds[i-1] {
			return errors.New("must rise, as each counts from the first alert")
		}
	}
	return nil
}

func checkAilments(ailments []board.Ailment) error {
	var known []string
	for _, ailment := range board.Ailments() {
		known = append(known, string(ailment))
	}
	for _, ailment := range ailments {
		if err := oneOf(string(ailment), known); err != nil {
			return err
		}
	}
	return nil
}

func checkPercent(percent int) error {
	if percent < 0 || percent > 100 {
		return fmt.Errorf("%d is not between 0 and 100", percent)
	}
	return nil
}

func checkSeconds(seconds, least int) error {
	if seconds < least || seconds > maxSeconds {
		return fmt.Errorf("%d is not between %d and %d", seconds, least, maxSeconds)
	}
	return nil
}
