package usage

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"time"
)

// Price is what a model costs, in US dollars per million tokens, for the requests
// that were made from Since on and whose whole prompt is longer than Above.
type Price struct {
	Model string
	Since time.Time
	Above int64

	Input, Output, CacheRead, CacheWrite, CacheWrite1h float64
}

// overrides are the user's prices. They are under ratesLock.
var overrides []Price

// Override puts prices before those of the table, for the whole process. It
// returns a mark that differs when they do, for whatever keeps costs; "" for none.
func Override(prices []Price) (mark string) {
	prices = slices.Clone(prices)
	slices.SortStableFunc(prices, func(a, b Price) int { return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.Above, b.Above)) })
	ratesLock.Lock()
	defer ratesLock.Unlock()
	if !slices.Equal(prices, overrides) {
		overrides, rates = prices, nil
	}
	if len(prices) == 0 {
		return ""
	}
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(fmt.Append(nil, prices)))
}

func (p *Price) rate() rate {
	perToken := func(dollars float64) int64 { return int64(math.Round(dollars * Picodollars / 1e6)) }
	return rate{
		since: p.Since, above: cmp.Or(p.Above, -1), input: perToken(p.Input), output: perToken(p.Output),
		read: perToken(p.CacheRead), write5m: perToken(p.CacheWrite), write1h: perToken(p.CacheWrite1h),
	}
}

// Tiers returns, in order, every size of prompt above which some price changes.
func Tiers() []int64 {
	var tiers []int64
	for line := range strings.Lines(priceTable) {
		if r, err := parseRate(line); err == nil && r.above > 0 {
			tiers = append(tiers, r.above)
		}
	}
	ratesLock.Lock()
	defer ratesLock.Unlock()
	for _, p := range overrides {
		if p.Above > 0 {
			tiers = append(tiers, p.Above)
		}
	}
	slices.Sort(tiers)
	return slices.Compact(tiers)
}
