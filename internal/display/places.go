package display

import (
	"slices"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

// PlaceList says where sessions were looked for, and what was there.
func PlaceList(places []board.Place, width int) []Line {
	sourceWidth := 0
	for _, place := range places {
		sourceWidth = max(sourceWidth, Width(place.Source))
	}
	var lines []Line
	for _, place := range places {
		lead, role := Text(Faint, "· "), Muted
		if place.Found {
			lead, role = Text(Busy, "✓ "), Plain
		}
		lead = lead.AddFitted(Text(role, place.Source), sourceWidth+2)
		room := narrower(width, lead.Width())
		block := []Line{Text(Place, place.Path).Then("  ", Text(Faint, place.Detail))}
		if room > 0 && block[0].Width() > room {
			block = append(wrapKnown(Place, place.Path, room), wrapKnown(Faint, place.Detail, room)...)
		}
		lines = append(lines, Hang(lead, block)...)
	}
	return lines
}

// Gathered names on one line the agents that have no folder, of which there are many.
func Gathered(places []board.Place) []board.Place {
	missing := board.Place{Source: lang.T("not found")}
	places = slices.DeleteFunc(slices.Clone(places), func(place board.Place) bool {
		alone := !slices.ContainsFunc(places, func(other board.Place) bool { return other.Source == place.Source && other != place })
		if alone = alone && place.Detail == board.NoSuchFolder; alone {
			missing.Detail = listed(missing.Detail, place.Source)
		}
		return alone
	})
	if missing.Detail == "" {
		return places
	}
	return append(places, missing)
}
