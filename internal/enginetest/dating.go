package enginetest

import (
	"fmt"
	"time"
	_ "time/tzdata" // tests name zones that the machine may lack

	"dqsweep/catalog"
)

// The days span the start of daylight saving time in North America.
const (
	firstDay = catalog.Period(20240307)
	lastDay  = catalog.Period(20240312)
	// firstMonth puts a new year inside a window.
	firstMonth = catalog.Period(20231100)
)

// Each dating gives the rows their periods, and adds the last columns.
var datings = []func(*generator){
	func(g *generator) { g.dateByPartition(firstDay, "dt", pick(g.Rand, "date", "string")) },
	func(g *generator) { g.dateByColumn("timestamp") },
	func(g *generator) { g.dateByPartition(firstMonth, "month", "string") },
	func(g *generator) { g.dateByColumn("date") },
	(*generator).snapshot,
	func(g *generator) { g.dateByColumn(pick(g.Rand, "timestamp", "timestamp_ntz")) },
}

// schedule spreads the rows in order over six periods, one of them empty, and leaves
// a few undated. Some periods are only there to be looked back on.
func (g *generator) schedule(first catalog.Period) {
	const periods = 6
	empty, undatedShare := g.IntN(periods), pick(g.Rand, 0, 0.05, 0.05)
	for i := range g.rows {
		n := i * (periods - 1) / len(g.rows)
		if n >= empty {
			n++
		}
		if g.Float64() >= undatedShare {
			g.rows[i].period = first.Add(n)
		}
	}
	if !oneIn(g.Rand, 4) {
		g.periods = append(g.periods, catalog.Undated)
	}
	for n := g.IntN(3); n < periods; n++ {
		if n == periods-1 || !oneIn(g.Rand, 6) {
			g.periods = append(g.periods, first.Add(n))
		}
	}
}

func (g *generator) dateByPartition(first catalog.Period, name, typeName string) {
	g.schedule(first)
	g.add(catalog.Column{Name: name, Type: catalog.ParseType(typeName), Partition: true}, func(row int) catalog.Value {
		if g.rows[row].period == catalog.Undated {
			return null
		}
		return catalog.Value{Text: g.rows[row].period.String()}
	})
	g.subpartition()
}

func (g *generator) dateByColumn(typeName string) {
	g.schedule(firstDay)
	column, zone := g.column("Happened", typeName), time.UTC
	if column.Type.Kind == catalog.Timestamp {
		zone = g.options.Zone
	}
	g.dateColumn = column.Name
	strays := oneIn(g.Rand, 2)
	g.add(column, func(i int) catalog.Value {
		r := &g.rows[i]
		if r.period == catalog.Undated {
			return null
		}
		year, month, day := r.period.Time().Date()
		start, end := time.Date(year, month, day, 0, 0, 0, 0, zone), time.Date(year, month, day+1, 0, 0, 0, 0, zone)
		within := start.Add(time.Duration(g.Int64N(int64(end.Sub(start)))).Truncate(time.Second))
		moment := pick(g.Rand, within, within, within, start, end.Add(-time.Millisecond))
		if strays && oneIn(g.Rand, 30) {
			moment = must(column.Type.ParseTime(pick(g.Rand, farTimes...), time.UTC))
		}
		r.period = catalog.Day(moment.In(zone))
		return catalog.Value{Text: column.Type.FormatTime(moment)}
	})
	g.subpartition()
}

func (g *generator) snapshot() {
	g.periods = []catalog.Period{lastDay}
	for i := range g.rows {
		g.rows[i].period = lastDay
	}
	g.subpartition()
}

// subpartition may add a partition column that has nothing to do with the date.
func (g *generator) subpartition() {
	if oneIn(g.Rand, 4) {
		return
	}
	column, texts := g.column("region", "string"), []string{"a/b:c=d%", "Москва центр", "x+y", "100%25", "north"}
	if g.options.Hostile {
		texts = append(texts, "Can't", `back\slash`, "${x}", "[a,b]*?")
	}
	if oneIn(g.Rand, 4) {
		column.Type, texts = catalog.ParseType("int"), []string{"-1", "0", "7", "23"}
	}
	column.Partition, texts = true, shuffled(g.Rand, texts)
	g.add(column, func(int) catalog.Value {
		return pick(g.Rand, null, catalog.Value{Text: texts[0]}, catalog.Value{Text: texts[1]})
	})
}

// folder returns the name that Hive gives a partition's folder.
func folder(column string, value catalog.Value) string {
	if value.Null {
		return escape(column) + "=__HIVE_DEFAULT_PARTITION__"
	}
	return escape(column) + "=" + escape(value.Text)
}

func escape(text string) (escaped string) {
	for _, r := range text {
		switch r {
		case '"', '#', '%', '\'', '*', '/', ':', '=', '?', '\\', '{', '[', ']', '^':
			escaped += fmt.Sprintf("%%%02X", r)
		default:
			escaped += string(r)
		}
	}
	return escaped
}
