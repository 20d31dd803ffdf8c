package write

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/safegh/safegh/graphql"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/owners"
)

// Every ID is a target unless it is listed here. These inputs name people or
// things that the mutation only refers to. Patterns are "mutation/input".
const references = "{" +
	"*/{assigneeId,assigneeIds,actorId,actorIds,*ActorIds,allowedActors,appId}," +
	"*/{userIds,botIds,reviewerId,reviewers,excludedTeamMemberIds}," +
	"{request,rerequest}Reviews/teamIds,{removeOutsideCollaborator,updateProjectV2Collaborators}/userId," +
	"*/{duplicateIssueId,canonicalId,blockingIssueId,headRepositoryId,contentId}," +
	"cloneTemplateRepository/repositoryId,copyProjectV2/projectId,cloneProject/sourceId}"

const longLivedIDs = "{*/{projectId,projectIds,projectV2Ids},*ProjectV2*/{fieldId,visibleFieldIds}}"

// The inputs that name an owner by its login.
var ownerInputs = []string{"ownerName", "repositoryOwnerLogin", "sponsorLogin", "sponsorableLogin"}

// The patterns below also cover mutations that are newer than the schema table.
const messageMutations = "*{Comment,Review,Issue,PullRequest,Discussion}*"

var accountMutations = table{
	{pattern: "{createRepository,cloneTemplateRepository}", means: policy.Repos},
	{pattern: "{addStar,removeStar,follow*,unfollow*,changeUserStatus,*UserList*}", means: policy.Social},
}

var adminMutations = table{
	{pattern: "{delete,archive,transfer}Repository", means: "deletes, archives or transfers a repository"},
	{pattern: "*{BranchProtection,Ruleset}*", means: changesProtection},
	{pattern: "*CustomProperty*", means: changesProperties},
	{pattern: "{update,delete}Environment", means: changesDeploying},
	{pattern: "start*Migration", means: "imports repositories"},
	{pattern: "*{Collaborator,TeamsRepository,Enterprise,IpAllowList,MigratorRole}*", means: changesAccess},
	{pattern: "*{UserNamespaceRepository,RepositoryForking,Visibility}*", means: changesAccess},
}

// parseGraphQL returns nil for a request that runs no mutation.
func (r *Request) parseGraphQL() (*Write, error) {
	if err := r.readBody(); err != nil {
		return nil, err
	}
	r.labelAsJSON()
	envelope, params := r.body, Parameters(r.HTTP.URL)
	inURL := params.Has("query") || params.Has("variables") || params.Has("operationName")
	switch {
	case inURL && (len(r.body) > 0 || len(params["query"]) != 1):
		return nil, errors.New("its GraphQL is given twice, or partly in the URL")
	case inURL:
		envelope, _ = json.Marshal(map[string]string{"query": params.Get("query"), "variables": params.Get("variables")})
	case len(r.body) == 0 && r.HTTP.Method == http.MethodGet: // it asks for the schema
		return nil, nil
	}

	var err error
	r.GraphQL, err = graphql.Parse(envelope)
	switch {
	case err != nil || len(r.GraphQL.Mutations) == 0:
		return nil, err
	case inURL:
		return nil, errors.New("its mutation is in the URL")
	}

	w := &Write{API: GraphQL}
	var published texts
	namesMilestone := bytes.Contains(envelope, []byte("milestoneId"))
	for _, m := range r.GraphQL.Mutations {
		action, fields := mutationAction(m, r.Site), everyInput(m)
		if namesMilestone { // a null, which clears it, is not among the inputs
			fields.Add("milestoneId", "")
		}
		action.Replaces = replacedBy(m.Name, fields)
		w.Actions = append(w.Actions, action)
		w.IDs = append(w.IDs, mutationIDs(m)...)
		published.addInputs(m)
	}
	w.Texts = published.list()
	return w, nil
}

func mutationAction(m graphql.Mutation, site login.Site) Action {
	a := Action{
		Name:        m.Name,
		Route:       m.Name,
		Inputs:      inputsOf(m),
		Deed:        mutationDeed(m),
		Account:     accountMutations.lookUp(m.Name),
		Admin:       adminMutations.lookUp(m.Name),
		MergeMethod: m.Value("mergeMethod"),
	}
	for _, in := range m.Inputs {
		if target, ok := inputTarget(m, in, site); ok {
			a.Targets = append(a.Targets, target)
		}
	}
	switch {
	case a.Account == policy.Social: // anybody's repository can be starred
		a.Targets = nil
	case a.Account == policy.Repos && m.Value("ownerId") == "":
		a.Targets = append(a.Targets, Viewer)
	}
	if route.Match("updateProject{,V2}", m.Name) && m.Value("public") == "true" {
		a.Admin = "makes a project public"
	}
	a.Conversation = mutationConversation(m)
	a.Kinds = kindsOfMutation(m, a)
	findMutatedBranches(&a, m)
	return a
}

func inputTarget(m graphql.Mutation, in graphql.Input, site login.Site) (owners.Target, bool) {
	switch {
	case in.Value == "":
	case in.ID:
		target := owners.Target{
			Kind: owners.Node, Key: in.Value,
			Merge: m.Name == "mergePullRequest", Head: m.Name == "updatePullRequestBranch",
		}
		return target, !IsReference(m.Name, in.Name)
	case strings.HasSuffix(in.Name, "ameWithOwner"):
		return owners.Target{Kind: owners.Repository, Key: in.Value}, true
	case in.Name == "subIssueUrl":
		name, _ := repo.Parse(in.Value, string(site)) // an empty name is then not found
		return owners.Target{Kind: owners.Repository, Key: name.FullName()}, true
	case slices.Contains(ownerInputs, in.Name):
		return owners.Target{Kind: owners.Owner, Key: in.Value}, true
	}
	return owners.Target{}, false
}

// IsReference reports whether the ID in a mutation's input names something that it only refers to.
func IsReference(mutation, input string) bool { return route.Match(references, mutation+"/"+input) }

func mutationIDs(m graphql.Mutation) []ID {
	var ids []ID
	lists := map[string][]string{} // by input, which may be a long list
	for _, in := range m.Inputs {
		if !in.ID {
			continue
		}
		if _, known := lists[in.Name]; !known {
			lists[in.Name] = listFor(m, in.Name)
		}
		ids = append(ids, ID{
			Input: in.Name, Value: in.Value, Literal: in.Literal,
			LongLived: route.Match(longLivedIDs, m.Name+"/"+in.Name), List: lists[in.Name],
		})
	}
	return ids
}

func (t *texts) addInputs(m graphql.Mutation) {
	t.confiding = route.Match("*Migration*", m.Name)
	for _, in := range m.Inputs {
		switch {
		case in.ID:
		case in.Name == "body" && route.Match(messageMutations, m.Name):
			t.add(in.Name, in.Value, Message)
		case in.Name == "contents" && m.Name == "createCommitOnBranch":
			t.addFile(in.Value)
		default:
			t.add(in.Name, in.Value, formOf(in.Name))
		}
	}
}
