package cell

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Keys joins the values of several columns, a column at a time. Equal keys have
// equal bytes, but they do not sort: to spare the search for zeros, a string is
// its length plus one, as a uvarint, and then its bytes.
type Keys struct {
	data         []byte
	starts, ends []int
}

// maxSizes bounds a value's size in a key, beside its Bytes.
var maxSizes = [...]int{Presence: 1, Integers: 9, Reals: 9, Times: 18, Strings: 5, Decimals: 27}

// Build makes the keys of n rows of flat columns.
func (k *Keys) Build(columns []Vector, n int) {
	k.starts, k.ends = sized(k.starts, n, true), sized(k.ends, n, true)
	clear(k.ends)
	fixed, total := 0, 0
	for i := range columns {
		v := &columns[i]
		fixed += maxSizes[v.Layout]
		for row, value := range v.Bytes {
			k.ends[row] += len(value)
		}
	}
	for row, varying := range k.ends {
		k.starts[row], k.ends[row] = total, total
		total += fixed + varying
	}
	k.data = slices.Grow(k.data[:0], total)[:total]
	for i := range columns {
		k.add(&columns[i])
	}
}

func (k *Keys) add(v *Vector) {
	data, ends := k.data, k.ends
	switch {
	case !v.HasNulls && v.Layout == Integers:
		for row, value := range v.Ints[:len(ends)] {
			ends[row] += putInt(data[ends[row]:], value)
		}
	case !v.HasNulls && v.Layout == Times:
		for row, seconds := range v.Ints[:len(ends)] {
			at := ends[row]
			at += putInt(data[at:], seconds)
			ends[row] = at + putInt(data[at:], int64(v.Nanos[row]))
		}
	case v.Layout == Strings:
		for row, value := range v.Bytes[:len(ends)] {
			at, size := ends[row], len(value)+1
			if v.Nulls[row] {
				value, size = nil, nullTag
			}
			at += binary.PutUvarint(data[at:], uint64(size))
			ends[row] = at + copy(data[at:], value)
		}
	default:
		for row, at := range ends {
			ends[row] = len(v.Append(data[:at], row))
		}
	}
}

// putInt writes an integer's cell, and perhaps some bytes after it, and returns its size.
func putInt(dst []byte, value int64) int {
	size := (bits.Len64(uint64(value^value>>63)) + 7) >> 3
	binary.BigEndian.PutUint64(dst[1:9], uint64(value)<<(-8*size&63))
	dst[0] = byte(0x80+size) ^ byte(value>>63)
	return 1 + size
}

// Row returns a row's key, which lasts until the next Build.
func (k *Keys) Row(row int) []byte { return k.data[k.starts[row]:k.ends[row]] }

// AppendFromKey appends the cell of a key's first value, and returns the rest of the key.
func (v *Vector) AppendFromKey(dst, key []byte) (cells, rest []byte) {
	if v.Layout != Strings || key[0] == nullTag {
		rest = v.Set(0, key)
		return append(dst, key[:len(key)-len(rest)]...), rest
	}
	size, n := binary.Uvarint(key)
	return AppendString(dst, key[n:][:size-1]), key[n:][size-1:]
}
