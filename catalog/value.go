package catalog

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Value is one cell, as canonical text: two values of a column are equal exactly
// when their texts are. Every engine writes the same text for the same value.
//
//	Bool           true, false
//	Int            -42
//	Float, Double  FormatFloat: 0.1, 1e+21, NaN, -Infinity; -0.0 is 0
//	Decimal        FormatDecimal: 1.50
//	String         as stored; Char without its trailing spaces
//	Binary         lower-case hexadecimal
//	Date           2024-01-31
//	Timestamp      2024-01-31T07:00:00.25Z, in UTC; TimestampNTZ without the Z
type Value struct {
	Text string
	Null bool
}

const wallClock = "2006-01-02T15:04:05.999999999"

// FormatFloat returns the canonical text of a Float or Double value.
func (t Type) FormatFloat(v float64) string {
	switch {
	case v == 0:
		return "0"
	case math.IsInf(v, 1):
		return "Infinity"
	case math.IsInf(v, -1):
		return "-Infinity"
	}
	bits, notation := 64, byte('f')
	if t.Kind == Float && float64(float32(v)) == v {
		bits = 32
	}
	if size := math.Abs(v); size < 1e-6 || size >= 1e21 {
		notation = 'e'
	}
	return strconv.FormatFloat(v, notation, -1, bits)
}

// FormatDecimal returns the canonical text of a decimal: the column's scale, or
// more digits if a file with a finer scale needs them.
func (t Type) FormatDecimal(v *big.Rat) string {
	digits, _ := v.FloatPrec()
	return v.FloatString(max(digits, t.Scale))
}

// FormatTime returns the canonical text of a date or timestamp. Dates and
// wall-clock readings are given as times in UTC.
func (t Type) FormatTime(v time.Time) string {
	switch t.Kind {
	case Date:
		return v.UTC().Format(time.DateOnly)
	case TimestampNTZ:
		return v.UTC().Format(wallClock)
	default:
		return v.UTC().Format(time.RFC3339Nano)
	}
}

var timeLayouts = []string{
	time.RFC3339Nano, wallClock, time.DateOnly, "2006-01-02 15:04:05.999999999Z07:00",
	"2006-01-02 15:04:05.999999999", "2006-01-02 15:04", "2006-01-02T15:04", "20060102",
	"2006/01/02", "02.01.2006",
}

// ParseTime reads a date or timestamp. The zone applies to a Timestamp that names none.
func (t Type) ParseTime(text string, zone *time.Location) (time.Time, error) {
	if t.Kind != Timestamp {
		zone = time.UTC
	}
	for _, layout := range timeLayouts {
		if parsed, err := time.ParseInLocation(layout, text, zone); err == nil {
			return parsed, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a %s; write it as 2024-01-31 or 2024-01-31 07:00:00", text, t.Name)
}

// The exponent is short so that no input makes a huge rational.
var plainNumber = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?$`)

// ParseNumber reads a finite decimal number exactly.
func ParseNumber(text string) (*big.Rat, error) {
	if plainNumber.MatchString(text) {
		if number, ok := new(big.Rat).SetString(text); ok {
			return number, nil
		}
	}
	return nil, fmt.Errorf("%q is not a number", text)
}

// Canonical turns any usual spelling of a value into its canonical text.
func (t Type) Canonical(text string, zone *time.Location) (string, error) {
	switch t.Kind {
	case Bool:
		if v, err := strconv.ParseBool(strings.ToLower(text)); err == nil {
			return strconv.FormatBool(v), nil
		}
	case Int, Decimal:
		if v, err := ParseNumber(text); err == nil && (t.Kind == Decimal || v.IsInt()) {
			return t.FormatDecimal(v), nil
		}
	case Float, Double:
		if v, err := t.ParseFloat(text); err == nil {
			return t.FormatFloat(v), nil
		}
	case Date, Timestamp, TimestampNTZ:
		v, err := t.ParseTime(text, zone)
		return t.FormatTime(v), err
	case Binary:
		if v, err := hex.DecodeString(text); err == nil {
			return hex.EncodeToString(v), nil
		}
	case Char:
		return strings.TrimRight(text, " "), nil
	case String:
		return text, nil
	}
	return "", fmt.Errorf("%q is not a value of type %s", text, t.Name)
}

// ParseFloat reads a number as the column would hold it: 0.1 in a Float column
// is the nearest float32, so a bound of 0.1 admits a stored 0.1.
func (t Type) ParseFloat(text string) (float64, error) {
	if t.Kind == Float {
		return strconv.ParseFloat(text, 32)
	}
	return strconv.ParseFloat(text, 64)
}

// Compare orders two canonical values: NULL first, NaN last, strings by their bytes.
func (t Type) Compare(a, b Value) int {
	switch {
	case a == b:
		return 0
	case a.Null:
		return -1
	case b.Null:
		return 1
	case t.Numeric():
		return compareNumbers(a.Text, b.Text)
	case t.Temporal():
		x, errX := t.ParseTime(a.Text, time.UTC)
		y, errY := t.ParseTime(b.Text, time.UTC)
		if errX == nil && errY == nil {
			return x.Compare(y)
		}
	}
	return strings.Compare(a.Text, b.Text)
}

var beyondFinite = map[string]int{"-Infinity": -1, "Infinity": 1, "NaN": 2}

func compareNumbers(a, b string) int {
	x, errX := ParseNumber(a)
	y, errY := ParseNumber(b)
	if errX != nil || errY != nil {
		return cmp.Compare(beyondFinite[a], beyondFinite[b])
	}
	return x.Cmp(y)
}
