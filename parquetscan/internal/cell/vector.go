// Package cell holds the values of a column in one form for each table type,
// whatever the file's width, scale or unit: in bulk as a Vector, singly as a cell.
//
// A cell is a value's bytes. Cells are equal exactly when their values are, sort
// as catalog.Type.Compare does, and can be joined into keys that do the same:
//
//	NULL       00
//	integer    80+n, or 7F-n if negative, then the n significant bytes, big-endian
//	float      01, then the 8 bytes of Order
//	time       two integers: seconds and nanoseconds
//	bytes      01, the bytes with 00 written as 00 FF, then 00
//	decimal    02 for zero; else 03, the exponent as an integer, the significant digits
//	           and 00; if negative, 01 and the complement of the rest
//
// No cell starts with FF, so the end of a string is never taken for an escape.
package cell

import (
	"slices"

	"github.com/apache/arrow/go/v17/parquet"

	"dqsweep/catalog"
)

// Layout says which of a Vector's slices hold its values.
type Layout uint8

// The layouts.
const (
	// Presence is for an Opaque column, of which only Nulls is known.
	Presence Layout = iota
	// Integers are in Ints: whole numbers, booleans as 0 and 1, dates as days from 1970.
	Integers
	// Reals are in Floats.
	Reals
	// Times are seconds from 1970 in Ints, and Nanos.
	Times
	// Strings are in Bytes.
	Strings
	// Decimals are whole cells in Bytes, and the nearest doubles in Floats.
	Decimals
)

// LayoutOf returns the layout of a type's values.
func LayoutOf(t catalog.Type) Layout {
	switch t.Kind {
	case catalog.Bool, catalog.Int, catalog.Date:
		return Integers
	case catalog.Float, catalog.Double:
		return Reals
	case catalog.Timestamp, catalog.TimestampNTZ:
		return Times
	case catalog.String, catalog.Char, catalog.Binary:
		return Strings
	case catalog.Decimal:
		return Decimals
	default:
		return Presence
	}
}

// Vector holds a run of one column's rows. The value of a NULL row means nothing.
type Vector struct {
	Type   catalog.Type
	Layout Layout

	Nulls []bool
	// HasNulls is false only if no row is NULL.
	HasNulls bool

	Ints   []int64
	Nanos  []int32
	Floats []float64
	Bytes  []parquet.ByteArray

	arena []byte
}

// Reset makes room for n rows of a type, none of them NULL.
func (v *Vector) Reset(t catalog.Type, n int) {
	v.Type, v.Layout, v.HasNulls, v.arena = t, LayoutOf(t), false, v.arena[:0]
	v.Nulls = sized(v.Nulls, n, true)
	clear(v.Nulls)
	v.Ints = sized(v.Ints, n, v.Layout == Integers || v.Layout == Times)
	v.Nanos = sized(v.Nanos, n, v.Layout == Times)
	v.Floats = sized(v.Floats, n, v.Layout == Reals || v.Layout == Decimals)
	v.Bytes = sized(v.Bytes, n, v.Layout == Strings || v.Layout == Decimals)
}

func sized[T any](values []T, n int, used bool) []T {
	if !used {
		return values[:0]
	}
	return slices.Grow(values[:0], n)[:n]
}

// Fill sets every row to the value of a cell.
func (v *Vector) Fill(cell []byte) {
	v.Set(0, cell)
	repeatFirst(v.Nulls)
	repeatFirst(v.Ints)
	repeatFirst(v.Nanos)
	repeatFirst(v.Floats)
	repeatFirst(v.Bytes)
}

func repeatFirst[T any](values []T) {
	for n := 1; n < len(values); n *= 2 {
		copy(values[n:], values[:n])
	}
}

// Spread moves values, which fill the first rows, to the rows that are not NULL.
func (v *Vector) Spread(values int) {
	if v.HasNulls = values < len(v.Nulls); v.HasNulls {
		spread(v.Ints, v.Nulls, values)
		spread(v.Nanos, v.Nulls, values)
		spread(v.Floats, v.Nulls, values)
		spread(v.Bytes, v.Nulls, values)
	}
}

func spread[T any](values []T, nulls []bool, left int) {
	for row := len(values) - 1; row >= left && left > 0; row-- {
		values[row] = values[left-1]
		if !nulls[row] {
			left--
		}
	}
}

// Gather makes v hold some rows of another vector.
func (v *Vector) Gather(from *Vector, rows []int32) {
	v.Type, v.Layout, v.HasNulls = from.Type, from.Layout, from.HasNulls
	v.Nulls = gather(v.Nulls, from.Nulls, rows)
	v.Ints = gather(v.Ints, from.Ints, rows)
	v.Nanos = gather(v.Nanos, from.Nanos, rows)
	v.Floats = gather(v.Floats, from.Floats, rows)
	v.Bytes = gather(v.Bytes, from.Bytes, rows)
}

func gather[T any](dst, values []T, rows []int32) []T {
	dst = sized(dst, len(rows), len(values) > 0)
	for i := range dst {
		dst[i] = values[rows[i]]
	}
	return dst
}

// Own copies the Bytes of some rows, so that they outlive the buffer they point into.
func (v *Vector) Own(from, to int) {
	arena := v.arena
	for i, value := range v.Bytes[from:to] {
		arena = append(arena, value...)
		v.Bytes[from+i] = arena[len(arena)-len(value):]
	}
	v.arena = arena
}

// Doubles returns the values of a numeric column as doubles.
func (v *Vector) Doubles() []float64 {
	if v.Layout == Integers && len(v.Floats) == 0 {
		v.Floats = sized(v.Floats, len(v.Ints), true)
		for i, value := range v.Ints {
			v.Floats[i] = float64(value)
		}
	}
	return v.Floats
}
