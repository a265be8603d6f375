package keyed

import "testing"

func TestKeysWithEqualHashesStayApart(t *testing.T) {
	var groups Groups
	if _, err := groups.build(nil, 1<<20); err != nil {
		t.Fatal(err)
	}
	const hash = 7
	for _, key := range []string{"a", "b", "a"} {
		groups.group(hash, []byte(key)).Rows++
	}
	if a, b := groups.group(hash, []byte("a")).Rows, groups.group(hash, []byte("b")).Rows; a != 2 || b != 1 {
		t.Errorf("the keys have %d and %d rows, want 2 and 1", a, b)
	}
}
