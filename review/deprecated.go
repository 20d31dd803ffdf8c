package review

import "net/http"

// A Gate is a [Guard] that is asked what became of its last write.
//
// Deprecated: The last write may be another caller's. Use a [Guard], whose
// HTTP client reports each write's own outcome as an [UnknownOutcome].
type Gate interface {
	Guard
	// Unsure reports whether the last write may have landed although it returned an error.
	Unsure() bool
	// Confirm records that it did.
	Confirm(url string)
}

// NewClient returns a client that sends its requests with client, through gate.
//
// Deprecated: Use [New].
func NewClient(site Site, client *http.Client, gate Gate) *Client {
	c := New(Options{Site: site, HTTP: client, Guard: gate})
	if gate == nil {
		return c
	}
	c.doubt = func(err error) UnknownOutcome {
		if !gate.Unsure() {
			return nil
		}
		return doubted{error: err, confirm: gate.Confirm}
	}
	return c
}
