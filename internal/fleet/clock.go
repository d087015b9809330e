package fleet

import "time"

const (
	// slack is a difference that is not corrected. A session's times must not move with each message's time in transit.
	slack = 2 * time.Second
	// setAfter is how long a host must seem further behind before that is its clock, and not a slow link.
	setAfter = time.Minute
)

// clock estimates how far a host's clock is ahead of ours. Time in transit makes it seem less, never more.
type clock struct {
	ahead       time.Duration
	known       bool
	behindSince time.Time
}

// read takes the time at which the host sent a message, and returns the estimate.
func (c *clock) read(sent, now time.Time) time.Duration {
	if sent.IsZero() {
		return c.ahead
	}
	seems := sent.Sub(now)
	if c.known && seems < c.ahead-slack {
		if c.behindSince.IsZero() {
			c.behindSince = now
		}
		if now.Sub(c.behindSince) < setAfter {
			return c.ahead
		}
	}
	c.known, c.behindSince = true, time.Time{}
	switch {
	case (seems - c.ahead).Abs() <= slack:
	case seems.Abs() <= slack:
		c.ahead = 0
	default:
		c.ahead = seems.Round(time.Second)
	}
	return c.ahead
}
