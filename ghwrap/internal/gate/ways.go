package gate

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/owners"
)

// Routes names the commands that do a write's job with no ID, if there are any.
func Routes(w *write.Write) []decision.Way {
	var ways []decision.Way
	for _, hint := range route.ReviewHints(w.ActionNames()...) {
		ways = append(ways, decision.Way{Kind: decision.Route, Says: hint})
	}
	return ways
}

// landedCheck returns a read that shows whether the write took effect.
func landedCheck(c *Case) string {
	a := c.Write.Actions[0]
	var place owners.Place
	if len(a.Targets) > 0 {
		place = c.Facts.Places[a.Targets[0]]
	}
	view := func(words ...string) string {
		return printable.Command(slices.Concat([]string{"safegh"}, words, []string{"-R", place.Name.String()})...)
	}
	api := func(words ...string) string { return route.API(string(c.Write.Site), words...) }
	number, repoPath := strconv.Itoa(place.Number), "repos/"+place.Name.FullName()
	writesFile := route.Match("repos/*/*/contents/**", strings.Join(c.Write.Path, "/"))
	switch {
	case place.Target.Merge:
		return view("pr", "view", number, "--json", "state,mergedAt,mergeCommit")
	case writesFile && len(a.Pushed) > 0 && a.Pushed[0].Name != "":
		return api(listingOf(c.Write.Path) + "?ref=" + url.QueryEscape(a.Pushed[0].Name))
	case c.Write.API != write.GraphQL:
		return api("--paginate", listingOf(c.Write.Path))
	case place.Name.Repo == "":
		const newest = "{viewer{repositories(last:5){nodes{url}} starredRepositories(last:5){nodes{url}}}}"
		return api("graphql", "-f", "query="+newest)
	case a.Name == "createIssue":
		return view("issue", "list", "--author", "@me", "--state", "all")
	case a.Name == "createPullRequest":
		return view("pr", "list", "--author", "@me", "--state", "all")
	case place.Number == 0:
		return api("--paginate", repoPath+"/events")
	case route.Match("PullRequestReview{Thread,Comment}", place.Type):
		return api("--paginate", repoPath+"/pulls/"+number+"/comments")
	case place.Type == "Issue":
		return view("issue", "view", number, "--json", "state,title,body,labels,assignees,comments")
	}
	return view("pr", "view", number, "--json", "state,title,body,labels,assignees,comments,reviews")
}

// The last segments that name what is done, and nothing that can be read.
const verbs = "{cancel,force-cancel,rerun,rerun-failed-jobs,enable,disable,approve," +
	"transfer,update-branch,lock,dismissals,events,rename}"

// listingOf returns the path whose GET shows what a write to path did. That is
// path itself, unless it ends in a verb.
func listingOf(path []string) string {
	switch joined := strings.Join(path, "/"); {
	case route.Match("**/comments/*/replies", joined):
		path = path[:len(path)-2]
	case route.Match("**/actions/workflows/*/dispatches", joined):
		path = append(slices.Clone(path[:len(path)-1]), "runs")
	case route.Match("**/"+verbs, joined):
		path = path[:len(path)-1]
	}
	return write.JoinPath(path)
}
