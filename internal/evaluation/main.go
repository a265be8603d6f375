// Evaluation measures how often the checks that learn from history raise a false
// alarm, and how often they miss a fault. It prints the tables of docs/history.md:
//
//	go run ./internal/evaluation -shared ../shared
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
)

func main() {
	shared := flag.String("shared", "../shared", "the folder that holds transport/")
	list := flag.Bool("list", false, "list each warning that is counted")
	flag.Parse()
	if err := report(context.Background(), os.Stdout, *shared, *list); err != nil {
		log.Fatal(err)
	}
}

func report(ctx context.Context, out io.Writer, shared string, list bool) error {
	data, err := readTransport(ctx, shared)
	if err != nil {
		return err
	}
	all := []series{data.rowCounts("nyc.flights"), data.rowCounts("nyc.weather")}
	for _, first := range []int{2014, 2008, 2002} {
		for _, s := range []series{data.bus, data.rail} {
			s.name += fmt.Sprintf(" %d-%d", first, first+5)
			all = append(all, s.between(first, first+5))
		}
	}
	fmt.Fprint(out, "| Series | Days | Untouched | ×0.5 | ×2 | ×0.7 |\n|---|--:|--:|--:|--:|--:|\n")
	for _, s := range append(all, syntheticSeries()...) {
		score := s.score()
		fmt.Fprintf(out, "| %s | %d | %.1f%% | %.1f%% | %.1f%% | %.1f%% |\n", s.name, score.days, 100*score.untouched, 100*score.halved, 100*score.doubled, 100*score.dented)
	}

	fmt.Fprint(out, "\n| Table | Days | With a warning from history |\n|---|--:|--:|\n")
	for _, table := range []string{"nyc.flights", "nyc.weather"} {
		warned, days := noise(data.nyc, table)
		fmt.Fprintf(out, "| %s | %d | %d (%.1f%%) |\n", table, days, warned, 100*float64(warned)/float64(days))
	}
	for _, r := range data.nyc {
		if list && fromHistory(r) {
			fmt.Fprintln(out, r.Table, r.Period, r.Check, r.Message)
		}
	}
	return nil
}
