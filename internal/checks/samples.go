package checks

import (
	"encoding/json"
	"strconv"
	"time"

	"dqsweep/catalog"
	"dqsweep/measure"
)

// show turns a spec's samples into the objects that JSON reports.
func (s *Subject) show(spec measure.Spec, samples []measure.Sample) []map[string]any {
	var objects []map[string]any
	names := spec.SampleColumns()
	for _, sample := range samples[:min(len(samples), s.Samples)] {
		if len(sample) != len(names) || len(names) == 0 {
			continue // stored under an earlier key
		}
		object := make(map[string]any, len(names))
		for i, name := range names {
			object[name] = s.cell(s.Table.Column(name).Type, sample[i])
		}
		objects = append(objects, object)
	}
	return objects
}

// cell returns a value as JSON shows it: as a string if a double cannot hold it.
func (s *Subject) cell(t catalog.Type, value catalog.Value) any {
	if value.Null {
		return nil
	}
	switch t.Kind {
	case catalog.Bool:
		return value.Text == "true"
	case catalog.Int:
		if n, err := strconv.ParseInt(value.Text, 10, 64); err == nil && -1<<53 <= n && n <= 1<<53 {
			return json.Number(value.Text)
		}
	case catalog.Float, catalog.Double:
		if _, err := catalog.ParseNumber(value.Text); err == nil {
			return json.Number(value.Text)
		}
	case catalog.Timestamp:
		if instant, err := time.Parse(time.RFC3339Nano, value.Text); err == nil {
			return instant.In(s.Zone).Format(time.RFC3339Nano)
		}
	}
	return value.Text
}
