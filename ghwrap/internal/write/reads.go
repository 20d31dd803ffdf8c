package write

import (
	"strings"

	"github.com/safegh/safegh/graphql"
	"github.com/safegh/safegh/internal/route"
)

// restLists gives, for the name of an input in lower case, the REST list that holds such IDs.
var restLists = []struct{ input, path string }{
	{input: "team{id,ids}", path: "orgs/{owner}/teams"},
	{input: "workflowrun*", path: "repos/{owner}/{repo}/actions/runs?status=waiting"},
	{input: "*deployment{,id}", path: "repos/{owner}/{repo}/deployments"},
	{input: "*environment{,id,ids}", path: "repos/{owner}/{repo}/environments"},
	{input: "*ruleset*", path: "repos/{owner}/{repo}/rulesets"},
	{input: "botids", path: "users/copilot-pull-request-reviewer[bot]"},
}

const (
	itemsQuery = "query($id:ID!,$endCursor:String){node(id:$id){...on ProjectV2{items(first:100,after:$endCursor){" +
		"nodes{id content{...on DraftIssue{title} ...on Issue{url} ...on PullRequest{url}}} " +
		"pageInfo{hasNextPage endCursor}}}}}"
	issueTypesQuery = `{organization(login:"{owner}"){issueTypes(first:50){nodes{id name}}}}`
	protectionQuery = `{repository(owner:"{owner}",name:"{repo}"){branchProtectionRules(first:100){nodes{id pattern}}}}`
)

// listFor returns [ID.List] for an input of m. [route.Node.Read] has the common types of node.
func listFor(m graphql.Mutation, input string) []string {
	if input == "id" {
		input = m.Name
	}
	inputIs := func(pattern string) bool { return route.Match(pattern, strings.ToLower(input)) }
	for _, list := range restLists {
		if inputIs(list.input) {
			return []string{"--paginate", list.path}
		}
	}
	switch project := m.Value("projectId"); {
	case inputIs("{item,after}id") && project != "":
		return []string{"graphql", "--paginate", "-f", "id=" + project, "-f", "query=" + itemsQuery}
	case inputIs("issuetypeid"):
		return []string{"graphql", "-f", "query=" + issueTypesQuery}
	case inputIs("*protectionrule*"):
		return []string{"graphql", "-f", "query=" + protectionQuery}
	}
	return nil
}
