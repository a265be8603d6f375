// Package buffers recycles byte slices, since zeroing and collecting fresh ones
// would be a good part of a scan. It is safe for concurrent use.
package buffers

import (
	"math/bits"
	"sync"
	"unsafe"
)

// Each power of two is cut into four sizes, so at most a fifth of a buffer is wasted.
var pools [64 * 4]sync.Pool

func classOf(n int) (class, size int) {
	n = max(n, 64) - 1
	shift := bits.Len(uint(n)) - 3
	return shift*4 + n>>shift&3, (n>>shift + 1) << shift
}

// Get returns n bytes of any content.
func Get(n int) []byte {
	class, size := classOf(n)
	if buffer, ok := pools[class].Get().(*[]byte); ok {
		return (*buffer)[:n]
	}
	return make([]byte, n, size)
}

// Put gives up a buffer, to which nothing may still point.
func Put(buffer []byte) {
	if class, size := classOf(cap(buffer)); size == cap(buffer) {
		pools[class].Put(&buffer)
	}
}

// Resize returns n bytes of any content, in the given buffer if it has room.
func Resize(buffer []byte, n int) []byte {
	if n <= cap(buffer) {
		return buffer[:n]
	}
	Put(buffer)
	return Get(n)
}

type number interface {
	int32 | uint32 | int64 | uint64
}

// Numbers is Get for n numbers.
func Numbers[T number](n int) []T {
	size := int(unsafe.Sizeof(T(0)))
	buffer := Get(n * size)
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(buffer))), cap(buffer)/size)[:n]
}

// PutNumbers gives up what Numbers returned.
func PutNumbers[T number](numbers []T) {
	Put(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), cap(numbers)*int(unsafe.Sizeof(T(0)))))
}
