// Package keyed finds the equal keys among more records than fit in memory.
//
// Records are scattered over buckets by a hash of their key, and each bucket is
// then grouped in a table small enough for the processor's cache. A hash only
// says where to look: keys are equal when their bytes are.
//
// A record is two uvarints, the key's length and twice the payload's length plus
// the mark, and then the key and the payload.
package keyed

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"dqsweep/parquetscan/internal/spool"
)

// MaxBuckets keeps the buckets' open blocks within the processor's reach.
const MaxBuckets = 256

// Set is a list of records, written by one goroutine.
type Set struct {
	buckets []spool.Spool
	// seed differs at each level of splitting, so that a split divides a bucket.
	seed uint64
}

// NewSet returns an empty set. The number of buckets is a power of two.
func NewSet(buckets int) *Set { return &Set{buckets: make([]spool.Spool, buckets)} }

// Buckets returns the number of buckets. Sets that are grouped together have the same.
func (s *Set) Buckets() int { return len(s.buckets) }

// Add adds a record. A marked one is not counted: it only shows that its key occurs elsewhere.
func (s *Set) Add(store *spool.Store, key, payload []byte, marked bool) {
	bucket := &s.buckets[0]
	if len(s.buckets) > 1 {
		bucket = &s.buckets[xxh3.HashSeed(key, s.seed)&uint64(len(s.buckets)-1)]
	}
	rest := uint64(2 * len(payload))
	if marked {
		rest++
	}
	if len(key) < 0x80 && rest < 2 {
		record := bucket.Extend(store, 2+len(key))
		record[0], record[1] = byte(len(key)), byte(rest)
		copy(record[2:], key)
		return
	}
	var scratch [2 * binary.MaxVarintLen64]byte
	header := binary.AppendUvarint(binary.AppendUvarint(scratch[:0], uint64(len(key))), rest)
	record := bucket.Extend(store, len(header)+len(key)+len(payload))
	copy(record[copy(record, header):], key)
	copy(record[len(header)+len(key):], payload)
}

// next cuts the first record off some.
func next(records []byte) (key, payload []byte, marked bool, rest []byte) {
	if size := int(records[0]); size < 0x80 && records[1] < 2 {
		return records[2 : 2+size], nil, records[1] == 1, records[2+size:]
	}
	keySize, n := binary.Uvarint(records)
	payloadSize, m := binary.Uvarint(records[n:])
	records = records[n+m:]
	end := keySize + payloadSize/2
	return records[:keySize], records[keySize:end], payloadSize&1 == 1, records[end:]
}

// Take moves another set's records into this one, after the last has been added.
func (s *Set) Take(other *Set) {
	for i := range s.buckets {
		s.buckets[i].Take(&other.buckets[i])
	}
}

// Release empties the set.
func (s *Set) Release() {
	for i := range s.buckets {
		s.buckets[i].Release()
	}
}
