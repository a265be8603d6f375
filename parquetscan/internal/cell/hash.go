package cell

import (
	"math"
	"math/bits"

	"github.com/zeebo/xxh3"
)

const (
	// multiplier is 2^64 over the golden ratio.
	multiplier = 0x9E3779B97F4A7C15
	nullHash   = 0xC2B2AE3D27D4EB4F
)

// Mix adds each row's value to the hash of its key. Equal values have the same
// effect, however their files store them. The room is as long as the hashes.
func (v *Vector) Mix(hashes, room []uint64) {
	if d := v.Dictionary; d == nil {
		v.hash(room)
	} else {
		if d.hashes == nil {
			d.hashes = make([]uint64, len(d.Nulls))
			d.hash(d.hashes)
		}
		gather(room, 0, d.hashes, v.Codes)
	}
	for row, value := range room[:len(hashes)] {
		high, low := bits.Mul64(hashes[row]^value, multiplier)
		hashes[row] = (high ^ low) * multiplier
	}
}

func (v *Vector) hash(dst []uint64) {
	switch v.Layout {
	case Integers:
		for row, value := range v.Ints[:len(dst)] {
			dst[row] = uint64(value)
		}
	case Times:
		nanos := v.Nanos[:len(dst)]
		for row, seconds := range v.Ints[:len(dst)] {
			dst[row] = uint64(seconds*1e9 + int64(nanos[row]))
		}
	case Reals, Decimals:
		for row, value := range v.Floats[:len(dst)] {
			if dst[row] = Order(value); math.IsNaN(value) {
				dst[row] = 0
			}
		}
	case Strings:
		for row, value := range v.Bytes[:len(dst)] {
			dst[row] = xxh3.Hash(value)
		}
	default:
		clear(dst)
	}
	if v.HasNulls {
		for row, null := range v.Nulls {
			if null {
				dst[row] = nullHash
			}
		}
	}
}
