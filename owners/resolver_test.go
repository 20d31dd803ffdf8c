package owners_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/owners"
)

const (
	notFound = "error: GitHub finds no such thing, or this token cannot see it"
	noHead   = "error: GitHub names no head branch for it, as when a pull request's fork has been deleted"
	blocked  = "is blocked by its base branch's rules"
)

type placeCase struct {
	name   string
	target owners.Target
	want   string // as describe words it
}

func placeCases(github *fakegithub.Server) []placeCase {
	github.AddForkPullRequest(widgets, 20, "hubot", "fix")
	github.AddForkPullRequest(widgets, 21, "hubot", "gone")
	github.DeleteFork(widgets, 21)
	github.Repo("acme/gadgets").Set("defaultBranchRef", nil)
	github.AddPullRequest(widgets, 22, "merged").Set("state", "MERGED").Set("mergeStateStatus", "UNKNOWN")
	github.AddPullRequest(widgets, 23, "closed").Set("state", "CLOSED").Set("mergeStateStatus", "UNKNOWN")
	tag := github.NewNode("Ref", widgets).Set("prefix", "refs/tags/").Set("name", "main")
	var (
		pr       = func(number int) string { return github.PullRequest(widgets, number).ID }
		number   = func(n *fakegithub.Node) string { return fmt.Sprint(n.DatabaseID) }
		node     = func(n *fakegithub.Node) owners.Target { return owners.Target{Key: n.ID} }
		issue    = github.Issue("stranger/widgets", 1)
		byNumber = number(github.Repo(widgets))
		gist     = github.Account("mona").List("gists")[0].Get("name").(string)
	)
	type target = owners.Target
	return []placeCase{
		{"a repository", target{Kind: owners.Repository, Key: "ACME/Widgets"}, "acme/widgets"},
		{"a transferred repository", target{Kind: owners.Repository, Key: "acme/moved"}, "stranger/moved"},
		{"a missing repository", target{Kind: owners.Repository, Key: "acme/none"}, notFound},
		{"a name that is not one", target{Kind: owners.Repository, Key: `acme/"){x}`}, notFound},
		{"a repository's number", target{Kind: owners.RepositoryID, Key: byNumber}, "acme/widgets"},
		{"a missing number", target{Kind: owners.RepositoryID, Key: "1"}, notFound},
		{"a login", target{Kind: owners.Owner, Key: "anyone"}, "anyone"},
		{"an organisation's number", target{Kind: owners.OwnerID, Key: number(github.Account("acme"))}, "acme"},
		{"a user's number", target{Kind: owners.UserID, Key: number(github.Account("stranger"))}, "stranger"},
		{"a gist", target{Kind: owners.Gist, Key: gist}, "Gist mona"},
		{"the viewer", target{Kind: owners.Viewer}, "mona"},

		{"an issue", node(issue), "Issue stranger/widgets #1"},
		{"a thread", node(github.Threads(widgets, 7)[0].Node), "PullRequestReviewThread acme/widgets #7"},
		{"an account", node(github.Account("acme")), "Organization acme"},
		{"a branch", node(github.Repo(widgets).List("refs")[1]), "Ref acme/widgets branch release"},
		{"a tag", node(tag), "Ref acme/widgets"},
		{"a rare type", node(github.NewNode("DeploymentStatus", "stranger/widgets")), "DeploymentStatus stranger/widgets"},
		{"an owner behind a list", node(github.NewNode("DraftIssue", "stranger/widgets")), "DraftIssue stranger"},
		{"a type with no owner", node(github.NewNode("Topic", widgets)), "Topic"},
		{"a missing node", target{Key: "I_nothing"}, notFound},

		{"a clean merge", target{Key: pr(7), Merge: true}, "PullRequest acme/widgets #7"},
		{"a blocked merge", target{Key: pr(8), Merge: true}, "PullRequest acme/widgets #8 " + blocked},
		{"no merge", target{Key: pr(8)}, "PullRequest acme/widgets #8"},
		{"a merge that is behind", target{Key: pr(9), Merge: true}, "PullRequest acme/widgets #9 " + owners.Behind},
		{"a merge queue", target{Key: pr(10), Merge: true}, "PullRequest acme/widgets #10 must go through a merge queue"},
		{"merged already", target{Key: pr(22), Merge: true}, "PullRequest acme/widgets #22"},
		{"closed already", target{Kind: owners.Repository, Key: widgets, PullRequest: 23, Merge: true}, "acme/widgets #23"},
		{"a merge by name", target{Kind: owners.Repository, Key: widgets, PullRequest: 8, Merge: true}, "acme/widgets #8 " + blocked},
		{"a merge by number", target{Kind: owners.RepositoryID, Key: byNumber, PullRequest: 8, Merge: true}, "acme/widgets #8 " + blocked},
		{"a missing pull request", target{Kind: owners.RepositoryID, Key: byNumber, PullRequest: 99, Merge: true}, notFound},
		{"the merge of an issue", target{Key: issue.ID, Merge: true}, "Issue stranger/widgets #1"},

		{"a head", target{Key: pr(7), Head: true}, "PullRequest acme/widgets #7 head acme/widgets:feature/x"},
		{"a head in a fork", target{Key: pr(20), Head: true}, "PullRequest acme/widgets #20 head hubot/widgets:fix"},
		{"a head by name", target{Kind: owners.Repository, Key: widgets, PullRequest: 20, Head: true}, "acme/widgets #20 head hubot/widgets:fix"},
		{"a head by number", target{Kind: owners.RepositoryID, Key: byNumber, PullRequest: 20, Head: true}, "acme/widgets #20 head hubot/widgets:fix"},
		{"a head and a merge", target{Key: pr(8), Head: true, Merge: true}, "PullRequest acme/widgets #8 head acme/widgets:feature/blocked " + blocked},
		{"the head of a deleted fork", target{Key: pr(21), Head: true}, "PullRequest " + noHead},
		{"the rest of a deleted fork", target{Key: pr(21), Merge: true}, "PullRequest acme/widgets #21"},
		{"the head of an issue", target{Key: issue.ID, Head: true}, "Issue " + noHead},

		{"a default branch", target{Kind: owners.Repository, Key: widgets, Default: true}, "acme/widgets default main"},
		{"a default branch by number", target{Kind: owners.RepositoryID, Key: byNumber, Default: true}, "acme/widgets default main"},
		{"an empty repository", target{Kind: owners.Repository, Key: "acme/gadgets", Default: true}, "acme/gadgets"},
	}
}

