package config

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // so that a zone means the same on a machine without the database

	"github.com/dustin/go-humanize"

	"dqsweep/catalog"
	"dqsweep/internal/suggest"
)

// Size is a number of bytes, written as 256MiB or 2GB.
type Size int64

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Size) UnmarshalText(text []byte) error {
	bytes, err := humanize.ParseBytes(string(text))
	// The parser would drop a decimal comma, and read 1,5GiB as 15.
	if err != nil || bytes > math.MaxInt64/4 || slices.Contains(text, ',') {
		return fmt.Errorf("%q is not a size; write it as 256MiB or 1.5GiB", text)
	}
	*s = Size(bytes)
	return nil
}

// Zone is a time zone, written as its IANA name.
type Zone struct{ Location *time.Location }

var commonZones = []string{
	"UTC", "Europe/Moscow", "Europe/London", "Europe/Berlin", "Europe/Paris", "Europe/Kyiv", "Europe/Minsk", "Europe/Istanbul",
	"Asia/Yekaterinburg", "Asia/Novosibirsk", "Asia/Vladivostok", "Asia/Almaty", "Asia/Dubai", "Asia/Kolkata", "Asia/Shanghai", "Asia/Tokyo",
	"America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles", "America/Sao_Paulo", "Australia/Sydney",
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (z *Zone) UnmarshalText(text []byte) (err error) {
	// Local would differ between this machine and Spark's.
	if z.Location, err = time.LoadLocation(string(text)); err != nil || z.Location == time.Local {
		return fmt.Errorf("%w (any IANA name will do)", suggest.Unknown("time zone", string(text), commonZones))
	}
	return nil
}

// Words is a list that, written as one text, is split at spaces and not at commas.
type Words []string

// Holidays lists days (2024-05-09), days of every year (05-09), and ranges of either (01-01..01-08).
type Holidays []Holiday

// Holiday is a range of days. One that recurs has no year.
type Holiday struct{ from, to catalog.Period }

const yearUnit = 10000 // of a catalog.Period

// UnmarshalText implements encoding.TextUnmarshaler.
func (h *Holiday) UnmarshalText(text []byte) error {
	day := func(text string) catalog.Period {
		if t, err := time.Parse("2006-01-02", "2000-"+strings.TrimSpace(text)); err == nil {
			return catalog.Day(t) % yearUnit
		}
		t, err := time.Parse(time.DateOnly, strings.TrimSpace(text))
		if err != nil {
			return catalog.Undated
		}
		return catalog.Day(t)
	}
	from, to, isRange := strings.Cut(string(text), "..")
	if h.from, h.to = day(from), day(from); isRange {
		h.to = day(to)
	}
	if h.from == catalog.Undated || h.to == catalog.Undated || (h.from < yearUnit) != (h.to < yearUnit) || h.from >= yearUnit && h.from > h.to {
		return fmt.Errorf("%q is not a holiday; write 2024-05-09, or 05-09 for every year, or a range such as 01-01..01-08", text)
	}
	return nil
}

// Has reports whether a day is a holiday.
func (list Holidays) Has(day catalog.Period) bool {
	return slices.ContainsFunc(list, func(h Holiday) bool {
		day := day
		if h.from < yearUnit {
			day %= yearUnit
		}
		if h.from > h.to { // across the new year
			return day >= h.from || day <= h.to
		}
		return h.from <= day && day <= h.to
	})
}

var truths = map[string]bool{"true": true, "yes": true, "on": true, "1": true, "false": false, "no": false, "off": false, "0": false}

// decodeValue converts a value as it was written into its field's type.
func decodeValue(_, to reflect.Type, value any) (any, error) {
	if moment, ok := value.(time.Time); ok {
		value = moment.Format(time.DateOnly) // YAML reads a bare date as a time
	}
	if kind := reflect.ValueOf(value).Kind(); kind == reflect.Map || kind == reflect.Slice || kind == reflect.Invalid {
		return value, nil
	}
	text := fmt.Sprint(value)
	if target, ok := reflect.New(to).Interface().(encoding.TextUnmarshaler); ok {
		return target, target.UnmarshalText([]byte(strings.TrimSpace(text)))
	}
	switch {
	case to == reflect.TypeFor[Words]():
		return strings.Fields(text), nil
	case to == reflect.TypeFor[time.Duration]():
		duration, err := time.ParseDuration(text)
		if err != nil || duration < 0 {
			return nil, fmt.Errorf("%q is not a length of time; write it as 30s, 10m or 2h", text)
		}
		return duration, nil
	case to.Kind() == reflect.Slice:
		return strings.FieldsFunc(text, func(c rune) bool { return c == ',' }), nil
	case to.Kind() == reflect.Bool:
		if truth, ok := truths[strings.ToLower(text)]; ok {
			return truth, nil
		}
		return nil, fmt.Errorf("%q is neither true nor false", text)
	case to.Kind() == reflect.Int:
		number, err := strconv.Atoi(text)
		if err != nil {
			return nil, fmt.Errorf("%q is not a whole number", text)
		}
		return number, nil
	case to.Kind() == reflect.Float64:
		number, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return nil, fmt.Errorf("%q is not a number such as 1.5", text)
		}
		return number, nil
	}
	return text, nil
}
