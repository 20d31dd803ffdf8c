package fakegithub

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// A Fault replaces the answer to the requests that it matches.
//
//	Fault{Query: "addComment", After: true, Status: 502} // stored, then 502
//	Fault{Method: "PATCH", Location: "https://api.github.com/elsewhere"}
type Fault struct {
	// What to match. An empty field matches anything.
	Method string
	Path   string // part of the decoded path
	Query  string // part of the GraphQL document, such as a mutation's name

	Skip  int           // how many matches to let by first
	Times int           // how many to affect: 0 means one, and Always every one
	After bool          // carry the request out, and only then fail
	Late  time.Duration // fail, and carry the request out this much later

	// What to do: the first of these that is set.
	Hang         bool   // answer nothing until the client gives up
	Stall        bool   // answer 200 and the start of a body, and then nothing
	Drop         bool   // close the connection
	RateLimit    Limit  // answer as GitHub does at that limit
	GraphQLError string // answer 200 with an error of this type; Body is its message
	Location     string // redirect there, with Status or else 301
	Status       int    // answer this, with Body; 500 if nothing at all is set

	Body   string
	Header http.Header // added to whichever answer is given
}

// Always, as a fault's Times, has it affect every match.
const Always = -1

// A Limit is one of GitHub's two kinds of rate limit.
type Limit int

const (
	// Primary is the hourly budget, which is reported to reset in an hour.
	Primary Limit = iota + 1
	// Secondary is the limit on bursts, which asks for a retry after one second.
	Secondary
)

// Inject adds a fault. A request meets the oldest one that matches it.
func (s *Server) Inject(f Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f.Times = cmp.Or(f.Times, 1)
	s.faults = append(s.faults, &f)
}

func (s *Server) takeFault(r Request) *Fault {
	for _, f := range s.faults {
		matches := (f.Method == "" || f.Method == r.Method) &&
			strings.Contains(r.Path, f.Path) && strings.Contains(r.Query, f.Query)
		switch {
		case !matches || f.Times == 0:
		case f.Skip > 0:
			f.Skip--
		default:
			f.Times = max(f.Times-1, Always)
			return f
		}
	}
	return nil
}

func (f *Fault) answer(c *call) response {
	if f.Late > 0 {
		c.landLate(f.Late)
	}
	var resp response
	switch status := cmp.Or(f.Status, http.StatusInternalServerError); {
	case f.Hang:
		<-c.request.Context().Done()
		panic(http.ErrAbortHandler)
	case f.Stall:
		resp = stalled(c)
	case f.Drop:
		panic(http.ErrAbortHandler)
	case f.RateLimit != 0:
		resp = f.RateLimit.answer(c.service)
	case f.GraphQLError != "":
		resp = rejected(&queryError{Type: f.GraphQLError, Message: cmp.Or(f.Body, "Injected "+f.GraphQLError+" error")})
	case f.Location != "":
		resp = redirect(cmp.Or(f.Status, http.StatusMovedPermanently), f.Location)
	case f.Body != "":
		resp = response{status: status, body: []byte(f.Body)}
	default:
		resp = failure(status, http.StatusText(status))
	}
	if resp.header == nil {
		resp.header = http.Header{}
	}
	for name, values := range f.Header {
		resp.header[http.CanonicalHeaderKey(name)] = values
	}
	return resp
}

func (l Limit) answer(to service) response {
	if l == Secondary {
		resp := failure(http.StatusForbidden,
			"You have exceeded a secondary rate limit. Please wait a few minutes before you try again.")
		resp.header = http.Header{"Retry-After": {"1"}}
		return resp
	}
	const message = "API rate limit exceeded for user ID 1."
	resp := failure(http.StatusForbidden, message)
	if to == graphQLAPI {
		resp = rejected(&queryError{Type: "RATE_LIMITED", Message: message})
	}
	resp.header = http.Header{
		"X-Ratelimit-Limit":     {"5000"},
		"X-Ratelimit-Remaining": {"0"},
		"X-Ratelimit-Reset":     {strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10)},
	}
	return resp
}
