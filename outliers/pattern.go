package outliers

import "math"

// removePattern brings every place in the cycle to the judged period's, and returns
// how many figures it fitted. It is a median polish: each place's median departure
// from its own cycle's level, which a change of level between cycles does not disturb.
func (f *fit) removePattern(cycle int) (fitted int) {
	if cycle == 1 {
		return 0
	}
	var places, rounds [Memory]uint8
	// A first guess, from the latest cycles alone, lets a cycle with gaps be compared with a whole one.
	var latest pattern
	for i := f.n - 1; i >= 0; i-- {
		age := uint32(f.ages[i])
		places[i], rounds[i] = uint8(age%uint32(cycle)), uint8((age-1)/uint32(cycle))
		latest.add(places[i], f.values[i], minWeeks)
	}
	guess, _ := latest.medians()

	var departures pattern
	for end := f.n; end > 0 && departures.full < cycle; {
		var buffer [year]float64
		start, round := end, buffer[:0]
		for start > 0 && rounds[start-1] == rounds[end-1] && len(round) < cycle {
			start--
			round = append(round, f.values[start]-guess[places[start]])
		}
		level := median(round)
		for i := start; i < end; i++ {
			departures.add(places[i], f.values[i]-level, likePeriods)
		}
		end = start
	}
	effects, known := departures.medians()
	for i := range f.n {
		f.values[i] += effects[0] - effects[places[i]]
	}
	return known - 1
}

// pattern collects a few values for each place in a cycle.
type pattern struct {
	values [year][likePeriods]float64
	counts [year]int
	// full counts the places that have reached their limit.
	full int
}

func (p *pattern) add(place uint8, value float64, limit int) {
	if n := p.counts[place]; n < limit {
		p.values[place][n] = value
		p.counts[place]++
		p.full += int(oneIf(n+1 == limit))
	}
}

// medians returns each place's median, and how many places have one.
func (p *pattern) medians() (medians [year]float64, known int) {
	for place, n := range p.counts {
		if n > 0 {
			medians[place] = median(p.values[place][:n])
			known++
		}
	}
	return medians, known
}

// twinEffect returns the least and the most that the judged period's place in the
// month adds. It is nothing unless the earlier months agree on more than noise.
func (f *fit) twinEffect(t *Timeline, width float64) (least, most float64) {
	var buffer [3]float64
	effects := buffer[:0]
	for i := f.n - 1; i >= 0 && len(effects) < len(buffer); i-- {
		if f.twins[i] {
			effects = append(effects, f.peakAt(i))
		}
	}
	if len(effects) == 0 || len(effects) == 1 && !t.peaks {
		return 0, 0
	}
	effect := median(effects)
	switch lowest, highest := effects[0], effects[len(effects)-1]; {
	case len(effects) > 1 && highest-lowest <= width && math.Abs(effect) > 2*width:
		return effect, effect
	case len(effects) == 2 || !t.peaks:
		effect = median([]float64{lowest, 0, highest}) // all must agree
	}
	if math.Abs(effect) <= width/2 {
		return 0, 0
	}
	// Until every month has shown the same peak, the day may have it or not.
	return min(effect, 0), max(effect, 0)
}

// peakAt returns how far a period stood out from both the periods before it and
// those after it. The first period of a new level does not.
func (f *fit) peakAt(i int) float64 {
	var after [week]float64
	n := copy(after[:], f.values[i+1:f.n])
	if n == 0 {
		return 0
	}
	return median([]float64{f.errors[i], 0, f.values[i] - median(after[:n])})
}
