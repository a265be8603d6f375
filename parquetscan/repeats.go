package parquetscan

import (
	"sync"

	"dqsweep/measure"
	"dqsweep/parquetscan/internal/crew"
	"dqsweep/parquetscan/internal/keyed"
)

// repeatGauge answers Duplicates and Replays. The keys of earlier periods are marked.
type repeatGauge struct {
	*setting
	job  *job
	key  []int
	keys *keyed.Set
}

func repeats(s setting) func(*scan) gauge {
	key := positions(s.table, s.Key)
	return func(in *scan) gauge {
		return &repeatGauge{setting: &s, job: in.job, key: key, keys: keyed.NewSet(in.buckets)}
	}
}

func (g *repeatGauge) add(b *batch) {
	b.keys.Build(b.columns, g.key, b.rows)
	for row := range b.rows {
		g.keys.Add(b.store, b.keys.Row(row), nil, b.earlier)
	}
}

func (g *repeatGauge) merge(other gauge) { g.keys.Take(other.(*repeatGauge).keys) }

func (g *repeatGauge) result(w *crew.Worker) (m measure.Measurement, err error) {
	var mu sync.Mutex
	all, replays := sampler{setting: g.setting}, g.Kind == measure.Replays
	grouper := g.job.grouper
	grouper.OnlyRepeated = true
	err = grouper.Group(g.job.ctx, w, func(groups *keyed.Groups) error {
		var rows, keys int64
		some := sampler{setting: g.setting}
		for key, group := range groups.All() {
			repeated := group.Rows - 1
			if replays {
				if repeated = group.Rows; !group.Marked {
					continue
				}
			}
			if repeated > 0 {
				rows, keys = rows+repeated, keys+1
				some.offerKey(key)
			}
		}
		mu.Lock()
		defer mu.Unlock()
		m.Count, m.Keys = m.Count+rows, m.Keys+keys
		all.merge(&some)
		return nil
	}, g.keys)
	m.Samples = all.samples(0)
	return m, err
}

func (g *repeatGauge) release() { g.keys.Release() }
