package config

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flocktop/flocktop/internal/terminal"
)

// Jump is how a session is brought to the front.
type Jump struct {
	Order   []string `json:"order"   toml:"order"   comment:"what a jump may use; leave one out to turn it off"`
	Command []string `json:"command" toml:"command" comment:"a program of yours and its arguments, tried where order has \"command\"; exit code 0 ends the jump"`
}

func (j *Jump) setDefaults() { j.Order, j.Command = terminal.Ways(), []string{} }

func (j *Jump) check() ([]string, error) {
	for _, way := range j.Order {
		if err := oneOf(way, terminal.Ways()); err != nil {
			return []string{"order"}, err
		}
	}
	switch {
	case len(j.Command) == 0:
		return nil, nil
	case j.Command[0] == "":
		return []string{"command"}, errors.New("the first item must name a program")
	case !slices.Contains(j.Order, terminal.ByCommand):
		return []string{"order"}, fmt.Errorf("it lacks %q, so the command would never run", terminal.ByCommand)
	}
	return nil, nil
}
