package remote

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// DefaultAttempts waits 31 seconds in all, which outlasts a usual failover.
	DefaultAttempts = 7
	longestPause    = 16 * time.Second
	// outageMemory is how long after its last failure a server still counts as down.
	outageMemory = time.Minute
)

// Unavailable is a failure that a later attempt may not meet.
type Unavailable struct {
	// Server names what is down. Calls that blame the same one share their patience.
	Server string
	Err    error
}

func (u *Unavailable) Error() string { return u.Err.Error() }
func (u *Unavailable) Unwrap() error { return u.Err }

func isUnavailable(err error) bool { return errors.As(err, new(*Unavailable)) }

// Retrier repeats calls that fail with Unavailable.
type Retrier struct {
	Attempts int

	down sync.Map // the time of the last failure of each server that was given up
}

// Do calls try until it works, fails for good, or has used up its attempts. The
// second attempt is immediate, since the usual cause is a stale connection; then
// the pauses double from one second.
func (r *Retrier) Do(ctx context.Context, try func() error) error {
	var pause time.Duration
	for attempt := 1; ; attempt++ {
		err := try()
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		var failure *Unavailable
		if !errors.As(err, &failure) {
			return err
		}
		if attempt >= r.Attempts || attempt > 1 && r.isDown(failure.Server) {
			r.down.Store(failure.Server, time.Now())
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
		pause = min(max(2*pause, time.Second), longestPause)
	}
}

func (r *Retrier) isDown(server string) bool {
	failed, ok := r.down.Load(server)
	return ok && time.Since(failed.(time.Time)) < outageMemory
}
