//go:build linux

package main

import (
	"bytes"
	"fmt"
)

// showLargest holds the opening of a long transcript to little more than the board that finds it.
func (b *bench) showLargest() ([]result, error) {
	id, size := b.load.Largest()
	var shows, lists samples
	for range b.trials {
		list, err := b.checkedList()
		if err != nil {
			return nil, err
		}
		output, show, err := b.runOnce("flocktop", "show", id)
		if err != nil {
			return nil, err
		}
		if !bytes.Contains(output, []byte("Last turns")) {
			return nil, fmt.Errorf("show read no story:\n%s", output)
		}
		shows, lists = append(shows, show), append(lists, list)
	}
	return []result{{
		name:   fmt.Sprintf("`show` of a %d MB session, CPU", size/1e6),
		figure: fmt.Sprintf("%s; list %s", milliseconds(shows.median()), milliseconds(lists.median())),
		value:  shows.against(lists),
		target: target{limit: 1.5, format: "%.2f×"},
	}}, nil
}