func resolveOne(ctx context.Context, r *owners.Resolver, target owners.Target) owners.Place {
	return r.Resolve(ctx, []owners.Target{target})[0]
}

func TestPlaces(t *testing.T) {
	t.Parallel()
	github := startGitHub(t)
	cases := placeCases(github)
	var targets []owners.Target
	for _, c := range cases {
		targets = append(targets, c.target, c.target)
	}
	together := resolverFor(github, fakegithub.FullToken).Facts(t.Context(), targets)
	for _, c := range cases {
		if got := describe(resolveOne(t.Context(), resolverFor(github, fakegithub.FullToken), c.target)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		if got := describe(together.Places[c.target]); got != c.want {
			t.Errorf("%s, among the others: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestRequestsMade(t *testing.T) {
	t.Parallel()
	github := startGitHub(t)
	resolver := resolverFor(github, fakegithub.Token)
	repository := owners.Target{Kind: owners.Repository, Key: widgets}
	pr := github.PullRequest(widgets, 7).ID
	merged := github.PullRequest(widgets, 8).Set("state", "MERGED").Set("mergeStateStatus", "UNKNOWN")
	var many []owners.Target
	for range 150 {
		many = append(many, owners.Target{Key: github.NewNode("Label", widgets).ID})
	}
	for _, step := range []struct {
		name     string
		targets  []owners.Target
		requests int
	}{
		{"the usual targets", []owners.Target{repository, {Key: pr}, {Key: pr, Head: true}, {Key: pr, Merge: true}, {Kind: owners.Viewer}}, 1},
		{"owners are kept", []owners.Target{repository, {Key: pr}}, 0},
		{"so is a repository's number", []owners.Target{{Kind: owners.RepositoryID, Key: fmt.Sprint(github.Repo(widgets).DatabaseID)}}, 0},
		{"a head is not", []owners.Target{{Key: pr, Head: true}}, 1},
		{"a merge state is not", []owners.Target{{Key: pr, Merge: true}}, 1},
		{"a default branch", []owners.Target{{Kind: owners.Repository, Key: widgets, Default: true}}, 1},
		{"is not kept", []owners.Target{{Kind: owners.Repository, Key: widgets, Default: true}}, 1},
		{"a failure", []owners.Target{{Key: "I_nothing"}}, 1},
		{"is not kept either", []owners.Target{{Key: "I_nothing"}}, 1},
		{"a merged pull request is not waited for", []owners.Target{{Key: merged.ID, Merge: true}}, 1},
		{"more nodes than a request takes", many, 2},
	} {
		github.Reset()
		resolver.Resolve(t.Context(), step.targets)
		if got := len(github.Requests()); got != step.requests {
			t.Errorf("%s: %d requests, want %d", step.name, got, step.requests)
		}
	}
}

func TestUndecidedMergeState(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name          string
		number, reads int
		fault         *fakegithub.Fault
		want          string
	}{
		{name: "turns out clean", number: 7, reads: 2},
		{name: "turns out blocked", number: 8, reads: 2, want: blocked},
		{name: "stays so", number: 7, reads: fakegithub.Always, want: owners.Undecided},
		{name: "one read fails", number: 8, reads: 1, fault: &fakegithub.Fault{Skip: 1, Status: 502}, want: blocked},
		{name: "all later reads fail", number: 7, reads: 1, fault: &fakegithub.Fault{Skip: 1, Times: fakegithub.Always}, want: owners.Undecided},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			github := startGitHub(t)
			github.DelayMergeState(widgets, c.number, c.reads)
			if c.fault != nil {
				github.Inject(*c.fault)
			}
			target := owners.Target{Kind: owners.Repository, Key: widgets, PullRequest: c.number, Merge: true}
			if place := resolveOne(t.Context(), resolverFor(github, fakegithub.Token), target); place.Obstacle != c.want || place.Err != nil {
				t.Errorf("got %q, want the obstacle %q", describe(place), c.want)
			}
		})
	}
}

func TestOddAnswers(t *testing.T) {
	t.Parallel()
	const pr = `"__typename":"PullRequest","number":7,"repository":{"nameWithOwner":"acme/widgets"}`
	for _, c := range []struct {
		name  string
		fault fakegithub.Fault
		want  string // the start of what describe says
	}{
		{"a server error", fakegithub.Fault{Status: 502}, "error: GitHub answered HTTP 502"},
		{"no GraphQL API", fakegithub.Fault{Status: 404}, "error: GitHub's GraphQL API gave no answer"},
		{"a rate limit", fakegithub.Fault{RateLimit: fakegithub.Secondary}, "error: GitHub's rate limit is used up"},
		{"a rejected query", fakegithub.Fault{GraphQLError: "FORBIDDEN", Body: "Not for you"}, "error: Not for you"},
		{"an empty answer", fakegithub.Fault{Body: `{}`}, "error: GitHub's GraphQL API gave no answer"},
		{"a short list", fakegithub.Fault{Body: `{"data":{"f0":[]}}`}, notFound},
		{"the wrong shape", fakegithub.Fault{Body: `{"data":{"f0":[7]}}`}, "error: GitHub's answer cannot be read"},
		{
			"a field that failed",
			fakegithub.Fault{Body: `{"data":{"f0":[{` + pr + `}]},"errors":[{"message":"Too slow","path":["f0",0,"mergeStateStatus"]}]}`},
			"error: Too slow",
		},
		{
			"no merge state",
			fakegithub.Fault{Body: `{"data":{"f0":[{` + pr + `}]}}`, Times: fakegithub.Always},
			"PullRequest acme/widgets #7 " + owners.Undecided,
		},
		{
			"a server without merge queues",
			fakegithub.Fault{Query: "isMergeQueueEnabled", GraphQLError: "UNDEFINED", Body: "No field isMergeQueueEnabled", Times: fakegithub.Always},
			"PullRequest acme/widgets #8 " + blocked,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			github := startGitHub(t)
			c.fault.Status = cmp.Or(c.fault.Status, http.StatusOK)
			github.Inject(c.fault)
			target := owners.Target{Key: github.PullRequest(widgets, 8).ID, Merge: true}
			if got := describe(resolveOne(t.Context(), resolverFor(github, fakegithub.Token), target)); !strings.HasPrefix(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestConcurrentCallersShareALookup(t *testing.T) {
	t.Parallel()
	github := startGitHub(t)
	github.SetLatency(20 * time.Millisecond)
	resolver := resolverFor(github, fakegithub.Token)
	var callers sync.WaitGroup
	for range 10 {
		callers.Go(func() {
			if got := describe(resolveOne(t.Context(), resolver, owners.Target{Kind: owners.Repository, Key: widgets})); got != widgets {
				t.Errorf("got %q", got)
			}
		})
	}
	callers.Wait()
	if got := len(github.Requests()); got != 1 {
		t.Errorf("%d requests, want 1", got)
	}
}

func TestAStalledLookupHoldsNobodyUp(t *testing.T) {
	t.Parallel()
	github := startGitHub(t)
	github.Inject(fakegithub.Fault{Hang: true})
	resolver := resolverFor(github, fakegithub.Token)
	target := owners.Target{Kind: owners.Repository, Key: widgets}
	stalled, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	first, patient := make(chan owners.Place, 1), make(chan owners.Place, 1)
	go func() { first <- resolveOne(stalled, resolver, target) }()
	for len(github.Requests()) == 0 {
		time.Sleep(time.Millisecond)
	}
	go func() { patient <- resolveOne(t.Context(), resolver, target) }()

	if got := describe(resolveOne(t.Context(), resolver, owners.Target{Kind: owners.Viewer})); got != "mona" {
		t.Errorf("another target: got %q", got)
	}
	brief, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if place := resolveOne(brief, resolver, target); !errors.Is(place.Err, context.DeadlineExceeded) {
		t.Errorf("a caller with a deadline: got %q", describe(place))
	}
	giveUp()
	if place := <-first; !errors.Is(place.Err, context.Canceled) {
		t.Errorf("the stalled caller: got %q", describe(place))
	}
	if got := describe(<-patient); got != widgets {
		t.Errorf("a caller that outlasts the stalled one: got %q", got)
	}
}
