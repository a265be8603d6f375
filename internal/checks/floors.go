package checks

import (
	"math"

	"dqsweep/catalog"
	"dqsweep/measure"
	"dqsweep/outliers"
)

// This file says how each metric varies, and how small a change is not worth a warning.

// relativeFloor is the least change of an amount that can be an anomaly.
const relativeFloor = 0.2

var (
	tableRowOptions   = outliers.Options{Scale: outliers.Count, Relative: relativeFloor, Absolute: 3}
	segmentRowOptions = outliers.Options{Scale: outliers.Count, Relative: 2 * relativeFloor, Absolute: 10}
)

// The least change of a mean that can be an anomaly, as a part of the column's spread.
const (
	tableMeanFloor   = 0.25
	segmentMeanFloor = 0.5
)

// shareOptions overlook a few points, a few rows, and what chance does to so many rows.
func shareOptions(history []float64, rows int64) outliers.Options {
	const points, fewRows = 0.03, 4
	n, share := float64(rows), usual(history)
	chance := 5 * math.Sqrt(share*(1-share)/n)
	return outliers.Options{Scale: outliers.Share, Absolute: max(points, min(fewRows/n, 0.5), chance)}
}

// shape is what a numeric column usually looks like within a period.
type shape struct {
	// spread is p90 − p10, and size the magnitude of the mean.
	spread, size float64
	rows         float64
	whole        bool
}

func shapeOf(column catalog.Column, earlier []*measure.Distribution, today *measure.Distribution) shape {
	s := shape{
		spread: usual(figures(earlier, func(d *measure.Distribution) float64 { return d.P90 - d.P10 })),
		size:   math.Abs(usual(figures(earlier, func(d *measure.Distribution) float64 { return d.Mean }))),
		rows:   usual(figures(earlier, func(d *measure.Distribution) float64 { return float64(d.Finite) })),
		whole:  column.Type.Kind == catalog.Int,
	}
	if s.rows == 0 {
		s.rows = float64(today.Finite)
	}
	return s
}

// quantileOptions overlook a move by the spread, as when p90 flips between two fares.
func (s shape) quantileOptions(history []float64, _ int64) outliers.Options {
	options := outliers.Options{Absolute: s.spread * 1.001}
	if s.spread == 0 {
		options.Relative = relativeFloor
	}
	if s.whole {
		options.Absolute = max(options.Absolute, 1.001)
	}
	return forCounter(options, history)
}

// meanOptions suit a mean of so many rows, which usually rests on usualRows.
func (s shape) meanOptions(history []float64, rows int64, usualRows, floor float64) outliers.Options {
	var options outliers.Options
	switch {
	case usualRows == 1 && mostlyPositive(history) && s.whole:
		options = outliers.Options{Scale: outliers.Count, Relative: relativeFloor, Absolute: 3}
	case usualRows == 1 && mostlyPositive(history):
		options = outliers.Options{Scale: outliers.Amount, Relative: relativeFloor}
	case s.spread == 0:
		options.Relative = relativeFloor
	default:
		// Five standard errors are about two spreads over the root of the rows.
		chance := 2 * s.spread / math.Sqrt(float64(rows))
		options.Absolute = max(min(floor*s.spread, 4*floor*relativeFloor*s.size), floor*s.spread/2, chance)
	}
	if float64(rows) < usualRows {
		options.Sensitivity = math.Sqrt(float64(rows) / usualRows)
	}
	return forCounter(options, history)
}

func mostlyPositive(history []float64) bool {
	positive, other := 0, 0
	for _, v := range history {
		if v > 0 {
			positive++
		} else if v <= 0 {
			other++
		}
	}
	return other*10 <= positive
}

// forCounter raises the floors of a series that only grows, as an ID or an odometer
// does. A slow or a busy day moves it for good, so only a reset or a leap is news.
func forCounter(options outliers.Options, history []float64) outliers.Options {
	var rises, falls, growth float64
	last := math.NaN()
	for _, v := range history {
		if v > last {
			rises, growth = rises+1, growth+v-last
		} else if v < last {
			if falls++; falls > 2 {
				return options
			}
		}
		if !math.IsNaN(v) {
			last = v
		}
	}
	if rises >= 5+5*falls && options.Scale == outliers.Level {
		options.Absolute = max(options.Absolute, habit*growth/rises)
	}
	return options
}
