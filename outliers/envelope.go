package outliers

import (
	"cmp"
	"slices"
)

const (
	// recurrences is how many periods must reach a distance before it counts as usual.
	recurrences = 4
	// A bound lies from minMargin to maxMargin times as far out as the usual extremes.
	minMargin, maxMargin = 2, 8
)

// Reach returns how far from a column's centre its values may lie on one side,
// given how far the most extreme value of each earlier period lay. It reorders them.
//
// It starts from a distance that four periods have reached, and adds a margin that
// grows with the length of the tail. Farther periods count only if they lie within
// that margin, so spikes do not hide the next one. Sensitivity divides the margin.
func Reach(distances []float64, sensitivity float64) float64 {
	n := len(distances)
	if n == 0 {
		return 0
	}
	slices.Sort(distances)
	start := max(n-recurrences, (n-1)/2)
	usual := distances[start]
	if usual <= 0 {
		return 0
	}
	margin := float64(maxMargin)
	if typical := distances[(n-1)/2]; typical > 0 {
		margin = min(max(usual/typical*usual/typical, minMargin), maxMargin)
	}
	farthest := usual
	for _, distance := range distances[start:] {
		if distance <= usual*minMargin {
			farthest = distance
		}
	}
	return farthest * (1 + (margin-1)/cmp.Or(sensitivity, 1))
}
