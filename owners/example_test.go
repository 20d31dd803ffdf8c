package owners_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"strings"

	"github.com/safegh/safegh/owners"
)

// This finds out who owns a node, and judges a write to it from a checkout of acme/widgets.
func Example() {
	// A real client adds a token, as those of go-gh and golang.org/x/oauth2 do.
	client := &http.Client{Transport: answer(`{"data": {"f0": [
		{"__typename": "Issue", "number": 1, "repository": {"nameWithOwner": "stranger/site"}}
	]}}`)}
	resolver := owners.NewResolver("github.com", client)
	issue := owners.Target{Kind: owners.Node, Key: "I_kwDOKbknBc4puScP"}
	place := resolver.Facts(context.Background(), []owners.Target{issue}).Places[issue]
	fmt.Println(place)

	scope := owners.NewScope(owners.Name{Host: "github.com", Owner: "acme", Repo: "widgets"})
	if refusal := scope.Judge(place); refusal != nil {
		fmt.Println(refusal.Rule)
		fmt.Println(refusal.Reason)
	}
	// Output:
	// stranger/site#1
	// foreign-owner
	// stranger/site (which holds the Issue I_kwDOKbknBc4puScP) is outside the checkout's owner, acme, and is not allowed
}

func ExampleNewScope() {
	name := func(s string) owners.Name {
		parsed, err := owners.ParseName(s)
		if err != nil {
			log.Fatal(err)
		}
		return parsed
	}
	scope := owners.NewScope(name("acme/widgets"), name("partner/docs"))
	for _, repo := range []string{"acme/gadgets", "partner/docs", "partner/site"} {
		fmt.Println(repo, scope.Covers(name(repo)))
	}
	// Output:
	// acme/gadgets true
	// partner/docs true
	// partner/site false
}

// An answer stands in for GitHub.
type answer string

func (a answer) RoundTrip(req *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(string(a))), Request: req}, nil
}
