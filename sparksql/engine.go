// Package sparksql is the measure.Engine that runs on Spark.
package sparksql

import (
	"context"
	"errors"

	"dqsweep/measure"
)

// Engine measures with Spark. It is safe for concurrent use.
type Engine struct{ options Options }

// New returns an Engine. It starts nothing.
func New(options Options) *Engine { return &Engine{options: options.withDefaults()} }

var errUnwritten = errors.New("the Spark engine is not written yet")

// Measure implements measure.Engine.
func (e *Engine) Measure(_ context.Context, tasks []*measure.Task, emit func(measure.Outcome)) {
	for _, task := range tasks {
		for _, period := range task.Periods {
			emit(task.Failed(period, measure.AsError(errUnwritten, measure.Internal)))
		}
	}
}

// Probe runs a small application from end to end, and returns Spark's version.
func (e *Engine) Probe(context.Context) (version string, err error) { return "", errUnwritten }

// Explain returns the SQL that Measure runs for a task. It does no I/O.
func (e *Engine) Explain(*measure.Task) []string { return nil }
