package results_test

import (
	"encoding/json"
	"errors"
	"testing"
	"time"

	"dqsweep/catalog"
	"dqsweep/results"
)

var emptyObject = json.RawMessage(`{}`)

func openIncident(ledger *results.Ledger) error {
	incident := results.Incident{Scope: results.Scope{Check: "rows"}, State: "open", Status: results.Fail, First: day, Last: day, Detail: emptyObject}
	if err := ledger.Save(&incident); err != nil {
		return err
	}
	return ledger.Queue(results.Alert{Route: "team", Incident: incident.ID, Body: emptyObject})
}

func (s store) incidents(resolvedToo bool) []results.Incident {
	found, err := s.Incidents(s.t.Context(), resolvedToo)
	check(s.t, err)
	return found
}

func (s store) waiting(route string) []results.Alert {
	found, err := s.Waiting(s.t.Context(), route)
	check(s.t, err)
	return found
}

func TestTheLedgerLoadsTheIncidentsThatMatter(t *testing.T) {
	eachStore(t, func(t *testing.T, s store) {
		check(t, s.Commit(t.Context(), "db.other", nil, openIncident))
		var saved []results.Incident
		check(t, s.Commit(t.Context(), "db.t", nil, func(ledger *results.Ledger) error {
			for _, last := range []catalog.Period{20240101, 20240102, 20240131, 20240103} {
				incident := results.Incident{Table: "db.t", Segment: `{"a":1}`, State: "resolved", Status: results.Warn, Last: last, Detail: emptyObject}
				check(t, ledger.Save(&incident))
				saved = append(saved, incident)
			}
			saved[1].State, saved[1].Detail = "stopped", json.RawMessage(`{"n":1}`)
			check(t, ledger.Save(&saved[1]))
			found, err := ledger.Incidents(20240115)
			equal(t, found, saved[1:]) // the unresolved, the recent and the latest
			return err
		}))
		equal(t, s.incidents(true)[1:], saved)
		equal(t, s.incidents(false)[1:], saved[1:2])
	})
}

func TestAlertsWaitUntilSentOrWithdrawn(t *testing.T) {
	eachStore(t, func(t *testing.T, s store) {
		check(t, s.Commit(t.Context(), "db.t", nil, openIncident))
		digest := results.Alert{Route: "boss", Once: "daily", Body: emptyObject}
		check(t, s.Queue(t.Context(), digest))
		check(t, s.Queue(t.Context(), digest))
		equal(t, len(s.waiting("")), 2)
		equal(t, s.waiting("boss"), []results.Alert{{ID: 2, Queued: noon, Route: "boss", Once: "daily", Body: emptyObject}})

		check(t, s.Sent(t.Context(), []int64{2}))
		check(t, s.Queue(t.Context(), digest))
		equal(t, len(s.waiting("boss")), 0)
		check(t, s.Commit(t.Context(), "db.t", nil, func(ledger *results.Ledger) error { return ledger.Withdraw(s.waiting("team")[0].Incident, "team") }))
		equal(t, len(s.waiting("")), 0)
	})
}

func TestAnAlertAwaitsItsRun(t *testing.T) {
	eachStore(t, func(t *testing.T, s store) {
		finishing, crashing := s.begin(), s.begin()
		check(t, s.Queue(t.Context(), results.Alert{Route: "team", Await: finishing, Body: emptyObject}))
		check(t, s.Queue(t.Context(), results.Alert{Route: "team", Await: crashing, Body: emptyObject}))
		equal(t, len(s.waiting("")), 0)
		check(t, s.FinishRun(t.Context(), finishing))
		equal(t, len(s.waiting("")), 1)
		s.clock.Set(noon.Add(6 * time.Hour))
		equal(t, len(s.waiting("")), 2)
	})
}

func TestALeaseHasOneHolder(t *testing.T) {
	eachStore(t, func(t *testing.T, s store) {
		lease := func(route, holder string, term time.Duration, want bool) {
			t.Helper()
			held, err := s.Lease(t.Context(), route, holder, term)
			check(t, err)
			equal(t, held, want)
		}
		lease("team", "a", time.Minute, true)
		lease("team", "b", time.Minute, false)
		lease("team", "b", 0, false)
		lease("boss", "b", time.Minute, true)
		lease("team", "a", 0, true)
		lease("team", "b", time.Minute, true)
		s.clock.Set(noon.Add(59 * time.Second))
		lease("team", "a", time.Minute, false)
		s.clock.Set(noon.Add(time.Minute)) // b has crashed
		lease("team", "a", time.Minute, true)
		lease("team", "b", time.Minute, false)
	})
}

func TestNotes(t *testing.T) {
	eachStore(t, func(t *testing.T, s store) {
		check(t, s.Commit(t.Context(), "db.t", nil, func(ledger *results.Ledger) error {
			return errors.Join(ledger.Note("a", "1"), ledger.Note("a", "2"), ledger.Note("b", "3"), ledger.Note("b", ""))
		}))
		for table, want := range map[string]map[string]string{"db.t": {"a": "2"}, "db.other": {}} {
			notes, err := s.Notes(t.Context(), table)
			check(t, err)
			equal(t, notes, want)
		}
	})
}
