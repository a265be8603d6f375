// Package clock is the time as incidents and alerts see it, so that a test can
// replay a month of nights in a moment.
package clock

import (
	"context"
	"time"
)

// Clock tells the time and waits. It is safe for concurrent use.
type Clock interface {
	Now() time.Time
	// Sleep returns early, with an error, only if ctx ends.
	Sleep(ctx context.Context, d time.Duration) error
}

// System is the real time.
type System struct{}

// Now implements Clock.
func (System) Now() time.Time { return time.Now() }

// Sleep implements Clock.
func (System) Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
