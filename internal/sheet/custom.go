package sheet

import (
	"fmt"

	"dqsweep/internal/checks"
)

var customChecks = layout{required: []string{"table", "name"}, meaningful: []string{"condition", "query"}}

// ReadCustom reads a sheet with one custom check a row.
func ReadCustom(path string) ([]checks.Custom, error) {
	rows, err := customChecks.read(path)
	if err != nil {
		return nil, err
	}
	var customs []checks.Custom
	for _, r := range rows {
		if err := r.checkLength(); err != nil {
			return nil, err
		}
		custom := checks.Custom{Table: r.cells["table"], Name: r.cells["name"], Condition: r.cells["condition"], Query: r.cells["query"]}
		if err := custom.Validate(); err != nil {
			return nil, fmt.Errorf("%s: %w", r.place, err)
		}
		customs = append(customs, custom)
	}
	return customs, nil
}
