package cli

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/config"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/store"
	"github.com/flocktop/flocktop/internal/text"
	"github.com/flocktop/flocktop/internal/wire"
)

// doctorReport is what `doctor --json` prints.
type doctorReport struct {
	Schema   int            `json:"schema"`
	Version  string         `json:"version"`
	System   string         `json:"system"`
	OK       bool           `json:"ok"`
	Counts   wire.Counts    `json:"counts"`
	Places   []wire.Place   `json:"places"`
	Problems []wire.Problem `json:"problems"`
	Notes    []wire.Problem `json:"notes"`
}

func doctorCommand(env *Env) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Say where flocktop looked, and what it could not read",
		Long: `Say where flocktop looked, and what it could not read.

A problem makes the board less complete, and the exit code 1. A note is an
oddity that flocktop read past.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			b, system := env.examine(command.Context()), runtime.GOOS+"/"+runtime.GOARCH
			if asJSON {
				err = wire.Write(env.Stdout, doctorReport{
					Schema: wire.Schema, Version: version(), System: system, OK: len(b.Problems) == 0, Counts: wire.Counts(b.Counts()),
					Places: wire.FromPlaces(b.Places), Problems: wire.FromProblems(b.Problems), Notes: wire.FromProblems(b.Notes),
				}, env.Interactive)
			} else {
				err = env.printExamination(b, system)
			}
			if err == nil && len(b.Problems) > 0 {
				return errReported
			}
			return err
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

// examine goes on past each failure, so that one run names them all.
func (env *Env) examine(ctx context.Context) *board.Board {
	b := new(board.Board)
	host, _ := env.Hostname()
	check := func(source string, err error) {
		if err != nil {
			b.Problems = append(b.Problems, board.Problem{Host: host, Source: source, Message: text.Line(err.Error(), 2000)})
		}
	}
	s, configErr := env.setup()
	if s.home == "" {
		check("config", configErr)
		return b
	}
	m, err := env.monitor(s)
	if err == nil {
		defer m.Close()
		var seen *board.Board
		if seen, err = m.Snapshot(ctx, monitor.Query{Hasty: true}); err == nil {
			b = seen
		}
	}
	check("processes", err)
	check("config", configErr)
	check("watching", files.CanWatch())

	settings := board.Place{Source: "config", Path: text.Name(config.Path(s.dirs.Config)), Detail: "no such file, so the defaults apply"}
	if files.NewTracker().Exists(config.Path(s.dirs.Config)) {
		settings.Found, settings.Detail = true, "settings"
	}
	b.Places = append(b.Places, settings)
	for _, kept := range []struct{ source, folder string }{{"cache", s.dirs.Cache}, {"state", s.dirs.State}} {
		place := board.Place{Source: kept.source, Path: text.Name(kept.folder), Found: true, Detail: "writable"}
		if err := store.Writable(kept.folder); err != nil {
			place.Found, place.Detail = false, "not writable"
			check(kept.source, fmt.Errorf("cannot write, which costs speed and history but not the board: %w", err))
		}
		b.Places = append(b.Places, place)
	}
	if !slices.ContainsFunc(b.Problems, func(p board.Problem) bool { return p.Source == "state" }) {
		_, err = store.MarksIn(s.dirs.State).Read()
		check("state", err)
	}
	return b
}

func (env *Env) printExamination(b *board.Board, system string) error {
	var out strings.Builder
	fmt.Fprintf(&out, "flocktop %s on %s: %s\n\n", version(), system, text.Count(len(b.Sessions), "live session"))
	options := env.display()
	options.Width = 0 // a path that is cut is of no use here
	if err := display.Places(&out, b, options); err != nil {
		return err
	}
	for _, list := range []struct {
		heading  string
		problems []board.Problem
	}{{"Notes", b.Notes}, {"Problems", b.Problems}} {
		if len(list.problems) > 0 {
			fmt.Fprintf(&out, "\n%s\n", list.heading)
		}
		for _, problem := range list.problems {
			fmt.Fprintf(&out, "  %s: %s\n", problem.Source, problem.Message)
		}
	}
	if len(b.Problems) == 0 {
		out.WriteString("\nNo problems.\n")
	}
	_, err := fmt.Fprint(env.Stdout, out.String())
	return err
}
