package gate

import (
	"net/http"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
)

// An Upstream is the way on to GitHub, on which there may be another gate.
type Upstream interface {
	// Send sends a request once. If the report has a refusal, there is no response.
	Send(*write.Request) (*http.Response, Report, error)
	// Rehearse says what would be made of a write, and does not send it.
	Rehearse(*write.Request) Report
}

// A Report is what a gate further on made of one request. It is empty if there is none.
type Report struct {
	Target   string               `json:"target,omitempty"`
	Check    string               `json:"check,omitempty"`
	Failure  string               `json:"failure,omitempty"` // if the write is known not to have been carried out
	Refusal  *decision.Decision   `json:"refusal,omitempty"`
	Held     string               `json:"held,omitempty"` // the ID under which a refused write waits
	Warnings []*decision.Decision `json:"warnings,omitempty"`
	Remarks  []string             `json:"remarks,omitempty"`
	// Entry is the write's ID in that gate's journal, and Change and URL are what the entry has.
	Entry  string `json:"entry,omitempty"`
	Change string `json:"change,omitempty"`
	URL    string `json:"url,omitempty"`
}

// Direct is the upstream that has no gate on it.
type Direct struct{ http.RoundTripper }

// Send is RoundTrip.
func (d Direct) Send(r *write.Request) (*http.Response, Report, error) {
	resp, err := d.RoundTrip(r.HTTP)
	return resp, Report{}, err
}

// Rehearse has nobody to ask.
func (Direct) Rehearse(*write.Request) Report { return Report{} }
