package results_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"dqsweep/results"
)

// BenchmarkCommit stores a year of 300 results a day, a week to a transaction.
func BenchmarkCommit(b *testing.B) {
	week := make([]results.Update, 7)
	for n := range 300 {
		result := results.Result{Check: "anomaly", Column: fmt.Sprint("column", n), Status: results.Pass, Value: new(1.5), Rows: new(int64(900))}
		week[0].Results = append(week[0].Results, result)
	}
	for b.Loop() {
		s, err := results.Open(b.Context(), results.Options{Path: filepath.Join(b.TempDir(), "dqsweep.db")})
		for n := 0; n < 52 && err == nil; n++ {
			for i := range week {
				week[i] = results.Update{Period: day.Add(7*n + i), Run: 1, Results: week[0].Results}
			}
			err = s.Commit(b.Context(), "db.t", week, nil)
		}
		if err != nil || s.Close() != nil {
			b.Fatal(err)
		}
	}
}
