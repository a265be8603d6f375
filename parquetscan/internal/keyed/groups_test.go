package keyed

import (
	"strconv"
	"testing"

	"github.com/zeebo/xxh3"
)

func TestKeysWithEqualHashesStayApart(t *testing.T) {
	seen := map[uint64]string{}
	var first, second string
	for i := 0; first == ""; i++ {
		second = strconv.Itoa(i)
		tag := xxh3.HashString(second) >> 32
		first, seen[tag] = seen[tag], second
	}
	var groups Groups
	if _, err := groups.build(nil, 1<<20); err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{first, second, first} {
		groups.group([]byte(key)).Rows++
	}
	if a, b := groups.group([]byte(first)).Rows, groups.group([]byte(second)).Rows; a != 2 || b != 1 {
		t.Errorf("%s has %d rows and %s has %d, want 2 and 1", first, a, second, b)
	}
}
