package broker

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/safegh/safegh/ghwrap/internal/door"
	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/gitwire"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/socket"
)

// A visit is one request of one client.
type visit struct {
	*Broker
	w      http.ResponseWriter
	req    *http.Request
	room   room
	gate   *gate.Gate
	status door.Status

	push   *gitwire.Push // if that is what the request is
	answer *meteredBody  // once there is one
}

// newVisit gives the request a gate of its own, so that nothing which was looked up goes stale.
func (b *Broker) newVisit(w http.ResponseWriter, req *http.Request) *visit {
	peer := socket.Peer(req)
	dryRun := req.Header.Get(dryRunHeader) != ""
	ids := gate.NoLiteralIDs
	if req.Header.Get(asGhHeader) != "" {
		ids = gate.SeenIDs
	}
	req.Header.Del(asGhHeader)
	typesNoIDs := req.Header.Get(noIDsHeader) != ""
	req.Header.Del(noIDsHeader)
	home, _ := url.QueryUnescape(req.Header.Get(homeHeader)) // a client that garbles it only goes without the check
	req.Header.Del(homeHeader)
	origin := originOf(req)
	v := &visit{Broker: b, w: w, req: req, room: b.rooms.of(peer), status: door.ForGh}
	if isOnNetwork := peer.Name != ""; isOnNetwork {
		v.status = door.ForAnyClient
	}
	v.gate = gate.New(gate.Config{
		Checks: b.checks(ids, dryRun),
		Scope:  b.scope,
		Caller: gate.Caller{
			UID: &peer.UID, Client: peer.Name,
			Home: home, Instead: routesInstead, TypesNoIDs: func() bool { return typesNoIDs },
			Origin: func() journal.Origin { return origin }, Later: laterOf(req),
		},
		Store:    new(gate.StateFolder),
		Upstream: gate.Direct{RoundTripper: door.Send(v.toGitHub)},
		Lookups:  b.upstream,
		Setting:  b.setting,
		Created:  &b.created,
		DryRun:   dryRun,
		Redact:   func(answer []byte) { b.mask(answer) },
	})
	return v
}

// routesInstead takes each write for a hand-built one, since a broker does not see the command.
func routesInstead(c *gate.Case, _ repo.Name) []decision.Way { return gate.Routes(c.Write) }

func (v *visit) serve() { v.status.Forward(v.w, v.req, v.throughGate, v.refuse) }

func (v *visit) throughGate(req *http.Request) (*http.Response, error) {
	if refusal := v.authorize(req); refusal != nil {
		v.report(v.gate.Refuse(req.Context(), req.Method+" "+req.URL.Host+req.URL.Path, "", refusal))
		return nil, refusal
	}
	r := v.readWithinRoom(req)
	v.push = r.Push
	resp, record, err := v.gate.Do(r)
	if v.answer != nil {
		v.answer.stream()
	}
	if resp != nil {
		v.inspectAnswer(resp)
	}
	if record != nil {
		v.report(record)
	}
	return resp, err
}

func (v *visit) readWithinRoom(req *http.Request) *write.Request {
	if req.Body != nil {
		body := v.room.meterRequest(req)
		defer body.stream()
	}
	return write.Read(req, v.sites)
}

func (v *visit) toGitHub(req *http.Request) (*http.Response, error) {
	resp, err := v.upstream.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	resp.Header.Del(reportHeader) // only the broker may speak for the broker
	v.answer = v.room.meterAnswer(req.Context(), resp)
	return resp, nil
}

// report tells a safegh in front of the broker what became of its write.
func (v *visit) report(record *gate.Record) {
	report := gate.Report{Target: record.Target, Check: record.Check, Held: record.Held, Remarks: record.Remarks}
	report.Entry, report.Change, report.URL = record.ID, record.Change, record.URL
	for _, warning := range record.Warnings {
		report.Warnings = append(report.Warnings, warning.Decision)
	}
	if record.Refusal != nil {
		report.Refusal = addressed(record.Refusal)
	} else if record.Outcome == journal.Failed {
		report.Failure = record.Detail
	}
	putReport(v.w.Header(), report)
}

// refuse gives the whole refusal, since the client may have no safegh to print it.
func (v *visit) refuse(refusal *decision.Decision) {
	v.status.Refuse(v.w, v.req, v.push, addressed(refusal))
}

// addressed says whose grant counts.
func addressed(refusal *decision.Decision) *decision.Decision {
	ways := slices.Clone(refusal.Ways)
	for i, way := range ways {
		if way.Kind == decision.Grant {
			ways[i].Kind = decision.BrokersGrant
		}
	}
	return refusal.WithWays(ways...)
}
