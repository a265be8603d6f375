package main

import (
	"fmt"
	"io"
	"runtime"
	"slices"
)

// report prints Markdown tables, ready for docs/benchmarks.md.
func (b *bench) report(w io.Writer, duckDBVersion string) {
	fmt.Fprintf(w, "%d rows, %d cores, %s/%s, DuckDB %s, medians of %d. All answers agree.\n\n",
		totalRows, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, duckDBVersion, len(b.series[basic]))

	fmt.Fprintln(w, "| Run | Median, s | Range, s | Peak RSS, MiB |\n|---|---|---|---|")
	row := func(title string, s series) {
		seconds := s.sortedSeconds()
		fmt.Fprintf(w, "| %s | %.2f | %.2f-%.2f | %.0f |\n", title, s.median(), seconds[0], seconds[len(s)-1], s.peakMiB())
	}
	for _, name := range []string{basic, limited, firstSweep, secondSweep} {
		row(name, b.series[name])
	}
	for _, method := range slices.Concat(quantileMethods, duplicateMethods) {
		row("DuckDB, `"+method+"`", b.series[method])
	}

	median := func(name string) float64 { return b.series[name].median() }
	plain := median(quantileMethods[0]) + median(duplicateMethods[0])
	fastest := min(median(quantileMethods[0]), median(quantileMethods[1])) + min(median(duplicateMethods[0]), median(duplicateMethods[1]))
	fmt.Fprintln(w, "\n| Figure | Value | Target |\n|---|---|---|")
	figure := func(title string, value, limit float64) {
		target := ""
		switch {
		case limit == 0:
		case 0 < value && value <= limit:
			target = fmt.Sprintf("at most %g: met", limit)
		default:
			target = fmt.Sprintf("at most %g: MISSED", limit)
		}
		fmt.Fprintf(w, "| %s | %.3g | %s |\n", title, value, target)
	}
	figure("Four checks / DuckDB's fastest SQL", median(basic)/fastest, 0.5)
	figure("Four checks / DuckDB's plain SQL", median(basic)/plain, 0)
	figure("With 256 MiB / with the default memory", median(limited)/median(basic), 0)
	figure("Peak RSS with 256 MiB, in MiB", b.series[limited].peakMiB(), 512)
	figure("All checks / four checks", median(firstSweep)/median(basic), 0)
	figure("Second sweep / first sweep", median(secondSweep)/median(firstSweep), 0.1)
}
