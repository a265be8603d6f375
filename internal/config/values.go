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

var truths = map[string]bool{"true": true, "yes": true, "on": true, "1": true, "false": false, "no": false, "off": false, "0": false}

// decodeValue converts a value as it was written into its field's type.
func decodeValue(_, to reflect.Type, value any) (any, error) {
	if moment, ok := value.(time.Time); ok {
		// YAML reads a bare date as a time.
		value = strings.TrimSuffix(moment.Format(time.RFC3339), "T00:00:00Z")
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
