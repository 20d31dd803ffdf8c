package owners_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/owners"
)

func TestQuestionsRideWithTheLookup(t *testing.T) {
	github := startGitHub(t)
	site := owners.Site(fakegithub.Host)
	resolver := owners.NewResolver(site, site.Client("token "+fakegithub.Token, github.Transport()))
	const (
		title = "...on Issue{text:title} ...on PullRequest{text:title}"
		name  = "text:name"
	)
	thread := owners.Subject{Node: github.Threads(widgets, 7)[0].Node.ID}
	comment := owners.Subject{Node: github.Issue(widgets, 1).List("comments")[0].LegacyID()}
	const absent = "(not found)"
	want := map[owners.Question]string{
		{About: owners.Subject{Repository: widgets, Number: 1}, Fields: title}:                   "Crash on an empty name",
		{About: owners.Subject{Node: github.Repo(widgets).LegacyID(), Number: 7}, Fields: title}: "Cache widgets",
		{About: owners.Subject{Repository: widgets, Head: "feature/x"}, Fields: title}:           "Cache widgets",
		{About: owners.Subject{Repository: widgets, Number: 7}, Of: owners.Home, Fields: name}:   "widgets",
		{About: owners.Subject{Repository: widgets, Number: 99}, Fields: title}:                  absent,
		{About: thread, Of: owners.Conversation, Fields: title}:                                  "Cache widgets",
		{About: thread, Of: owners.Home, Fields: name}:                                           "widgets",
		{About: comment, Of: owners.Conversation, Fields: title}:                                 "Crash on an empty name",
		{About: comment, Fields: "...on IssueComment{text:body}"}:                                "It happens on every start.",
		{About: owners.Subject{Node: github.Repo(widgets).ID}, Of: owners.Home, Fields: name}:    "widgets",
		{Fields: "viewer{text:login}"}:                                                           "mona",
		{Fields: "user(login:" + owners.Quote(`no"body`) + "){text:login}"}:                      absent,
	}
	ask := func(extra ...owners.Question) owners.Facts {
		for q := range want {
			extra = append(extra, q)
		}
		target := owners.Target{Kind: owners.Repository, Key: widgets, Default: true}
		facts := resolver.Facts(t.Context(), []owners.Target{target}, extra...)
		for q, text := range want {
			var got struct{ Text string }
			if err := facts.Answer(q, &got); owners.IsNotFound(err) {
				got.Text = absent
			} else if err != nil {
				got.Text = err.Error()
			}
			if got.Text != text {
				t.Errorf("%+v: got %q, want %q", q, got.Text, text)
			}
		}
		if place := facts.Places[target]; place.Err != nil {
			t.Error(place.Err)
		}
		return facts
	}
	if ask(); len(github.Requests()) != 1 {
		t.Errorf("it took %d requests", len(github.Requests()))
	}
	// A question that the server rejects costs the others nothing but time.
	unknown := owners.Question{About: thread, Of: owners.Home, Fields: "noSuchField"}
	if err := ask(unknown).Answer(unknown, new(any)); err == nil || owners.IsNotFound(err) {
		t.Errorf("a rejected question: %v", err)
	}
}
