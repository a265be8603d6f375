// Package outliers is pure statistics: the gap rule, which finds the stray values
// of one period, and baselines, which say what a period should look like given
// those before it.
//
// It does no I/O and keeps no state, so everything is safe to use concurrently.
package outliers

// MinValues is the fewest finite values to which the gap rule applies.
const MinValues = 30

// Gap applies the gap rule to one side of a column's median.
//
// With s = p90 − p10, a value at distance d from the median is in ring k ≥ 0 when
// s·2^k ≤ d < s·2^(k+1); closer values are the core, which counts as occupied.
// Given the occupied rings in ascending order, Gap returns the position of the
// first that follows two or more empty rings. It and those after it hold the
// outliers. If there is none, the result is len(occupied).
func Gap(occupied []int) int {
	previous := -1 // the core
	for i, ring := range occupied {
		if ring-previous > 2 {
			return i
		}
		previous = ring
	}
	return len(occupied)
}
