package outliers

import (
	"cmp"
	"math"
	"slices"
)

const (
	// recurrences is how many periods must reach a distance before it counts as usual.
	recurrences = 4
	// A bound lies from minMargin to maxMargin times as far out as the usual extremes.
	minMargin, maxMargin = 2, 8
)

// Reach returns how far from a column's centre its values may lie on one side, given
// how far the most extreme value of each earlier period lay, or NaN if it had none.
//
// It starts from a distance that four periods have reached, and adds a margin that
// grows with the length of the tail. Periods more than twice as far do not count, so
// a spike does not hide the next one, unless it comes on this day of every month.
// Sensitivity divides the margin; its default is 1.
func (t *Timeline) Reach(distances []float64, sensitivity float64) float64 {
	known, twins := make([]float64, 0, Memory), []float64(nil)
	for i, distance := range distances {
		if math.IsNaN(distance) {
			continue
		}
		if known = append(known, min(distance, huge)); t.twins[i] {
			twins = append(twins, distance)
		}
	}
	if len(known) == 0 {
		return 0
	}
	slices.Sort(known)
	half := (len(known) - 1) / 2
	typical, usual := known[half], known[max(len(known)-recurrences, half)]
	margin := float64(maxMargin)
	if typical > 0 {
		margin = min(max(usual/typical*usual/typical, minMargin), maxMargin)
	}
	farthest := 0.0
	for _, distance := range known[half:] {
		if distance <= usual*minMargin {
			farthest = max(farthest, distance)
		}
	}
	if len(twins) > 1 || len(twins) == 1 && t.peaks {
		farthest = max(farthest, slices.Min(twins[max(0, len(twins)-2):]))
	}
	if farthest >= huge {
		return math.Inf(1)
	}
	return farthest * (1 + (margin-1)/cmp.Or(sensitivity, 1))
}
