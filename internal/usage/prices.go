package usage

import (
	_ "embed"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
	"time"
)

//go:embed prices.txt
var priceTable string

// rate is one row of the price table. Prices are in picodollars a token, so
// that sums are exact in any order.
type rate struct {
	since                                 time.Time
	above                                 int64
	input, output, read, write5m, write1h int64
	window                                int64
}

var (
	ratesLock sync.Mutex
	rates     map[string][]rate // the models asked for so far, as agents spell them
)

// ratesOf parses only the rows that it needs, as most runs need few or none.
func ratesOf(model string) []rate {
	ratesLock.Lock()
	defer ratesLock.Unlock()
	found, known := rates[model]
	if known {
		return found
	}
	name, mode, fast := strings.Cut(model, ":")
	if name = BaseModel(name); fast {
		name += ":" + mode
	}
	for line := range strings.Lines(priceTable) {
		if strings.HasPrefix(line, name+" ") {
			if r, err := parseRate(line); err == nil { // a test parses every row
				found = append(found, r)
			}
		}
	}
	for i := range overrides {
		if overrides[i].Model == name || overrides[i].Model == model {
			found = append(found, overrides[i].rate())
		}
	}
	if rates == nil {
		rates = map[string][]rate{}
	}
	rates[model] = found
	return found
}

// BaseModel strips what does not change a model's price: "[1m]" and a release
// date. The rest must match exactly, or claude-opus-5-5 would pass for claude-opus-5.
func BaseModel(model string) string {
	model = strings.TrimSuffix(model, "[1m]")
	for _, layout := range [...]string{"-20060102", "-2006-01-02"} {
		if at := len(model) - len(layout); at > 0 {
			if _, err := time.Parse(layout, model[at:]); err == nil {
				return model[:at]
			}
		}
	}
	return model
}

// Window returns the size of a model's context window in its API, or 0 if that is not known.
func Window(model string) int64 {
	if found := ratesOf(model); len(found) > 0 {
		return found[0].window
	}
	return 0
}

func parseRate(line string) (r rate, err error) {
	const columns = 9
	fields := strings.Fields(line)
	if len(fields) != columns {
		return r, fmt.Errorf("%d columns in %q", len(fields), line)
	}
	if fields[1] != "-" {
		r.since, err = time.Parse(time.DateOnly, fields[1])
	}
	number := func(column int, scale float64, absent int64) int64 {
		if fields[column] == "-" {
			return absent
		}
		value, parseErr := strconv.ParseFloat(fields[column], 64)
		if parseErr != nil {
			err = parseErr
		}
		return int64(math.Round(value * scale))
	}
	const perToken = Picodollars / 1e6
	r.above, r.window = number(2, 1, -1), number(8, 1, 0)
	r.input, r.output = number(3, perToken, 0), number(4, perToken, 0)
	r.read, r.write5m = number(5, perToken, r.input), number(6, perToken, r.input)
	r.write1h = number(7, perToken, r.write5m)
	return r, err
}
