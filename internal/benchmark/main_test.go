package main

import (
	"fmt"
	"testing"
)

func TestCompareRefusesAWrongOrMissingAnswer(t *testing.T) {
	expected := answers{"rows": 10, "duplicates": 1, "p50 latitude": 55.75}
	for _, example := range []struct {
		name string
		got  answers
		want string
	}{
		{basic, answers{"rows": 10, "duplicates": 1}, "<nil>"},
		{basic, answers{"rows": 10, "duplicates": 2}, basic + ": duplicates is 2, but DuckDB gives 1"},
		{secondSweep, answers{"rows": 10}, secondSweep + ": there is no result for duplicates"},
		{"hash_filter", answers{"duplicates": 1}, "<nil>"},
		{"bracketed", answers{"p50 latitude": 0}, "bracketed: p50 latitude is 0, but DuckDB gives 55.75"},
	} {
		b := bench{series: map[string]series{example.name: {{Answers: example.got}}}}
		if got := fmt.Sprint(b.compare(expected)); got != example.want {
			t.Errorf("got %q, want %q", got, example.want)
		}
	}
}
