package stack_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"dqsweep/internal/alerts"
	"dqsweep/internal/app"
	"dqsweep/internal/config"
	"dqsweep/internal/tabletest"
	"dqsweep/internal/webhook"
)

// The database is Spark's global_temp, so that the shared metastore stays as it is.
func TestTheQueryOfAnAlertFindsItsRowsInSpark(t *testing.T) {
	spark, dir := commonServer(t), t.TempDir()
	folder := filepath.Join(dir, "global_temp")
	const header = "id int,order string,zone string,speed double,at timestamp\n"
	sound := header
	for id := range 100 {
		sound += fmt.Sprintf("%d,A%d,it's,%d,2024-03-01T10:00:00Z\n", id, id, 10+id%10)
	}
	faulty := sound + `1,A1,it's,12,NULL
1,,${x}\,9000,NULL
200,A2x,nowhere,12,NULL
201,NULL,NULL,-1,2024-03-01T10:00:00Z
`
	events := "id int,at timestamp\n1,2024-03-01T23:00:00Z\n1,2024-03-01T23:00:00Z\n2,2024-03-02T00:00:00Z\n2,2024-03-02T00:00:00Z\n3,NULL\n"
	for path, rows := range map[string]string{
		"rides/year=2024/month=03/day=01": faulty, "rides/year=2024/month=03/day=02": faulty, "zones": "code string\nit's\nNULL\n", "events": events,
	} {
		noError(t, tabletest.Write(filepath.Join(folder, path, "part-0"), rows))
	}
	settings := config.Default()
	settings.Warehouse, settings.Sheet, settings.Store = dir, filepath.Join(t.TempDir(), "sheet.csv"), filepath.Join(t.TempDir(), "dqsweep.db")
	noError(t, os.WriteFile(settings.Sheet, []byte(`table,column,key,required,period,min,max,values,pattern,references
global_temp.rides,id,yes,,,,,,,
global_temp.rides,order,,yes,,,,,A\d+,
global_temp.rides,zone,,,,,,"it's,${x}\",,global_temp.zones.code
global_temp.rides,speed,,,,0,60,,,
global_temp.zones,code,,yes,,,,,,
global_temp.events,id,yes,,,,,,,
global_temp.events,at,,,yes,,,,,
`), 0o666))

	var got struct {
		Alerts []struct{ Table, Check, Column, Query string }
	}
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if err := json.NewDecoder(r.Body).Decode(&got); err != nil {
			t.Error(err)
		}
	}))
	settings.Alerts.Urgent, settings.Alerts.Routes = []string{"fail", "warn"}, []alerts.Route{{Name: "hook", Webhook: webhook.Options{URL: hook.URL}}}
	settings.Checks = []string{"not_null", "duplicates", "outliers", "range", "domain", "extra_keys"}
	a := app.New(settings, io.Discard, io.Discard)
	defer a.Close()
	equal(t, errors.Is(a.Check(t.Context(), []string{"*"}, config.Dates{Date: "2024-03-01"}), app.ErrBadData), true)
	hook.Close()

	rows := map[string]int{
		"rides not_null order": 2, "rides duplicates ": 1, "rides outliers speed": 1, "rides range speed": 2, "rides domain order": 2, "rides domain zone": 1,
		"rides extra_keys zone": 2, "zones not_null code": 1, "events duplicates ": 1, "events not_null at": 1,
	}
	statements := []string{"SET spark.sql.session.timeZone=UTC"}
	for _, table := range []string{"rides", "zones", "events"} {
		statements = append(statements, fmt.Sprintf("CREATE OR REPLACE GLOBAL TEMP VIEW %s USING parquet OPTIONS (path 'file://%s')", table, filepath.Join(folder, table)))
	}
	equal(t, len(got.Alerts), len(rows))
	for _, alert := range got.Alerts {
		want := rows[alert.Table[len("global_temp."):]+" "+alert.Check+" "+alert.Column]
		statements = append(statements, fmt.Sprintf("SELECT assert_true(count(*) = %d) FROM (%s)", want, alert.Query))
	}
	spark.Exec(t, append(statements, "DROP VIEW global_temp.rides", "DROP VIEW global_temp.zones", "DROP VIEW global_temp.events")...)
}
