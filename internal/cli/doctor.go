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
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/store"
	"github.com/flocktop/flocktop/internal/text"
	"github.com/flocktop/flocktop/internal/wire"
)

// doctorReport is what `doctor --json` prints.
type doctorReport struct {
	Schema   int            `json:"schema"`
	Version  string         `json:"version"`
	System   string         `json:"system"`
	Reader   string         `json:"process_reader"`
	OK       bool           `json:"ok"`
	Counts   wire.Counts    `json:"counts"`
	Places   []wire.Place   `json:"places"`
	Problems []wire.Problem `json:"problems"`
	Notes    []wire.Problem `json:"notes"`
	Hosts    []wire.Host    `json:"hosts"`
	Alerts   alertsReport   `json:"alerts"`
}

func doctorCommand(env *Env) *cobra.Command {
	var asJSON, testAlert bool
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Say where flocktop looked, what it could not read, and how it sends alerts",
		Long: `Say where flocktop looked, what it could not read, and how it sends alerts.

A problem makes the board less complete or loses alerts, and makes the exit
code 1. A note is an oddity that flocktop read past.`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			e := env.examine(command.Context(), testAlert)
			b, system := e.board, runtime.GOOS+"/"+runtime.GOARCH
			if asJSON {
				err = wire.Write(env.Stdout, doctorReport{
					Schema: wire.Schema, Version: version(), System: system, Reader: e.reader, OK: len(b.Problems) == 0, Counts: wire.Counts(b.Counts()),
					Places: wire.FromPlaces(b.Places), Problems: wire.FromProblems(b.Problems), Notes: wire.FromProblems(b.Notes),
					Hosts: wire.FromHosts(b.Hosts), Alerts: e.alerts,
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
	command.Flags().BoolVar(&testAlert, "test-alert", false, "send an alert to each channel, even if it is quiet, and say how each fared")
	return command
}

// checks lists what doctor looks at besides the board, in the order that it prints them.
func checks() []func(*examination) {
	return []func(*examination){
		checkReader,
		checkWatching,
		checkConfig,
		checkFolders,
		checkAlerts,
		checkHooks,
		checkHosts,
		checkFleet,
	}
}

// examination is what a check is given, and adds its findings to.
type examination struct {
	setup
	env   *Env
	board *board.Board

	reader    string
	testAlert bool
	alerts    alertsReport
}

// place adds a line to the table.
func (e *examination) place(p board.Place) { e.board.Places = append(e.board.Places, p) }

// problem makes doctor fail, unless err is nil.
func (e *examination) problem(source string, err error) {
	if err != nil {
		e.board.Problems = append(e.board.Problems, e.finding(source, err.Error()))
	}
}

// note tells of an oddity that does not make doctor fail.
func (e *examination) note(source, message string) {
	e.board.Notes = append(e.board.Notes, e.finding(source, message))
}

func (e *examination) finding(source, message string) board.Problem {
	host, _ := e.env.Hostname()
	return board.Problem{Host: host, Source: source, Message: text.Line(message, 2000)}
}

// examine goes on past each failure, so that one run names them all.
func (env *Env) examine(ctx context.Context, testAlert bool) *examination {
	s, configErr := env.setup()
	e := &examination{setup: s, env: env, board: new(board.Board), reader: "native", testAlert: testAlert}
	if s.home == "" {
		e.problem("config", configErr)
		return e
	}
	m, err := env.monitor(s)
	if err == nil {
		defer m.Close()
		var seen *board.Board
		// The stores of an agent that is not running are read only for its ended sessions.
		if seen, err = m.Snapshot(ctx, monitor.Query{Haste: monitor.Hasty, Ended: recently}); err == nil {
			e.board = seen.Live()
		}
	}
	e.problem("processes", err)
	e.problem("config", configErr)
	for _, check := range checks() {
		check(e)
	}
	return e
}

func checkReader(e *examination) {
	if e.env.Readers == nil {
		return
	}
	var fault error
	how := ", read natively"
	if e.reader, fault = e.env.Readers.Reader(); e.reader == "ps" {
		how = ", read through ps and lsof"
		if fault != nil {
			e.note("processes", fmt.Sprintf("the native reader failed its check, so the slower ps and lsof are in use: %v", fault))
		}
		e.problem("processes", proc.CheckFallback())
	}
	if at := slices.IndexFunc(e.board.Places, func(p board.Place) bool { return p.Source == "processes" }); at >= 0 {
		e.board.Places[at].Detail += how
	}
}

func checkWatching(e *examination) { e.problem("watching", files.CanWatch()) }

func checkConfig(e *examination) {
	path := config.Path(e.dirs.Config)
	settings := board.Place{Source: "config", Path: text.Name(path), Detail: "no such file, so the defaults apply"}
	if files.NewTracker().Exists(path) {
		settings.Found, settings.Detail = true, "your settings"
	}
	e.place(settings)
}

func checkFolders(e *examination) {
	for _, kept := range []struct{ source, folder string }{{"cache", e.dirs.Cache}, {"state", e.dirs.State}} {
		place := board.Place{Source: kept.source, Path: text.Name(kept.folder), Found: true, Detail: "writable"}
		if err := store.Writable(kept.folder); err != nil {
			place.Found, place.Detail = false, "not writable"
			e.problem(kept.source, fmt.Errorf("cannot write, which costs speed and history but not the board: %w", err))
		}
		e.place(place)
	}
	if !slices.ContainsFunc(e.board.Problems, func(p board.Problem) bool { return p.Source == "state" }) {
		_, err := store.MarksIn(e.dirs.State).Read()
		e.problem("state", err)
	}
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
			fmt.Fprintf(&out, "  %s: %s\n", b.Origin(problem), problem.Message)
		}
	}
	if len(b.Problems) == 0 {
		out.WriteString("\nNo problems.\n")
	}
	_, err := fmt.Fprint(env.Stdout, env.legible(out.String()))
	return err
}
