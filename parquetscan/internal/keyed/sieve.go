package keyed

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/apache/arrow/go/v17/arrow"

	"dqsweep/parquetscan/internal/crew"
	"dqsweep/parquetscan/internal/spool"
)

// MaxSieveBuckets is as many streams of writes as the cache can follow.
const MaxSieveBuckets = 128

// Sieve finds the rows whose hashes repeat, so that only their keys need comparing.
// It is written by one goroutine.
//
// An entry is half of a hash and then the row's number. Numbers wrap at 2^32,
// which can only make more rows suspect.
type Sieve struct {
	buckets []spool.Spool
	// Entries wait in the cache until there are enough of them for a bucket.
	waiting [][64]uint64
	waited  []uint8
	rows    int64
	// suspects has a bit for each row.
	suspects []atomic.Uint64
}

// NewSieve returns an empty sieve. The number of buckets is a power of two.
func NewSieve(buckets int) *Sieve {
	return &Sieve{buckets: make([]spool.Spool, buckets), waiting: make([][64]uint64, buckets), waited: make([]uint8, buckets)}
}

// Add adds the next rows, by the hashes of their keys.
func (s *Sieve) Add(store *spool.Store, hashes []uint64) {
	waiting, waited, row := s.waiting, s.waited[:len(s.waiting)], uint32(s.rows)
	for _, hash := range hashes {
		bucket := int(hash>>25) & (len(waiting) - 1)
		at := waited[bucket] & 63
		waiting[bucket][at] = hash>>32<<32 | uint64(row)
		if waited[bucket], row = (at+1)&63, row+1; at == 63 {
			s.buckets[bucket].Append(store, arrow.GetBytes(waiting[bucket][:]))
		}
	}
	s.rows += int64(len(hashes))
}

func (s *Sieve) each(bucket int, visit func(entries []uint64)) error {
	visit(s.waiting[bucket][:s.waited[bucket]])
	return s.buckets[bucket].Each(func(records []byte) bool {
		visit(arrow.GetData[uint64](records))
		return true
	})
}

// suspect is an entry whose hash may repeat.
type suspect struct {
	entry uint64
	sieve *Sieve
}

func (s suspect) hash() uint32 { return uint32(s.entry >> 32) }

func (s suspect) mark() { s.sieve.suspects[uint32(s.entry)/64].Or(1 << (s.entry % 64)) }

var filters = sync.Pool{New: func() any { return new(filter) }}

// Sift finds the suspects among the rows of some sieves, with so much memory on each
// worker. It returns their number.
func Sift(ctx context.Context, w *crew.Worker, memory int, sieves ...*Sieve) (suspects int64, err error) {
	var rows int64
	for _, s := range sieves {
		s.suspects, rows = make([]atomic.Uint64, min(s.rows, 1<<32)/64+1), rows+s.rows
	}
	buckets := len(sieves[0].buckets)
	err = w.Each(buckets, func(_ *crew.Worker, bucket int) error {
		return cmp.Or(ctx.Err(), sift(sieves, bucket, int(rows)/buckets, memory))
	})
	for _, s := range sieves {
		s.Release()
		for i := range s.suspects {
			suspects += int64(bits.OnesCount64(s.suspects[i].Load()))
		}
	}
	return suspects, err
}

func sift(sieves []*Sieve, bucket, rows, memory int) error {
	f := filters.Get().(*filter)
	defer filters.Put(f)
	f.reset(rows, memory/2)
	for _, s := range sieves {
		if err := s.each(bucket, f.add); err != nil {
			return err
		}
	}
	// The filter's mistakes are sorted out, unless the suspects are too many for that to pay.
	var few []suspect
	most := min(rows/16+64, memory/32)
	for _, s := range sieves {
		err := s.each(bucket, func(entries []uint64) {
			for rest := f.skipSingles(entries); len(rest) > 0; rest = f.skipSingles(rest[1:]) {
				if found := (suspect{rest[0], s}); len(few) < most {
					few = append(few, found)
				} else {
					found.mark()
				}
			}
		})
		if err != nil {
			return err
		}
	}
	slices.SortFunc(few, func(a, b suspect) int { return cmp.Compare(a.entry, b.entry) })
	for i, s := range few {
		if len(few) == most || i > 0 && few[i-1].hash() == s.hash() || i+1 < len(few) && few[i+1].hash() == s.hash() {
			s.mark()
		}
	}
	return nil
}

// Suspects appends, after Sift, the positions among n rows of those whose keys may repeat.
func (s *Sieve) Suspects(positions []uint32, first int64, n int) []uint32 {
	for i := 0; i < n; {
		row := uint32(first + int64(i))
		word := s.suspects[row/64].Load() >> (row % 64)
		if word == 0 {
			i += int(64 - row%64)
		} else if i += bits.TrailingZeros64(word); i < n {
			positions = append(positions, uint32(i))
			i++
		}
	}
	return positions
}

// Release gives up the entries.
func (s *Sieve) Release() {
	for i := range s.buckets {
		s.buckets[i].Release()
	}
}
