package write

import (
	"strings"

	"github.com/safegh/safegh/graphql"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/route"
)

// restLists gives, for the name of an input in lower case, the REST list that holds such IDs.
var restLists = []struct{ input, path string }{
	{input: "milestone*", path: "repos/{owner}/{repo}/milestones"},
	{input: "team{id,ids}", path: "orgs/{owner}/teams"},
	{input: "checkrun*", path: "repos/{owner}/{repo}/commits/{branch}/check-runs"},
	{input: "checksuite*", path: "repos/{owner}/{repo}/commits/{branch}/check-suites"},
	{input: "workflowrun*", path: "repos/{owner}/{repo}/actions/runs?status=waiting"},
	{input: "*deployment{,id}", path: "repos/{owner}/{repo}/deployments"},
	{input: "*environment{,id,ids}", path: "repos/{owner}/{repo}/environments"},
	{input: "*ruleset*", path: "repos/{owner}/{repo}/rulesets"},
	{input: "botids", path: "users/copilot-pull-request-reviewer[bot]"},
}

const (
	threadsSelection = "pullRequests(states:OPEN,last:10){nodes{number reviews(last:20){nodes{id}} " +
		"reviewThreads(last:50){nodes{id path comments(first:1){nodes{id body}}}}}}"
	discussionsSelection = "discussionCategories(first:25){nodes{id name}} " +
		"discussions(last:20){nodes{id title comments(last:20){nodes{id url}}}}"
	itemsQuery = "query($id:ID!,$endCursor:String){node(id:$id){...on ProjectV2{items(first:100,after:$endCursor){" +
		"nodes{id content{...on DraftIssue{title} ...on Issue{url} ...on PullRequest{url}}} " +
		"pageInfo{hasNextPage endCursor}}}}}"
)

func repositoryRead(selection string) string {
	return printable.Command("safegh", "api", "graphql", "-F", "owner={owner}", "-F", "name={repo}", "-f",
		"query=query($owner:String!,$name:String!){repository(owner:$owner,name:$name){"+selection+"}}")
}

// readFor returns a command that reads the kind of ID that an input of m takes.
func readFor(m graphql.Mutation, input string) string {
	if input == "id" {
		input = m.Name
	}
	inputIs := func(pattern string) bool { return route.Match(pattern, strings.ToLower(input)) }
	for _, list := range restLists {
		if inputIs(list.input) {
			return printable.Command("safegh", "api", "--paginate", list.path)
		}
	}
	switch project := m.Value("projectId"); {
	case inputIs("*{thread,review,inreplyto}*"):
		return repositoryRead(threadsSelection)
	case route.Match("*Discussion*", m.Name) && !inputIs("repositoryid"):
		return repositoryRead(discussionsSelection)
	case inputIs("{item,after}id") && project != "":
		return printable.Command("safegh", "api", "graphql", "--paginate", "-f", "id="+project, "-f", "query="+itemsQuery)
	case inputIs("{item,draftissue}id"):
		return "safegh project item-list NUMBER --owner OWNER --format json"
	case inputIs("issuetypeid"):
		return repositoryRead("issueTypes(first:50){nodes{id name}}")
	case inputIs("*protectionrule*"):
		return repositoryRead("branchProtectionRules(first:100){nodes{id pattern}}")
	case inputIs("*comment*") || route.Match("*inimizeComment", m.Name):
		return "safegh api 'repos/{owner}/{repo}/issues/comments?sort=updated&direction=desc&per_page=100'"
	case inputIs("*{repository,owner,organization}*"):
		return "safegh repo view --json id,owner"
	case inputIs("{labelid,labelids,*label}"):
		return "safegh label list --json id,name"
	case inputIs("*{assignee,user,actor}*"):
		return "safegh repo view --json assignableUsers"
	case inputIs("{*ref,*refid,createcommitonbranch}"):
		return repositoryRead(`refs(refPrefix:"refs/heads/",first:100){nodes{id name}}`)
	case inputIs("*pullrequest*"):
		return "safegh pr list --state all --json id,number,title"
	case inputIs("*issue*"):
		return "safegh issue list --state all --json id,number,title"
	}
	return repositoryRead("issues(last:30){nodes{id number title}} pullRequests(last:30){nodes{id number title}}")
}
