package alerts

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"dqsweep/internal/letter"
	"dqsweep/internal/mail"
	"dqsweep/internal/telegram"
	"dqsweep/internal/webhook"
	"dqsweep/results"
)

const (
	// sendLimit bounds one message, with its pauses and retries. The lease outlasts it.
	sendLimit = 2 * time.Minute
	leaseTerm = 3 * time.Minute
)

// sender is a means of delivery.
type sender interface {
	Fits([]letter.Line) bool
	Send(context.Context, letter.Letter) error
	Probe(context.Context) (string, error)
}

func (n *Notifier) sender(route Route) sender {
	switch {
	case given(route.Telegram):
		return telegram.New(route.Telegram, n.Dir, n.Clock, n.Log.With("route", route.Name))
	case given(route.Mail):
		return mail.New(route.Mail, n.Dir)
	}
	return webhook.New(route.Webhook, n.Dir)
}

// Probe tries a route's secrets and connection, and sends nothing.
func (n *Notifier) Probe(ctx context.Context, route Route) (string, error) {
	return n.sender(route).Probe(ctx)
}

// Delivery is what became of one route's alerts.
type Delivery struct {
	Route    string
	Messages int
	// Busy is set if another process is sending them.
	Busy bool
	// Err says why some still wait.
	Err error
}

// Deliver sends all that is due, on every route at once, and tells of the routes that had any.
func (n *Notifier) Deliver(ctx context.Context) ([]Delivery, error) {
	rows, err := n.Store.Waiting(ctx, "")
	if err != nil {
		return nil, err
	}
	var deliveries []Delivery
	for _, row := range rows {
		if !slices.ContainsFunc(deliveries, func(d Delivery) bool { return d.Route == row.Route }) {
			deliveries = append(deliveries, Delivery{Route: row.Route})
		}
	}
	var group sync.WaitGroup
	for i := range deliveries {
		d := &deliveries[i]
		at := slices.IndexFunc(n.Routes, func(route Route) bool { return route.Name == d.Route })
		if at < 0 {
			n.Log.Warn("alerts wait for a route that is no longer configured; bring its name back to have them sent", "route", d.Route)
			continue
		}
		group.Go(func() {
			defer func() {
				// The results are stored, and their exit code must stand.
				if cause := recover(); cause != nil {
					d.Err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
				}
			}()
			d.Err = n.drain(ctx, n.Routes[at], d)
		})
	}
	group.Wait()
	return slices.DeleteFunc(deliveries, func(d Delivery) bool { return d == Delivery{Route: d.Route} }), nil
}

// drain sends until nothing is due. It looks again after giving up the lease, because
// a process that found the lease taken has left its alerts to this one.
func (n *Notifier) drain(ctx context.Context, route Route, d *Delivery) error {
	sender, holder := n.sender(route), rand.Text()
	for {
		if parcels, err := n.due(ctx, route, sender); err != nil || len(parcels) == 0 {
			return err
		}
		held, err := n.Store.Lease(ctx, route.Name, holder, leaseTerm)
		if d.Busy = err == nil && !held; !held {
			return err
		}
		err = n.sendLeased(ctx, route, sender, holder, d)
		_, releaseErr := n.Store.Lease(context.WithoutCancel(ctx), route.Name, holder, 0)
		if err = cmp.Or(err, releaseErr); err != nil {
			return err
		}
	}
}

func (n *Notifier) sendLeased(ctx context.Context, route Route, sender sender, holder string, d *Delivery) error {
	// What was due before the lease may have been sent by its last holder.
	parcels, err := n.due(ctx, route, sender)
	if err != nil {
		return err
	}
	for _, p := range parcels {
		if held, err := n.Store.Lease(ctx, route.Name, holder, leaseTerm); !held {
			return err
		}
		limited, cancel := context.WithTimeout(ctx, sendLimit)
		err := sender.Send(limited, p.Letter)
		if cancel(); err != nil {
			return err
		}
		d.Messages++
		if err := n.Store.Sent(context.WithoutCancel(ctx), p.rows); err != nil {
			return err
		}
	}
	return nil
}

// due words the alerts that a route should get now, as if the outbox also held some more.
func (n *Notifier) due(ctx context.Context, route Route, sender sender, more ...results.Alert) ([]parcel, error) {
	rows, err := n.Store.Waiting(ctx, route.Name)
	if err != nil {
		return nil, err
	}
	bag, err := n.sort(route, append(rows, more...))
	if err != nil {
		return nil, err
	}
	return n.compose(route, sender, bag), nil
}

// Draft is a message that would be sent.
type Draft struct {
	Route   string `json:"route"`
	Subject string `json:"subject"`
	Text    string `json:"text"`
}

// Preview returns what Deliver would send, after QueueDigests if request has a Kind. It needs no secret and changes nothing.
func (n *Notifier) Preview(ctx context.Context, request DigestRequest) (drafts []Draft, err error) {
	digests, err := n.digests(ctx, request)
	if err != nil {
		return nil, err
	}
	for _, route := range n.Routes {
		own := slices.DeleteFunc(slices.Clone(digests), func(row results.Alert) bool { return row.Route != route.Name })
		parcels, err := n.due(ctx, route, n.sender(route), own...)
		if err != nil {
			return nil, err
		}
		for _, p := range parcels {
			drafts = append(drafts, Draft{route.Name, p.Subject, letter.Text(p.Lines)})
		}
	}
	return drafts, nil
}
