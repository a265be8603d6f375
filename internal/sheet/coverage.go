package sheet

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"dqsweep/catalog"
)

// Coverage counts the tables of one product that have what it takes to be watched.
type Coverage struct {
	// Product is empty for the tables that name none.
	Product string `json:"product"`
	Tables  int    `json:"tables"`
	Key     int    `json:"with_key"`
	Owner   int    `json:"with_owner"`
	Recent  int    `json:"with_recent_run"`
}

// Covered is what is known of a table apart from the sheet.
type Covered struct {
	Name string
	// Columns have the tags of their comments.
	Columns   []catalog.Column
	RecentRun bool
}

// Coverage counts tables by product, in the order of the names, with those of no product last.
func (s Sheet) Coverage(tables []Covered) []Coverage {
	byProduct := map[string]Coverage{}
	for _, table := range tables {
		documented := cmp.Or(s[strings.ToLower(table.Name)], &Table{})
		product := strings.ToLower(documented.Product)
		c := byProduct[product]
		c.Product = cmp.Or(c.Product, documented.Product)
		c.Tables++
		if slices.ContainsFunc(slices.Concat(documented.Columns, table.Columns), isKey) {
			c.Key++
		}
		if len(documented.Owners) > 0 {
			c.Owner++
		}
		if table.RecentRun {
			c.Recent++
		}
		byProduct[product] = c
	}
	products := slices.SortedFunc(maps.Values(byProduct), func(a, b Coverage) int { return strings.Compare(a.Product, b.Product) })
	if _, some := byProduct[""]; some {
		products = append(products[1:], products[0])
	}
	return products
}
