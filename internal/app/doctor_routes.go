package app

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"dqsweep/internal/alerts"
	"dqsweep/internal/output"
)

// routeProbes try each route of alerts, and send nothing.
func (d *doctor) routeProbes() []probe {
	probes := []probe{{"alerts", d.tryAlerts}}
	for _, route := range d.Alerts.Routes {
		probes = append(probes, probe{"route " + route.Name, func(ctx context.Context) (string, error) {
			return d.notifier(d.store).Probe(ctx, route)
		}})
	}
	return probes
}

func (d *doctor) tryAlerts(ctx context.Context) (string, error) {
	if len(d.Alerts.Routes) == 0 {
		return "", unused("the environment " + d.Env + " has no routes, so it alerts nobody")
	}
	text := output.Count(len(d.Alerts.Routes), "route")
	if d.store != nil {
		waiting, err := d.store.Waiting(ctx, "")
		if err != nil {
			return "", err
		}
		if len(waiting) > 0 {
			text += fmt.Sprintf("; %s waiting, the oldest since %s", output.Count(len(waiting), "alert"), d.localTime(waiting[0].Queued))
		}
	}
	products := map[string]bool{"": true}
	for _, table := range d.sheet {
		products[table.Product] = true
	}
	for _, product := range slices.Sorted(maps.Keys(products)) {
		switch {
		case slices.ContainsFunc(d.Alerts.Routes, func(route alerts.Route) bool { return d.Alerts.Hears(route, product) }):
		case product == "":
			text += "; none for tables with no product"
		default:
			text += "; none for the product " + product
		}
	}
	if d.Sheet == "" || d.sheet != nil { // or else the sheet's own probe has told what is wrong
		for _, err := range d.Alerts.UnknownProducts(d.sheet) {
			text += "; " + err.Error()
		}
	}
	return text, nil
}
