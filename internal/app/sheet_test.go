package app

import (
	"io"
	"path/filepath"
	"slices"
	"testing"

	"dqsweep/internal/sheet"
)

func TestDraftOfTransport(t *testing.T) {
	for _, name := range []string{"draft.csv", "draft.xlsx"} {
		t.Run(name, func(t *testing.T) {
			a := onTransport(t, "", io.Discard)
			a.Sheet = filepath.Join(t.TempDir(), name)
			if err := a.SheetDraft(t.Context(), nil, a.Sheet, 12); err != nil {
				t.Fatal(err)
			}
			for _, a.AcceptSuggestions = range []bool{false, true} {
				if err := a.SheetLint(t.Context(), nil); err != nil {
					t.Errorf("lint: %v", err)
				}
				if err := a.SheetDiff(t.Context(), nil); err != nil {
					t.Errorf("diff: %v", err)
				}
				drafted, err := a.readSheet(t.Context())
				if err != nil {
					t.Fatal(err)
				}
				for table, want := range map[string][]string{
					"nyc.airports": {"faa"}, "nyc.planes": {"tailnum"}, "nyc.weather": {"origin", "hour", "dt"},
					"nyc.airlines": {"carrier"}, "nyc.flights": {"carrier", "flight", "dt"}, "cta.ridership": {"service_date"},
				} {
					if !a.AcceptSuggestions {
						want = nil
					}
					if got := keyOf(drafted[table]); !slices.Equal(got, want) {
						t.Errorf("%s, accepted %t: the key is %q, want %q", table, a.AcceptSuggestions, got, want)
					}
				}
			}
		})
	}
}

func keyOf(table *sheet.Table) (key []string) {
	for _, column := range table.Columns {
		if column.Tags.Key {
			key = append(key, column.Name)
		}
	}
	return key
}
