//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/bench/screen"
)

// sharedVariable names the folder through which the usual workload's sandbox leaves its costs for the large one's.
const sharedVariable = "FLOCKTOP_BENCH_SHARED"

// scaled are the measures whose cost may grow tenfold on the large workload.
const scaled = "list,cold,oneline,board,idle,usage"

func costsFile() string { return filepath.Join(os.Getenv(sharedVariable), "costs.json") }

func saveCosts(results []result) error {
	costs := map[string]time.Duration{}
	for _, r := range results {
		costs[r.name] = r.cost
	}
	data, err := json.Marshal(costs)
	if err != nil {
		return err
	}
	return os.WriteFile(costsFile(), data, 0o600)
}

// growth takes the scaled measures again, and compares each cost with the usual one.
func (b *bench) growth() (rows []result, err error) {
	var usual map[string]time.Duration
	data, err := os.ReadFile(costsFile())
	if err == nil {
		err = json.Unmarshal(data, &usual)
	}
	if err != nil {
		return nil, fmt.Errorf("the usual costs are not known; leave out -large: %w", err)
	}
	few := *b
	few.trials = min(b.trials, 5) // each takes seconds
	measures, _ := chooseMeasures(scaled)
	for _, m := range measures {
		results, err := m.take(&few)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.name, err)
		}
		for _, r := range results {
			if r.cost > 0 {
				r.value, r.target = ratio(r.cost, usual[r.name]), target{limit: 10, format: "%.1f× the usual"}
			} else {
				r.target.limit = 100 // MB
			}
			r.name = "Large: " + r.name
			rows = append(rows, r)
		}
	}
	return rows, nil
}

// keys moves the selection down and up while agents write.
func (b *bench) keys() (rows []result, err error) {
	if err := b.checkList(); err != nil {
		return nil, err
	}
	board, err := b.startBoard()
	if err != nil {
		return nil, err
	}
	defer board.Kill()
	stopWriting := b.load.StartWriting()
	delays, err := timeKeys(board, 5*b.trials)
	if stopErr := stopWriting(); err != nil || stopErr != nil {
		return nil, errors.Join(err, stopErr)
	}
	return []result{{
		name: "Large: a key, until the screen shows it, at worst", value: ratio(delays.worst(), time.Millisecond),
		figure: fmt.Sprintf("median %s of %d", milliseconds(delays.median()), len(delays)), target: target{limit: 50, format: "%.0f ms"},
	}}, nil
}

func timeKeys(board *screen.Screen, presses int) (delays samples, err error) {
	selected := func(text string) int {
		return slices.IndexFunc(strings.Split(text, "\n"), func(line string) bool { return strings.HasPrefix(line, selectionMark) })
	}
	var first int
	if _, err := board.Await("a selected row", patience, func(text string) bool { first = selected(text); return first >= 0 }); err != nil {
		return nil, err
	}
	for press := range presses {
		time.Sleep(100*time.Millisecond + rand.N(200*time.Millisecond)) // as a quick hand does
		key, want := "j", first+1
		if press%2 == 1 {
			key, want = "k", first
		}
		pressed := time.Now()
		if err := board.Type(key); err != nil {
			return nil, err
		}
		shown, err := board.Await("the selection after "+key, patience, func(text string) bool { return selected(text) == want })
		if err != nil {
			return nil, err
		}
		delays = append(delays, shown.Sub(pressed))
	}
	return delays, nil
}

const selectionMark = "│▌"
