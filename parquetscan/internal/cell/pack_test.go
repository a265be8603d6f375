package cell

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"dqsweep/catalog"
)

// texts write a value of each type, given a number.
var texts = map[string]func(int64) string{
	"bigint":        func(n int64) string { return fmt.Sprint(n) },
	"double":        func(n int64) string { return fmt.Sprint(float64(n) / 7) },
	"string":        func(n int64) string { return strings.Repeat("x", int(n&3)) + fmt.Sprint(n) },
	"char(12)":      func(n int64) string { return fmt.Sprintf("%012d", n&0xffff) },
	"timestamp":     func(n int64) string { return fmt.Sprintf("2024-01-31 10:%02d:00.%06d", n&31, n&0xffff) },
	"decimal(38,2)": func(n int64) string { return fmt.Sprint(n, strings.Repeat("0", int(n&7)), ".25") },
}

// vectorOf returns n values of so many bits, of which a share is NULL.
func vectorOf(t testing.TB, random *rand.Rand, name string, n, bits int, nulls float64) *Vector {
	v := new(Vector)
	v.Reset(catalog.ParseType(name), n)
	for row := range n {
		value, err := Parse(v.Type, catalog.Value{Text: texts[name](int64(random.Uint64()) >> (64 - bits)), Null: random.Float64() < nulls})
		if err != nil {
			t.Fatal(err)
		}
		v.Set(row, value)
	}
	return v
}

func TestAnyRowsComeOutOfAPackAsTheyWentIn(t *testing.T) {
	for name := range texts {
		for seed := range 128 {
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			n := 1 + random.IntN(200)
			v := vectorOf(t, random, name, n, 1+seed%64, float64(seed%3)/4)
			if seed%5 == 0 {
				dictionary := NewDictionary(v.Type, 1)
				dictionary.Set(0, vectorOf(t, random, name, 1, 20, 0).Append(nil, 0))
				v.Fill(dictionary, n)
			}
			var rows []uint32
			for row := random.IntN(n); row < n; row += 1 + random.IntN(1+seed%20) {
				rows = append(rows, uint32(row))
			}
			var some Vector
			if rest := some.Unpack(v.Type, n, rows, append(v.Pack(nil), "next"...)); string(rest) != "next" {
				t.Fatalf("%s, seed %d: %q follows", name, seed, rest)
			}
			for i, row := range rows {
				if !bytes.Equal(some.Append(nil, i), v.Append(nil, int(row))) {
					t.Fatalf("%s, seed %d: row %d came back otherwise", name, seed, row)
				}
			}
		}
	}
}

func BenchmarkKeyColumn(b *testing.B) {
	for _, name := range []string{"bigint", "timestamp", "string"} {
		v := vectorOf(b, rand.New(rand.NewPCG(1, 1)), name, 4096, 32, 0)
		hashes, room, packed := make([]uint64, 4096), make([]uint64, 4096), v.Pack(nil)
		b.Run("Mix/"+name, func(b *testing.B) {
			for b.Loop() {
				v.Mix(hashes, room)
			}
		})
		b.Run("Pack/"+name, func(b *testing.B) {
			for b.Loop() {
				v.Pack(packed[:0])
			}
		})
	}
}
