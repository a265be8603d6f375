package outliers

// median sorts a few values and returns their median. On so few, and with no NaN
// to order, insertion is several times faster than package slices.
func median(values []float64) float64 {
	for i := 1; i < len(values); i++ {
		v, j := values[i], i
		for ; j > 0 && values[j-1] > v; j-- {
			values[j] = values[j-1]
		}
		values[j] = v
	}
	return middle(values)
}

func middle(sorted []float64) float64 {
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

// replace swaps one of the sorted values for another, and keeps them sorted.
func replace(sorted []float64, old, v float64) {
	i := 0
	for sorted[i] != old {
		i++
	}
	for ; i > 0 && sorted[i-1] > v; i-- {
		sorted[i] = sorted[i-1]
	}
	for ; i < len(sorted)-1 && sorted[i+1] < v; i++ {
		sorted[i] = sorted[i+1]
	}
	sorted[i] = v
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

// partition moves the values below the pivot, or else those equal to it, to the
// front and counts them. The loop has no branch that depends on the values.
func partition(values []float64, pivot float64, equal bool) (n int) {
	for i, v := range values {
		values[i], values[n] = values[n], v
		step := 0
		if v < pivot {
			step = 1
		}
		if equal && v == pivot {
			step = 1
		}
		n += step
	}
	return n
}
