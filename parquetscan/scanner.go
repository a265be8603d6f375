// Package parquetscan is the native engine: it answers specs by reading Parquet files.
package parquetscan

import (
	"context"

	"dqsweep/catalog"
	"dqsweep/measure"
)

// Scanner is a measure.Engine.
type Scanner struct{ options Options }

// New returns a Scanner.
func New(options Options) *Scanner { return &Scanner{options: options.withDefaults()} }

// Measure implements measure.Engine.
func (s *Scanner) Measure(_ context.Context, tasks []*measure.Task, emit func(measure.Outcome)) {
	for _, task := range tasks {
		for _, period := range task.Periods {
			emit(task.Failed(period, measure.Errorf(measure.Internal, "the native engine is not built yet")))
		}
	}
}

// Columns returns a file's top-level columns with their Hive types.
func Columns(_ context.Context, _ Opener, _ catalog.File) ([]catalog.Column, error) {
	return nil, measure.Errorf(measure.Internal, "the native engine is not built yet")
}
