package keyed

import (
	"math/bits"
	"slices"

	"dqsweep/parquetscan/internal/spool"
)

// filter is a pair of Bloom filters: of the hashes that were seen, and of those
// seen again. Most keys occur once, and it tells so without leaving the cache.
type filter []struct{ seen, again uint64 }

const (
	keysPerWord = 8
	wordSize    = 16
)

func (f *filter) build(blocks []spool.Block, keys, memory int) error {
	words := 1 << bits.Len(uint(min(keys/keysPerWord, memory/wordSize/2)))
	*f = slices.Grow((*f)[:0], words)[:words]
	clear(*f)
	table := *f
	return spool.Each(blocks, func(records []byte) bool {
		for len(records) > 0 {
			at, mask := table.place(hashOf(records))
			if table[at].seen&mask == mask {
				table[at].again |= mask
			}
			table[at].seen |= mask
			records = records[sizeOf(records):]
		}
		return true
	})
}

func (f filter) place(hash uint32) (at int, mask uint64) {
	mixed := uint64(hash) * 0x9E3779B97F4A7C15
	return int(hash) & (len(f) - 1), 1<<(mixed>>58) | 1<<(mixed>>52&63) | 1<<(mixed>>46&63)
}

// mayRepeat is false only if the hash occurs once.
func (f filter) mayRepeat(hash uint32) bool {
	at, mask := f.place(hash)
	return f[at].again&mask == mask
}
