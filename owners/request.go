package owners

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/safegh/safegh/internal/agentenv"
	"github.com/safegh/safegh/internal/login"
)

// errNotFound is a definite answer, unlike a failed lookup.
var errNotFound = errors.New("GitHub finds no such thing, or this token cannot see it")

var errSilent = fmt.Errorf("GitHub did not answer in time (%w)", context.DeadlineExceeded)

var errNoAnswer = errors.New("GitHub's GraphQL API gave no answer")

// get reads a path of the REST API into answer. [cause] words its error.
func (r *Resolver) get(ctx context.Context, path string, answer any) (*github.Response, error) {
	req, err := r.client.NewRequest(http.MethodGet, path, nil)
	if err != nil {
		return nil, err
	}
	return r.client.Do(ctx, req, answer)
}

// A graphQLAnswer can hold data and errors at once: a field that failed is null, and has an error with its path.
type graphQLAnswer struct {
	Data   map[string]json.RawMessage
	Errors []graphQLError
}

type graphQLError struct {
	Type, Message string
	Path          []any // field names, and indexes into lists

	header http.Header // of the answer that held it
}

// graphQL runs a query. It returns an error only if the whole query failed.
func (r *Resolver) graphQL(ctx context.Context, query string, variables map[string]any) (graphQLAnswer, error) {
	var answer graphQLAnswer
	body := map[string]any{"query": query, "variables": variables}
	req, err := r.client.NewRequest(http.MethodPost, r.site.GraphQL(), body)
	if err != nil {
		return answer, err
	}
	resp, err := r.client.Do(ctx, req, &answer)
	for i := range answer.Errors {
		answer.Errors[i].header = resp.Header
	}
	switch err = cause(err); {
	case errors.Is(err, errNotFound): // the API itself, which says nothing of a target
		return answer, errNoAnswer
	case err != nil:
		return answer, err
	case answer.Data != nil:
		return answer, nil
	case len(answer.Errors) > 0:
		return answer, rejection{answer.Errors[0].failure()}
	}
	return answer, errNoAnswer
}

// A rejection is GitHub's answer that it will not run a query as it stands, such as for a field that it lacks.
type rejection struct{ error }

func (r rejection) Unwrap() error { return r.error }

func rejected(err error) bool { return errors.As(err, new(rejection)) }

func (e graphQLError) err() error {
	if e.Type == "NOT_FOUND" && len(e.Path) > 0 {
		return errNotFound
	}
	return e.failure()
}

func (e graphQLError) failure() error {
	if e.Type == "FORBIDDEN" || e.Type == "INSUFFICIENT_SCOPES" {
		return forbidden(e.Message, e.header)
	}
	return errors.New(e.Message)
}

// cause strips the request that a client library puts in front of an error.
func cause(err error) error {
	if answer, ok := errors.AsType[*github.ErrorResponse](err); ok {
		status := answer.Response.StatusCode
		message := fmt.Sprintf("GitHub answered HTTP %d: %s", status, strings.TrimSpace(answer.Message))
		switch status {
		case http.StatusNotFound:
			return errNotFound
		case http.StatusForbidden: // a rate limit has been told apart by now
			return forbidden(message, answer.Response.Header)
		}
		return errors.New(message)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return errSilent
	}
	failure, ok := errors.AsType[*url.Error](err)
	if !ok {
		return err
	}
	address, malformed := url.Parse(failure.URL)
	if malformed != nil || errors.Is(err, login.ErrNone) || errors.Is(err, context.Canceled) {
		return failure.Err
	}
	return agentenv.NoNetwork(address.Host, failure.Err)
}
