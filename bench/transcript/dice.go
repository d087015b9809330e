package transcript

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"
)

// Dice invents ids, sizes and words from a seed.
type Dice struct{ *rand.Rand }

// NewDice returns dice that always roll the same for one seed.
func NewDice(seed uint64) *Dice {
	return &Dice{rand.New(rand.NewPCG(seed, seed))}
}

// Split returns independent dice, so that one session's length does not change the next session.
func (d *Dice) Split() *Dice { return NewDice(d.Uint64()) }

// Pick returns one of the choices.
func (d *Dice) Pick(choices ...string) string { return choices[d.IntN(len(choices))] }

// Between returns a duration of at least low and under high.
func (d *Dice) Between(low, high time.Duration) time.Duration {
	return low + time.Duration(d.Int64N(int64(high-low)))
}

// LogNormal returns a number whose median is 1 and whose logarithm has the given deviation.
func (d *Dice) LogNormal(spread float64) float64 { return math.Exp(d.NormFloat64() * spread) }

// Task returns something that a user might ask for.
func (d *Dice) Task() string {
	return d.Pick("Speed up", "Repair", "Simplify", "Explain", "Cover", "Split up") + " " +
		d.Pick("the invoice totals", "session expiry", "the image upload", "通知の設定", "the nightly import", "pagination")
}

// Command returns something that an agent might run.
func (d *Dice) Command() string {
	return d.Pick("cargo check", "pytest -q tests", "git status --short", `grep -rn "deprecated" lib`, "pnpm build")
}

// outputSize is the size of a tool's output: mostly about a kilobyte, and now and then a whole log.
func (d *Dice) outputSize() int {
	if d.IntN(500) == 0 {
		return 100_000 + d.IntN(900_000)
	}
	return int(900 * d.LogNormal(1.3))
}

func (d *Dice) hex(digits int) string {
	id := make([]byte, digits)
	for i := range id {
		id[i] = "0123456789abcdef"[d.Uint32()%16]
	}
	return string(id)
}

func (d *Dice) uuid() string {
	h := d.hex(30)
	return h[:8] + "-" + h[8:12] + "-4" + h[12:15] + "-9" + h[15:18] + "-" + h[18:]
}

// uuidAt returns a version 7 UUID, which begins with its time.
func (d *Dice) uuidAt(at time.Time) string {
	ms := fmt.Sprintf("%012x", at.UnixMilli())
	return ms[:8] + "-" + ms[8:] + "-7" + d.uuid()[15:]
}
