package config

import (
	"fmt"
	"time"
)

// Deadline is when a sweep must have stopped: after a time (45m), at a time of day (06:30),
// or at a moment in RFC 3339. The zero Deadline is never.
type Deadline struct{ text string }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Deadline) UnmarshalText(text []byte) error {
	d.text = string(text)
	if _, ok := d.Left(time.Now()); !ok && d.text != "" {
		return fmt.Errorf("%q is not a deadline; write a length of time such as 45m, a time of day such as 06:30, or 2024-01-31T06:30:00Z", text)
	}
	return nil
}

// Left returns the time from now to the deadline, if there is one. A time of day is
// the next one in now's zone, unless it has only just passed.
func (d Deadline) Left(now time.Time) (left time.Duration, ok bool) {
	if left, err := time.ParseDuration(d.text); err == nil {
		return left, left > 0
	}
	if moment, err := time.Parse(time.RFC3339, d.text); err == nil {
		return moment.Sub(now), true
	}
	clock, err := time.Parse("15:04", d.text)
	for day := now.Day() - 1; err == nil; day++ {
		if left := time.Date(now.Year(), now.Month(), day, clock.Hour(), clock.Minute(), 0, 0, now.Location()).Sub(now); left > -lateStart {
			return left, true
		}
	}
	return 0, false
}

// lateStart is how long after a time of day a sweep still counts as having missed it.
const lateStart = 2 * time.Hour
