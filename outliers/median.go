package outliers

// median sorts a few values and returns their median. Counting each one's rank takes
// no branch that depends on them, which makes it several times faster than sorting.
func median(values []float64) float64 {
	var (
		ranks    [16]uint8
		unsorted [16]float64
	)
	for i, v := range values {
		unsorted[i] = v
		rank := uint8(0)
		for j, earlier := range values[:i] {
			before := oneIf(v < earlier)
			ranks[j] += before
			rank += 1 - before
		}
		ranks[i] = rank
	}
	for i, v := range unsorted[:len(values)] {
		values[ranks[i]] = v
	}
	return middle(values)
}

func oneIf(condition bool) (n uint8) {
	if condition {
		n = 1
	}
	return n
}

func middle(sorted []float64) float64 {
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

// replace swaps one of the sorted values for another, and keeps them sorted.
func replace(sorted []float64, old, v float64) {
	var from, to uint8
	for _, value := range sorted {
		from += oneIf(value < old)
		to += oneIf(value < v)
	}
	if to > from {
		to--
		copy(sorted[from:], sorted[from+1:to+1])
	} else {
		copy(sorted[to+1:], sorted[to:from])
	}
	sorted[to] = v
}

// selectMedian reorders many values and returns their upper median, by quickselect.
func selectMedian(values []float64) float64 {
	k := len(values) / 2
	for len(values) > 1 {
		pivot := values[len(values)/2]
		less := partition(values, pivot, false)
		if k < less {
			values = values[:less]
			continue
		}
		done := less + partition(values[less:], pivot, true)
		if k < done {
			return pivot
		}
		values, k = values[done:], k-done
	}
	return values[0]
}

// partition moves the values below the pivot, and perhaps those equal to it, to the
// front and counts them. The loop has no branch that depends on the values.
func partition(values []float64, pivot float64, equal bool) (n int) {
	for i, v := range values {
		values[i], values[n] = values[n], v
		n += int(oneIf(v < pivot) | oneIf(equal)&oneIf(v == pivot))
	}
	return n
}
