package cell

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"

	"dqsweep/catalog"
)

// The first byte of a packed vector says which parts follow.
const (
	hasNulls = 1 << iota
	hasDictionary
	hasBytes
)

// Pack appends the vector in a form that is small and quick to write: whole numbers,
// codes and lengths take only the bytes that their distances from the least one need.
// The doubles of decimals are left out.
func (v *Vector) Pack(dst []byte) []byte {
	var parts byte
	if v.HasNulls {
		parts |= hasNulls
	}
	if v.Dictionary != nil && v.Dictionary.Len() < len(v.Codes)/4 {
		parts |= hasDictionary
	} else if len(v.Flat().Bytes) > 0 {
		parts |= hasBytes
	}
	if dst = append(dst, parts); v.HasNulls {
		dst = append(dst, asBytes(v.Nulls)...)
	}
	if parts&hasDictionary != 0 {
		dst = binary.LittleEndian.AppendUint32(packNumbers(dst, v.Codes), uint32(v.Dictionary.Len()))
		return v.Dictionary.Pack(dst)
	}
	dst = packNumbers(packNumbers(binary.LittleEndian.AppendUint32(dst, uint32(v.Scale)), v.Ints), v.Nanos)
	if v.Layout == Reals {
		dst = append(dst, arrow.GetBytes(v.Floats)...)
	}
	if parts&hasBytes != 0 {
		dst = v.packBytes(dst)
	}
	return dst
}

// Unpack makes v hold n rows that were packed, and returns what follows them. It may point into them.
func (v *Vector) Unpack(t catalog.Type, n int, packed []byte) (rest []byte) {
	v.Reset(t, n)
	parts, rest := packed[0], packed[1:]
	if v.HasNulls = parts&hasNulls != 0; v.HasNulls {
		rest = rest[copy(asBytes(v.Nulls), rest):]
	}
	if parts&hasDictionary != 0 {
		var dictionary Vector
		rest = unpackNumbers(v.Codes, rest)
		rest = dictionary.Unpack(t, int(binary.LittleEndian.Uint32(rest))+1, rest[4:])
		v.CopyValues(0, &dictionary, v.Codes)
		return rest
	}
	v.Scale = int(binary.LittleEndian.Uint32(rest))
	rest = unpackNumbers(v.Nanos, unpackNumbers(v.Ints, rest[4:]))
	if v.Layout == Reals {
		rest = rest[copy(arrow.GetBytes(v.Floats), rest):]
	}
	if parts&hasBytes != 0 {
		v.Bytes, rest = sized(v.Bytes, n, true), unpackNumbers(v.Codes, rest)
		for row, length := range v.Codes {
			v.Bytes[row], rest = rest[:length], rest[length:]
		}
	}
	return rest
}

func (v *Vector) packBytes(dst []byte) []byte {
	var room [4096]uint32
	lengths, total := sized(room[:], len(v.Bytes), true), 0
	for row, value := range v.Bytes {
		lengths[row], total = uint32(len(value)), total+len(value)
	}
	dst = packNumbers(dst, lengths)
	at := len(dst)
	dst = slices.Grow(dst, total)[:at+total]
	for _, value := range v.Bytes {
		if n := len(value); n >= 8 && n <= 16 { // two words that overlap spare the call
			into := dst[at : at+n]
			*(*[8]byte)(into), *(*[8]byte)(into[n-8:]) = [8]byte(value), [8]byte(value[n-8:])
		} else {
			copy(dst[at:], value)
		}
		at += len(value)
	}
	return dst
}

func packNumbers[T int32 | uint32 | int64](dst []byte, numbers []T) []byte {
	if len(numbers) == 0 {
		return dst
	}
	least, greatest := numbers[0], numbers[0]
	for _, number := range numbers {
		least, greatest = min(least, number), max(greatest, number)
	}
	width := (bits.Len64(uint64(int64(greatest)-int64(least))) + 7) / 8
	dst = append(binary.LittleEndian.AppendUint64(dst, uint64(least)), byte(width))
	if width == 0 {
		return dst
	}
	// Each number is written as a whole word, of which the next overwrites the rest.
	at := len(dst)
	dst = slices.Grow(dst, width*len(numbers)+8)
	for _, number := range numbers {
		binary.LittleEndian.PutUint64(dst[at:at+8], uint64(int64(number)-int64(least)))
		at += width
	}
	return dst[:at+8]
}

func unpackNumbers[T int32 | uint32 | int64](numbers []T, packed []byte) (rest []byte) {
	if len(numbers) == 0 {
		return packed
	}
	least, width := binary.LittleEndian.Uint64(packed), int(packed[8])
	if packed = packed[9:]; width == 0 {
		for i := range numbers {
			numbers[i] = T(least)
		}
		return packed
	}
	mask := ^uint64(0) >> (64 - 8*width)
	for i := range numbers {
		numbers[i] = T(least + binary.LittleEndian.Uint64(packed[i*width:])&mask)
	}
	return packed[width*len(numbers)+8:]
}
