package broker

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/printable"
)

// What a broker and a safegh in front of it tell each other.
const (
	dryRunHeader = "X-Safegh-Dry-Run"
	reportHeader = "X-Safegh-Finding"
	// asGhHeader has a literal ID judged as one in a variable. Any client could move it into one, so it gains nothing.
	asGhHeader = "X-Safegh-As-Gh"
	// noIDsHeader has a refusal worded without node IDs.
	noIDsHeader = "X-Safegh-No-Ids"
	// homeHeader names the client's home folder. An older broker would pass it on
	// to GitHub, so it is sent only with a write whose text holds that folder anyway.
	homeHeader = "X-Safegh-Home"
	// originHeader has the client's session and folder. No broker passes on a header with an underscore.
	originHeader = "X-Safegh_origin"
)

func putReport(header http.Header, report gate.Report) {
	if text, _ := json.Marshal(report); string(text) != "{}" { // plain data
		header.Set(reportHeader, url.QueryEscape(string(text)))
	}
}

// A Relay is the [gate.Upstream] over a socket that a broker may be listening on.
type Relay struct {
	Transport http.RoundTripper
	// Connected is set if one is known to be. Otherwise a rehearsal could reach GitHub.
	Connected bool
	// AsGh is set when safegh stands in for gh in scripts.
	AsGh bool
	// HandBuilt reports whether the command builds its own requests, which a broker assumes of all.
	HandBuilt func() bool
	// TypesNoIDs, Home and Origin are those of the [gate.Caller].
	TypesNoIDs func() bool
	Home       string
	Origin     func() journal.Origin
	// StepsAfter is [gate.Caller.StepsAfter].
	StepsAfter func(*write.Write) []string
}

// request returns a copy of r's, with what a broker should know of this client.
func (relay Relay) request(r *write.Request) *http.Request {
	req := r.HTTP.Clone(r.HTTP.Context())
	if relay.Connected && relay.AsGh {
		req.Header.Set(asGhHeader, "1")
	}
	if relay.Connected && relay.TypesNoIDs() {
		req.Header.Set(noIDsHeader, "1")
	}
	if relay.Connected && r.Write != nil && slices.ContainsFunc(r.Write.Texts, relay.holdsHome) {
		req.Header.Set(homeHeader, url.QueryEscape(relay.Home))
	}
	if relay.Connected && r.Write != nil {
		text, _ := json.Marshal(relay.Origin()) // plain data
		req.Header.Set(originHeader, url.QueryEscape(string(text)))
		putLater(req, relay.StepsAfter(r.Write))
	}
	return req
}

// originOf returns what a client says of itself. One that says nothing, or garbles it, has no origin.
func originOf(req *http.Request) (origin journal.Origin) {
	text, _ := url.QueryUnescape(req.Header.Get(originHeader))
	_ = json.Unmarshal([]byte(text), &origin)
	return origin
}

func (relay Relay) holdsHome(text write.Text) bool {
	return strings.Contains(text.Value, strings.TrimRight(relay.Home, "/"))
}

// Send takes the broker's report, if there is one, out of the response.
func (relay Relay) Send(r *write.Request) (*http.Response, gate.Report, error) {
	resp, err := relay.Transport.RoundTrip(relay.request(r))
	if err != nil {
		return nil, gate.Report{}, err
	}
	report, _ := relay.takeReport(resp)
	if report.Refusal != nil {
		_ = resp.Body.Close()
		return nil, report, nil
	}
	return resp, report, nil
}

// Rehearse has the broker judge a write and not send it.
func (relay Relay) Rehearse(r *write.Request) gate.Report {
	if !relay.Connected {
		return gate.Report{}
	}
	req := relay.request(r)
	req.Header.Set(dryRunHeader, "1")
	isUpload := r.Write.Streamed && r.Write.API == write.REST && r.Write.Malformed == ""
	if isUpload { // which no rule reads
		req.Body, req.ContentLength, req.TransferEncoding = http.NoBody, 0, nil
	}
	resp, err := relay.Transport.RoundTrip(req)
	if err == nil {
		defer resp.Body.Close()
		if report, ok := relay.takeReport(resp); ok {
			return report
		}
		err = errors.New(resp.Status)
	}
	reason := fmt.Sprintf("the broker gave no verdict on %s: %v", r.Write.Name(), err)
	check := decision.Run("This checks the connection", "safegh", "doctor")
	return gate.Report{Refusal: decision.Refuse(decision.UnknownTarget, reason).Offer(check)}
}

func (relay Relay) takeReport(resp *http.Response) (report gate.Report, ok bool) {
	text, err := url.QueryUnescape(resp.Header.Get(reportHeader))
	if err != nil || json.Unmarshal([]byte(text), &report) != nil {
		return gate.Report{}, false
	}
	resp.Header.Del(reportHeader)
	if report.Refusal != nil {
		report.Refusal = relay.adopt(report.Refusal)
	}
	return report, true
}

// adopt makes a broker's refusal one of this process's own.
func (relay Relay) adopt(refusal *decision.Decision) *decision.Decision {
	ways := refusal.Ways
	if len(ways) == 0 { // an older broker sends only sentences
		ways = decision.Advise(refusal.Hints...)
	}
	if refusal.Rule == decision.ForeignOwner && !relay.HandBuilt() {
		ways = slices.DeleteFunc(ways, func(way decision.Way) bool { return way.Kind == decision.Route })
	}
	return decision.Refuse(printable.Line(refusal.Rule), refusal.Reason).Offer(ways...)
}
