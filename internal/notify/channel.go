package notify

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/flocktop/flocktop/internal/config"
)

// sendPatience bounds one attempt on one channel.
const sendPatience = 10 * time.Second

// route is one way to reach the user. Making one costs nothing, and touches nothing.
type route interface {
	// probe says how it would reach the user, without sending.
	probe(ctx context.Context) (how string, err error)
	// send shows an alert, in place of the one that gave the receipt, if any.
	send(ctx context.Context, a Alert, receipt string) (newReceipt string, err error)
}

// withdrawer is a route that can take back what it gave a receipt for.
type withdrawer interface {
	withdraw(ctx context.Context, receipt string) error
}

// Channel is a route that the settings ask for.
type Channel struct {
	Name string
	route
	reminds  bool
	optional bool          // nobody asked for it by name, so it is no failure if it is absent
	gap      time.Duration // the least time between two sends that the service allows
}

// absentError means that this machine has no such route.
type absentError string

func (e absentError) Error() string { return string(e) }

// excuses reports whether an error is only the absence of something optional.
func (c *Channel) excuses(err error) bool {
	_, absent := errors.AsType[absentError](err)
	return absent && c.optional
}

// passingError is a failure that is worth another try, though not before the service allows.
type passingError struct {
	error
	after time.Duration
}

// Surroundings are what the channels need of this process.
type Surroundings struct {
	// Page is the address of the web board, or empty.
	Page   string
	Getenv func(string) string
	// Terminal is the one that this process draws on, or nil. It must be the very
	// file that the board is written to, as that keeps two writes from mixing.
	Terminal io.Writer
	// Jump is called when an alert is clicked. It may be nil.
	Jump func(Subject) error
}

// Channels returns the channels that the settings turn on. Each is one file and one line here.
func Channels(settings config.Notify, around Surroundings) []*Channel {
	var channels []*Channel
	add := func(on bool, c Channel) {
		if on {
			c.reminds = c.reminds || settings.RemindEverywhere
			channels = append(channels, &c)
		}
	}
	desk := &desktop{choice: settings.Desktop, getenv: around.Getenv, bus: bus{getenv: around.Getenv, jump: around.Jump}}
	term := &terminal{choice: settings.Terminal, own: around.Terminal, getenv: around.Getenv, desktopInView: desk.inView}
	add(settings.Desktop != config.Off, Channel{Name: "desktop", route: desk, reminds: true, optional: settings.Desktop == config.Auto})
	add(settings.Terminal != config.Off, Channel{Name: "terminal", route: term, reminds: true, optional: true})
	add(settings.Sound, Channel{Name: "sound", route: sound{settings.SoundFile}, reminds: true})
	add(settings.Ntfy.Reveal() != "", Channel{Name: "ntfy", route: ntfy{settings.Ntfy, settings.NtfyToken, around.Page}})
	add(settings.Webhook.Reveal() != "", Channel{Name: "webhook", route: webhook{settings.Webhook}})
	add(settings.Slack.Reveal() != "", Channel{Name: "slack", route: slack{settings.Slack}, gap: slackGap})
	add(settings.Discord.Reveal() != "", Channel{Name: "discord", route: discord{settings.Discord}, gap: discordGap})
	add(len(settings.Command) > 0, Channel{Name: "command", route: command{settings.Command}})
	return channels
}

// deliver makes one attempt.
func (c *Channel) deliver(ctx context.Context, a Alert, receipt string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, sendPatience)
	defer cancel()
	if a.Kind != Withdrawn {
		return c.send(ctx, a, receipt)
	}
	if w, ok := c.route.(withdrawer); ok && receipt != "" {
		return "", w.withdraw(ctx, receipt)
	}
	return "", nil
}

func (c *Channel) close() {
	if closer, ok := c.route.(io.Closer); ok {
		_ = closer.Close() // all that was sent has been answered
	}
}
