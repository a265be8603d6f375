// Package planner groups specs into tasks, chooses an engine for each task, and
// says why. It does no I/O.
//
// Each spec of each period is routed on its own, so a custom check or a large
// reference takes nothing else to Spark with it.
package planner

import (
	"cmp"
	"fmt"

	"dqsweep/catalog"
	"dqsweep/measure"
)

// Engine names an engine, or the choice of one.
type Engine string

// The engines.
const (
	// Auto lets the planner choose.
	Auto   Engine = "auto"
	Native Engine = "native"
	Spark  Engine = "spark"
	// None is given the work that no available engine can do.
	None Engine = "none"
)

// Options shape a plan. The zero value plans for a machine with no Spark.
type Options struct {
	// Engine is Auto, Native or Spark. The default is Auto.
	Engine Engine
	// HasSpark says that Auto may choose Spark.
	HasSpark bool
	// MaxPeriodBytes is the most input that Auto scans natively for one period. The default is 20 GiB.
	MaxPeriodBytes int64
	// MaxReferenceBytes is the largest reference table that Auto reads natively. The default is 256 MiB.
	MaxReferenceBytes int64
}

func (o Options) withDefaults() Options {
	o.Engine = cmp.Or(o.Engine, Auto)
	o.MaxPeriodBytes = cmp.Or(o.MaxPeriodBytes, 20<<30)
	o.MaxReferenceBytes = cmp.Or(o.MaxReferenceBytes, 256<<20)
	return o
}

// Request is all that is to be measured of one table.
type Request struct {
	// Source and DateColumn are as in measure.Task.
	measure.Source
	DateColumn string
	// Needs are in the order of their periods.
	Needs []Need
}

// Need is what is to be measured of one period.
type Need struct {
	Period catalog.Period
	Specs  []measure.Spec
	// Undecodable is set once the native engine has given up on the period's files.
	Undecodable bool
}

// Assignment gives a task to an engine.
type Assignment struct {
	Task   *measure.Task
	Engine Engine
	// Reason says why. For None it is worded as the error to report.
	Reason string
	// Bytes is the size of the task's files, references aside.
	Bytes int64
}

// Plan assigns every need of a request. A task may ask a period more specs than
// it needs, where that saves a scan.
func Plan(request Request, options Options) []Assignment {
	router := newRouter(request, options.withDefaults())
	var groups []*group
	byKey := map[string]*group{}
	for _, need := range request.Needs {
		for _, part := range router.split(need) {
			key := fmt.Sprint(part.route)
			// Native tasks over partitions cost the same apart as together, so each asks only what is needed.
			if part.engine == Native && request.DateColumn == "" {
				key += slotsOf(part.specs)
			}
			if byKey[key] == nil {
				byKey[key] = &group{route: part.route, asked: map[string]bool{}}
				groups = append(groups, byKey[key])
			}
			byKey[key].add(need.Period, part.specs)
		}
	}
	assignments := make([]Assignment, len(groups))
	for i, g := range groups {
		assignments[i] = g.assignment(request)
	}
	return assignments
}
