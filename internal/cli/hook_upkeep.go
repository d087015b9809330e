package cli

import (
	"fmt"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/hook"
	"github.com/flocktop/flocktop/internal/hook/settings"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/store"
	"github.com/flocktop/flocktop/internal/text"
)

// checkHooks reports on the installed hooks, and on the calls that failed, since a hook itself may never complain.
func checkHooks(e *examination) {
	const source = "hooks"
	for _, target := range e.env.hookTargets(e.setup, nil) {
		place := board.Place{Source: source, Path: text.Name(target.Path), Detail: "cannot be read"}
		report, err := target.Status()
		if err != nil {
			e.note(source, fmt.Sprintf("%s: %v", target.Path, err))
		} else {
			place.Found, place.Detail = report.Standing != settings.Absent, string(report.Standing)
		}
		switch report.Standing {
		case settings.Absent:
			place.Detail = "none installed, and the board needs none"
		case settings.Stale:
			e.problem(source, fmt.Errorf("%s: %s", target.Path, standingInWords(report)))
		case settings.Partial:
			e.note(source, target.Path+": "+standingInWords(report))
		}
		for _, advice := range report.Advice {
			e.note(source, target.Path+": "+advice)
		}
		if report.StatusLine {
			place.Detail += ", with the status line"
		}
		e.place(place)
		if plugin := target.Plugin(); plugin != nil {
			checkPlugin(e, plugin, place.Found)
		}
	}

	folder := hook.FolderIn(e.dirs.State)
	if last := folder.LastRefusal(); last.Count > 0 && e.env.Now().Sub(last.At) < 7*24*time.Hour {
		e.note(source, fmt.Sprintf("%s came to nothing; the last was from %s at %s: %s",
			text.Count(last.Count, "call"), last.Provider, last.At.In(e.env.Now().Location()).Format(time.DateTime), last.Why))
	}
	if switchedOn(e.env.Getenv(hookLogVariable), e.config.Hooks.LogPayloads) {
		e.note(source, fmt.Sprintf("every payload, prompts included, is logged to %s", folder.Payloads()))
	}
}

func checkPlugin(e *examination, plugin *settings.Plugin, hooked bool) {
	const source = "plugin"
	report, err := plugin.Status()
	switch {
	case err != nil:
		e.note(source, err.Error())
		return
	case report.Standing == settings.Absent && !hooked:
		return
	case report.Standing == settings.Stale:
		e.problem(source, fmt.Errorf("%s: %s", plugin.Path, standingInWords(report)))
	case report.Standing == settings.Partial:
		e.note(source, plugin.Path+": "+standingInWords(report))
	}
	e.place(board.Place{Source: source, Path: text.Name(plugin.Path), Found: report.Standing != settings.Absent, Detail: string(report.Standing)})
}

func hookGarbage(s sweep) ([]store.Garbage, error) {
	system, err := s.system()
	if err != nil {
		return nil, err
	}
	return hook.FolderIn(s.dirs.State).Garbage(proc.NewTable(system, nil), s.now, s.before)
}
