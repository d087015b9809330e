package control

import (
	"os"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// ZoneOf describes a time's zone for another machine.
func ZoneOf(now time.Time) board.Zone {
	name := now.Location().String()
	if name == "Local" { // Go does not tell which that is
		link, _ := os.Readlink("/etc/localtime")
		_, name, _ = strings.Cut(link, "zoneinfo/")
	}
	_, offset := now.Zone()
	return board.Zone{Known: true, Name: name, Offset: offset}
}

// inZone returns now in a zone: by its rules if this machine has them, and else by its present offset.
func inZone(now time.Time, zone board.Zone) time.Time {
	if !zone.Known {
		return now
	}
	if location, err := time.LoadLocation(zone.Name); err == nil {
		if _, offset := now.In(location).Zone(); offset == zone.Offset {
			return now.In(location)
		}
	}
	return now.In(time.FixedZone("", zone.Offset))
}
