package config

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/flocktop/flocktop/internal/usage"
)

// Price is the user's price for a model, in US dollars per million tokens.
type Price struct {
	Model string          `json:"model" toml:"model"`
	Since *toml.LocalDate `json:"since" toml:"since,omitempty"`
	Above int64           `json:"above" toml:"above,omitempty"`

	Input        *float64 `json:"input" toml:"input"`
	Output       *float64 `json:"output" toml:"output"`
	CacheRead    *float64 `json:"cache_read" toml:"cache_read,omitempty"`
	CacheWrite   *float64 `json:"cache_write" toml:"cache_write,omitempty"`
	CacheWrite1h *float64 `json:"cache_write_1h" toml:"cache_write_1h,omitempty"`
}

// dearest is far above any real price, and keeps sums from overflowing.
const dearest = 10_000

func (p *Price) check() error {
	switch {
	case strings.TrimSpace(p.Model) == "":
		return errors.New("needs a model")
	case p.Input == nil || p.Output == nil:
		return errors.New("needs both input and output")
	case p.Above < 0:
		return errors.New("has a negative above")
	}
	for _, dollars := range []*float64{p.Input, p.Output, p.CacheRead, p.CacheWrite, p.CacheWrite1h} {
		if dollars != nil && !(*dollars >= 0 && *dollars <= dearest) {
			return fmt.Errorf("has %v, but a price is from 0 to %d dollars per million tokens", *dollars, dearest)
		}
	}
	return nil
}

func (c *Config) checkPrices() error {
	for i := range c.Prices {
		if err := c.Prices[i].check(); err != nil {
			return fmt.Errorf("entry %d (%q) %w", i+1, c.Prices[i].Model, err)
		}
	}
	return nil
}

// Overrides returns the user's prices. A cache price that is left out follows the input price.
func (c *Config) Overrides() []usage.Price {
	or := func(dollars *float64, fallback float64) float64 {
		if dollars == nil {
			return fallback
		}
		return *dollars
	}
	var prices []usage.Price
	for _, p := range c.Prices {
		price := usage.Price{Model: strings.TrimSpace(p.Model), Above: p.Above, Input: *p.Input, Output: *p.Output}
		price.CacheRead, price.CacheWrite = or(p.CacheRead, price.Input), or(p.CacheWrite, price.Input)
		price.CacheWrite1h = or(p.CacheWrite1h, price.CacheWrite)
		if p.Since != nil {
			price.Since = p.Since.AsTime(time.UTC)
		}
		prices = append(prices, price)
	}
	return prices
}

const priceExample = `# [[prices]]
# model = "my-model"
# input = 3
# output = 15
# cache_read = 0.3
`

func (c *Config) pricesTOML() string {
	const heading = "\n# US dollars per million tokens. Also: cache_write, cache_write_1h, since (a UTC date), above (a size of prompt)\n"
	if len(c.Prices) == 0 {
		return heading + priceExample
	}
	table, _ := toml.Marshal(map[string][]Price{"prices": c.Prices}) // plain values, which a test prints
	return heading + string(table)
}
