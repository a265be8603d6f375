package report

import (
	"math"
	"slices"

	"dqsweep/catalog"
	"dqsweep/results"
)

// Figures are a chart's numbers in few digits: each is (Base + step) × 10^Power, and a nil step is a gap.
// They are right to a hundredth of their usual spread or better, and whole numbers are exact.
type Figures struct {
	Power int        `json:"power"`
	Base  float64    `json:"base"`
	Steps []*float64 `json:"steps"`
}

// figuresOf puts one figure of each point in its place. It returns nil if there is none.
func figuresOf(points []results.Point, places map[catalog.Period]int, figure func(results.Point) *float64) *Figures {
	steps := make([]*float64, len(places))
	var sorted []float64
	for _, point := range points {
		place, shown := places[point.Period]
		if value := figure(point); shown && value != nil && !math.IsInf(*value, 0) {
			steps[place], sorted = new(*value), append(sorted, *value)
		}
	}
	if len(sorted) == 0 {
		return nil
	}
	slices.Sort(sorted)
	f := &Figures{Power: powerFor(sorted), Steps: steps}
	unit := math.Pow10(f.Power)
	f.Base = math.Round(sorted[len(sorted)/2] / unit)
	for _, step := range steps {
		if step != nil {
			*step = math.Round(*step/unit) - f.Base
		}
	}
	return f
}

func powerFor(sorted []float64) int {
	first, last, tenth := sorted[0], sorted[len(sorted)-1], len(sorted)/10
	size := max(math.Abs(first), math.Abs(last))
	if size < 1e15 && !slices.ContainsFunc(sorted, func(value float64) bool { return value != math.Trunc(value) }) {
		return 0
	}
	// One wild point must not flatten the rest.
	spread := sorted[len(sorted)-1-tenth] - sorted[tenth]
	if spread == 0 {
		spread = min(last-first, math.Abs(sorted[tenth])/1000)
	}
	if spread == 0 {
		spread = size / 1000
	}
	// The bounds keep every step finite.
	return int(math.Floor(math.Log10(max(min(spread, size)/100, size/1e300, 1e-300))))
}
