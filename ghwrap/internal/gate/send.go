package gate

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/agentenv"
	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/gitwire"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/repo"
)

// ErrMoved keeps a 301 from reaching a client, which would repeat the write as a GET and report success.
var ErrMoved = errors.New("the write was not carried out")

// send sends a write once, and fills in what became of it.
func (g *Gate) send(r *write.Request, record *Record) (*http.Response, error) {
	ctx := r.HTTP.Context()
	patience := writePatience
	if r.Push != nil {
		patience = pushPatience
	}
	// Go's transport sends a request with one of these again by itself.
	r.HTTP.Header.Del("Idempotency-Key")
	r.HTTP.Header.Del("X-Idempotency-Key")

	record.witness.Sending(record)
	got, err := g.exchange(r, patience)
	defer record.witness.Answered(ctx, record, got.answer)
	g.journalWarnings(ctx, record.adopt(got.report))
	if record.Refusal != nil {
		return nil, record.Refusal
	}
	if ctx.Err() == nil {
		r.Finish()
	}
	switch {
	case err != nil && !got.connected:
		err = unreachable(r.HTTP.URL.Host, err)
		record.Outcome, record.Detail = journal.Failed, err.Error()
		return nil, err
	case err != nil:
		record.Detail = "no answer came: " + err.Error()
		return nil, errors.New(record.Detail)
	case got.report.Failure != "":
		record.Outcome, record.Detail = journal.Failed, got.report.Failure
	default:
		record.Outcome, record.Detail = outcome(r, got.resp, got.answer)
	}

	record.Tolerable = r.GraphQL == nil && got.resp.StatusCode >= http.StatusBadRequest
	if record.Outcome == journal.Sent {
		result := resultLink(r, got.answer)
		record.URL, record.Created = cmp.Or(got.report.URL, result.url), createdRepository(r.Write, result)
	}
	if record.Outcome == journal.Failed && isRedirect(got.resp) {
		_ = got.resp.Body.Close()
		return nil, fmt.Errorf("%w: %s", ErrMoved, record.Detail)
	}
	return got.resp, nil
}

// unreachable returns the error for a request that never left. Behind a broker's socket, the network is not at fault.
func unreachable(host string, cause error) error {
	failed, ok := errors.AsType[*net.OpError](cause)
	socketIsDown := ok && failed.Op == "dial" && failed.Net == "unix"
	if socketIsDown && connect.Socket() != "" {
		return fmt.Errorf("cannot reach the broker: %w. This says what to do: safegh doctor", cause)
	}
	return agentenv.Unreachable(host, cause)
}

func isRedirect(resp *http.Response) bool {
	return resp.StatusCode >= http.StatusMultipleChoices && resp.StatusCode < http.StatusBadRequest
}

// createdRepository returns the repository that w made, if that is what it does.
func createdRepository(w *write.Write, result link) repo.Name {
	const ownResult = 4 // the depth of data.MUTATION.repository.url
	if !w.CreatesRepository() {
		return repo.Name{}
	}
	if w.API == write.GraphQL && result.depth != ownResult {
		return repo.Name{} // a selection can go on from the new repository to any other
	}
	name, _ := repo.Parse(result.url, "")
	return name
}

// An answerBody is what the outcome depends on, in an answer of either API.
type answerBody struct {
	Message string
	Data    map[string]json.RawMessage
	Errors  []struct{ Type, Message string }
}

const unreadable = "GitHub's answer could not be read"

func outcome(r *write.Request, resp *http.Response, answer []byte) (_ journal.Outcome, detail string) {
	var body answerBody
	err := json.Unmarshal(answer, &body)
	status := fmt.Sprintf("GitHub answered HTTP %d", resp.StatusCode)
	said := strings.TrimSuffix(status+": "+body.Message, ": ")
	moved := status + ", moved to " + cmp.Or(resp.Header.Get("Location"), "an unnamed place")
	switch code := resp.StatusCode; {
	case code >= http.StatusInternalServerError:
		return journal.Unknown, said
	case code >= http.StatusBadRequest:
		return journal.Failed, said
	case code == http.StatusTemporaryRedirect || code == http.StatusPermanentRedirect:
		return journal.Redirected, moved
	case isRedirect(resp):
		return journal.Failed, moved
	case r.Push != nil:
		return pushOutcome(r.Push, answer)
	case r.GraphQL == nil:
		return journal.Sent, ""
	case err != nil:
		return journal.Unknown, unreadable
	}
	return mutationOutcome(body)
}

// mutationOutcome reads a GraphQL answer, which comes with status 200 whatever it says.
func mutationOutcome(body answerBody) (_ journal.Outcome, detail string) {
	if len(body.Errors) == 0 && body.Data == nil {
		return journal.Unknown, unreadable
	} else if len(body.Errors) == 0 {
		return journal.Sent, ""
	}
	first := body.Errors[0]
	detail = strings.TrimPrefix(first.Type+": "+first.Message, ": ")
	if strings.HasPrefix(first.Message, "Something went wrong") { // a time-out inside GitHub
		return journal.Unknown, detail
	}
	maps.DeleteFunc(body.Data, func(_ string, payload json.RawMessage) bool { return string(payload) == "null" })
	if len(body.Data) > 0 {
		detail += " (a result came back for " + strings.Join(slices.Sorted(maps.Keys(body.Data)), ", ") + ")"
	}
	return journal.Failed, detail
}

// pushOutcome reads git's report, which does too.
func pushOutcome(push *gitwire.Push, answer []byte) (_ journal.Outcome, detail string) {
	switch failure, complete := push.Failure(answer); {
	case failure != "":
		return journal.Failed, "GitHub answered: " + failure
	case !complete:
		return journal.Unknown, unreadable
	}
	return journal.Sent, ""
}
