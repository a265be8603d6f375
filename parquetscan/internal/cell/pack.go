package cell

import (
	"encoding/binary"
	"math"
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

// Unpack makes v hold some ascending rows, at least one, of the n that were packed. It returns
// what follows them, and may point into them.
func (v *Vector) Unpack(t catalog.Type, n int, rows []uint32, packed []byte) (rest []byte) {
	v.Reset(t, len(rows))
	parts, rest := packed[0], packed[1:]
	if v.HasNulls = parts&hasNulls != 0; v.HasNulls {
		gather(asBytes(v.Nulls), 0, rest, rows)
		rest = rest[n:]
	}
	if parts&hasDictionary != 0 {
		rest = unpackNumbers(v.Codes, n, rows, rest)
		all := make([]uint32, binary.LittleEndian.Uint32(rest)+1)
		for code := range all {
			all[code] = uint32(code)
		}
		var dictionary Vector
		rest = dictionary.Unpack(t, len(all), all, rest[4:])
		v.CopyValues(0, &dictionary, v.Codes)
		return rest
	}
	v.Scale = int(binary.LittleEndian.Uint32(rest))
	rest = unpackNumbers(v.Nanos, n, rows, unpackNumbers(v.Ints, n, rows, rest[4:]))
	if v.Layout == Reals {
		for i, row := range rows {
			v.Floats[i] = math.Float64frombits(binary.NativeEndian.Uint64(rest[8*row:]))
		}
		rest = rest[8*n:]
	}
	if parts&hasBytes != 0 {
		return v.unpackBytes(n, rows, rest)
	}
	return rest
}

func (v *Vector) unpackBytes(n int, rows []uint32, packed []byte) (rest []byte) {
	lengths, rest := cutNumbers(n, packed)
	v.Bytes = sized(v.Bytes, len(rows), true)
	next := 0
	for i, row := range rows {
		rest, next = rest[lengths.sum(next, int(row)):], int(row)
		v.Bytes[i] = rest[:lengths.at(next)]
	}
	return rest[lengths.sum(next, n):]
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

// packedNumbers is what packNumbers wrote.
type packedNumbers struct {
	least     uint64
	width     int
	distances []byte
}

func cutNumbers(n int, packed []byte) (numbers packedNumbers, rest []byte) {
	numbers = packedNumbers{binary.LittleEndian.Uint64(packed), int(packed[8]), packed[9:]}
	if numbers.width == 0 {
		return numbers, numbers.distances
	}
	return numbers, numbers.distances[numbers.width*n+8:]
}

func (p packedNumbers) at(i int) uint64 {
	if p.width == 0 {
		return p.least
	}
	return p.least + binary.LittleEndian.Uint64(p.distances[i*p.width:])&(math.MaxUint64>>(64-8*p.width))
}

func (p packedNumbers) sum(from, to int) (sum uint64) {
	if p.width == 0 {
		return p.least * uint64(to-from)
	}
	for i := from; i < to; i++ {
		sum += p.at(i)
	}
	return sum
}

func unpackNumbers[T int32 | uint32 | int64](dst []T, n int, rows []uint32, packed []byte) (rest []byte) {
	if len(dst) == 0 {
		return packed
	}
	numbers, rest := cutNumbers(n, packed)
	for i, row := range rows {
		dst[i] = T(numbers.at(int(row)))
	}
	return rest
}
