package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/notify"
	"github.com/flocktop/flocktop/internal/wire"
)

func alertCommands(env *Env) []*cobra.Command {
	return []*cobra.Command{watchCommand(env), quietCommand(env)}
}

// sender returns what turns this process's boards into alerts.
func (env *Env) sender(s setup, command string, standIn bool) *notify.Sender {
	local := env.control(s)
	local.OwnTerminal = false // a click has no terminal to attach in
	return notify.New(notify.Options{
		StateDir: s.dirs.State, Settings: s.config.Notify, Page: s.config.Web.URL, Getenv: env.Getenv, Terminal: env.ownTerminal(), Now: env.Now,
		Command: command, StandIn: standIn, Watched: local.Watched,
		Jump: func(ctx context.Context, session board.Session) error {
			arrival, err := env.controlOf(&session, local).Jump(ctx, session)
			if arrival.Attach != nil {
				return errors.New("no terminal shows this session")
			}
			return err
		},
	})
}

func (env *Env) ownTerminal() io.Writer {
	if env.Interactive {
		return env.Stdout
	}
	return nil
}

// quietReport is what `quiet --json` prints.
type quietReport struct {
	Schema int `json:"schema"`
	quietJSON
}

type quietJSON struct {
	Quiet bool       `json:"quiet"`
	Until *time.Time `json:"until"`
}

func quietAsJSON(q notify.Quiet) quietJSON { return quietJSON{q.On, knownTime(q.Until)} }

func knownTime(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return new(t.UTC().Truncate(time.Second))
}

func quietCommand(env *Env) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "quiet [DURATION|on|off]",
		Short: "Hold alerts for a while, then sum up what still waits",
		Example: `  flocktop quiet 45m
  flocktop quiet on     # until: flocktop quiet off
  flocktop quiet        # is it quiet?`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: []string{"on", "off", "15m", "1h"},
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := env.setup()
			if s.home == "" { // a mistake in the settings must not keep the user from silencing it
				return err
			}
			if len(args) == 1 {
				wish, err := parseQuiet(args[0], env.Now())
				if err != nil {
					return err
				}
				if err := notify.SetQuiet(s.dirs.State, wish); err != nil {
					return err
				}
			}
			quiet, err := notify.QuietAt(s.dirs.State, env.Now())
			if err != nil {
				return err
			}
			if !quiet.On && !notify.Running(s.dirs.State) {
				env.remark(nobodySends)
			}
			if asJSON {
				return wire.Write(env.Stdout, quietReport{wire.Schema, quietAsJSON(quiet)}, env.Interactive)
			}
			_, err = fmt.Fprintf(env.Stdout, "Alerts are %s.\n", describeQuiet(quiet, env.Now()))
			return err
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

const nobodySends = "no board or `flocktop watch` is running to send alerts"

func parseQuiet(word string, now time.Time) (notify.Quiet, error) {
	if word = strings.ToLower(word); word == "on" || word == "off" {
		return notify.Quiet{On: word == "on"}, nil
	}
	length, err := time.ParseDuration(word)
	if err != nil || length <= 0 {
		return notify.Quiet{}, usagef("%q is not on, off, or a length of time such as 45m or 1h30m", word)
	}
	return notify.Quiet{On: true, Until: now.Add(length).UTC()}, nil
}

func describeQuiet(q notify.Quiet, now time.Time) string {
	switch {
	case !q.On:
		return "on"
	case q.Until.IsZero():
		return "held until `flocktop quiet off`"
	}
	return fmt.Sprintf("held for %s, until %s", notify.Span(q.Until.Sub(now)), q.Until.In(now.Location()).Format("15:04"))
}
