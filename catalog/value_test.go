package catalog

import (
	"slices"
	"testing"
	"time"
)

func TestCanonical(t *testing.T) {
	east := time.FixedZone("East", 3*3600)
	for _, c := range [][3]string{
		{"boolean", "TRUE", "true"},
		{"int", "+007", "7"},
		{"int", "1.0", "1"},
		{"int", "1.5", ""},
		{"double", "-0.0", "0"},
		{"double", "1e21", "1e+21"},
		{"float", "0.1", "0.1"},
		{"decimal(10,2)", "1.5", "1.50"},
		{"decimal(10,2)", "1.505", "1.505"},
		{"char(5)", " a  ", " a"},
		{"date", "31.01.2024", "2024-01-31"},
		{"timestamp", "2024-01-31 07:00:00", "2024-01-31T04:00:00Z"},
		{"timestamp_ntz", "2024-01-31 07:00:00.250", "2024-01-31T07:00:00.25"},
		{"array<int>", "1", ""},
	} {
		if got, err := ParseType(c[0]).Canonical(c[1], east); got != c[2] || (err != nil) != (c[2] == "") {
			t.Errorf("%s %q: got %q (%v), want %q", c[0], c[1], got, err, c[2])
		}
	}
}

func TestCompare(t *testing.T) {
	for name, texts := range map[string][]string{
		"double":    {"-Infinity", "-1e+21", "0", "9", "10", "Infinity", "NaN"},
		"bigint":    {"9007199254740992", "9007199254740993"},
		"timestamp": {"2024-01-31T07:00:00Z", "2024-01-31T07:00:00.25Z"},
		"string":    {"", "10", "9", "Я"},
	} {
		values := []Value{{Null: true}}
		for _, text := range texts {
			values = append(values, Value{Text: text})
		}
		sorted := slices.Clone(values)
		slices.Reverse(sorted)
		if slices.SortFunc(sorted, ParseType(name).Compare); !slices.Equal(sorted, values) {
			t.Errorf("%s: got %v", name, sorted)
		}
	}
}

func TestParseFolder(t *testing.T) {
	for name, want := range map[string]Value{
		"c=a%2Fb%3Dc%25":               {Text: "a/b=c%"},
		"c=Москва + 100% x":            {Text: "Москва + 100% x"},
		"c=__HIVE_DEFAULT_PARTITION__": {Null: true},
	} {
		if column, got, ok := ParseFolder(name); !ok || column != "c" || got != want {
			t.Errorf("%s: got %s, %v", name, column, got)
		}
	}
}
