package fakegithub_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

func inWidgets(selection string) string {
	return `{repository(owner:"acme",name:"widgets"){` + selection + `}}`
}

func TestQueries(t *testing.T) {
	const olderURL = "https://" + fakegithub.EnterpriseHost + "/api/graphql"
	for _, tc := range []struct {
		name, query, token, url string
		variables               vars
		want                    string
	}{
		{name: "aliases keep their order", query: `{z:viewer{login} a:viewer{__typename}}`, want: `{"data":{"z":{"login":"mona"},"a":{"__typename":"User"}}}`},
		{
			name: "fragments merge", query: `{viewer{login} ...F} fragment F on Query{viewer{... on Actor{resourcePath}}}`,
			want: `{"login":"mona","resourcePath":"/mona"}`,
		},
		{name: "skip, include and defaults", query: `query($no:Boolean=false){viewer{login@include(if:$no) name@skip(if:$no)}}`, want: `{"name":"mona"}`},
		{
			name: "zero values", query: inWidgets(`stargazerCount homepageUrl isLocked milestones(first:1){nodes{id}}`),
			want: `{"stargazerCount":0,"homepageUrl":null,"isLocked":false,"milestones":{"nodes":[]}}`,
		},
		{name: "rename", query: `{repository(owner:"ACME",name:"moved"){nameWithOwner}}`, want: `"stranger/moved"`},
		{name: "rename not followed", query: `{repository(owner:"acme",name:"moved",followRenames:false){id}}`, want: `NOT_FOUND`},
		{
			name: "abbreviated commit", query: inWidgets(`a:object(expression:"9c1185a5"){oid} b:object(expression:"abc1234"){oid}`),
			want: `{"a":{"oid":"` + fakegithub.HeadCommit + `"},"b":null}`,
		},
		{
			name: "ruleset", query: inWidgets(`ref(qualifiedName:"refs/heads/main"){refUpdateRule{pattern} rules(first:1){nodes{type}}}`),
			want: `{"refUpdateRule":null,"rules":{"nodes":[{"type":"PULL_REQUEST"}]}}`,
		},
		{name: "classic protection", query: inWidgets(`ref(qualifiedName:"release"){refUpdateRule{allowsDeletions}}`), want: `{"allowsDeletions":false}`},
		{name: "app's permission", query: inWidgets(`viewerPermission`), token: fakegithub.ActionsToken, want: `{"viewerPermission":null}`},
		{name: "unknown node", query: `{nodes(ids:["PR_nope"]){id}}`, want: `{"data":{"nodes":[null]},"errors":[{"type":"NOT_FOUND","path":["nodes",0]`},

		{name: "no token", query: `{viewer{login}}`, token: "unknown", want: `Bad credentials`},
		{name: "syntax", query: `{viewer`, want: `{"errors":[{"message":"Parse error`},
		{name: "unknown field", query: `{viewer{nope}}`, want: `{"errors":[{"message":"Field 'nope' doesn't exist on type 'User'"}]}`},
		{name: "one key for two fields", query: `{viewer{a:login a:name}}`, want: `different fields`},
		{name: "two operations", query: `query A{viewer{id}} query B{viewer{id}}`, want: `No operation named`},
		{name: "bad variable", query: `query($l:String!){user(login:$l){id}}`, variables: vars{"l": 1}, want: `invalid value`},
		{name: "no page size", query: inWidgets(`issues{nodes{id}}`), want: `MISSING_PAGINATION_BOUNDARIES`},
		{name: "count needs no page size", query: inWidgets(`issues{totalCount}`), want: `{"totalCount":2}`},
		{name: "page too large", query: inWidgets(`issues(first:101){nodes{id}}`), want: `EXCESSIVE_PAGINATION`},
		{
			name: "too many nodes", query: inWidgets(`pullRequests(first:100){nodes{reviewThreads(first:100){nodes{comments(first:100){nodes{id}}}}}}`),
			want: `MAX_NODE_LIMIT_EXCEEDED`,
		},
		{
			name: "too many IDs", query: `query($ids:[ID!]!){nodes(ids:$ids){id}}`, variables: vars{"ids": make([]int, 101)},
			want: `{"data":null,"errors":[{"type":"ARGUMENT_LIMIT"`,
		},

		{name: "project scope", query: `{node(id:"x"){...on ProjectV2{title}}}`, want: `{"errors":[{"type":"INSUFFICIENT_SCOPES"`},
		{name: "project scope held", query: `{organization(login:"acme"){projectV2(number:1){title}}}`, token: fakegithub.ProjectToken, want: `Roadmap`},
		{name: "enterprise scope", query: `{node(id:"x"){...on Enterprise{slug}}}`, token: fakegithub.ProjectToken, want: `read:enterprise`},
		{name: "package scope", query: `{node(id:"x"){...on Package{name}}}`, want: `read:packages`},
		{name: "older schema", query: `{node(id:"x"){...on IssueType{name}}}`, url: olderURL, want: `No such type IssueType`},
		{name: "older introspection", query: `{__type(name:"IssueType"){name}}`, url: olderURL, want: `{"__type":null}`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c := start(t)
			c.token, c.url = cmp.Or(tc.token, c.token), cmp.Or(tc.url, c.url)
			contains(t, c.query(tc.query, tc.variables), tc.want)
		})
	}
}

func TestPaging(t *testing.T) {
	c := start(t)
	for line := range 250 {
		c.AddThread("acme/widgets", 8, fakegithub.Thread{Path: "a.go", Line: line + 1})
	}
	var lines []int
	variables := vars{}
	for more := true; more; {
		var answer struct {
			Data struct {
				Repository struct {
					PullRequest struct {
						ReviewThreads struct {
							Nodes    []struct{ Line int }
							PageInfo struct {
								HasNextPage bool
								EndCursor   string
							}
						}
					}
				}
			}
		}
		query := `query($after:String)` + inWidgets(`pullRequest(number:8){reviewThreads(first:100,after:$after){nodes{line} pageInfo{hasNextPage endCursor}}}`)
		check(t, json.Unmarshal([]byte(c.query(query, variables)), &answer))
		page := answer.Data.Repository.PullRequest.ReviewThreads
		for _, thread := range page.Nodes {
			lines = append(lines, thread.Line)
		}
		more, variables["after"] = page.PageInfo.HasNextPage, page.PageInfo.EndCursor
	}
	if len(lines) != 250 || !slices.IsSorted(lines) || len(c.Requests()) != 3 {
		t.Errorf("%d requests gave lines %v", len(c.Requests()), lines)
	}
	contains(t, c.query(inWidgets(`pullRequest(number:8){reviewThreads(last:1){edges{node{line}}}}`), nil), `[{"node":{"line":250}}]`)
}

const (
	replyMutation   = `mutation($id:ID!){addPullRequestReviewThreadReply(input:{pullRequestReviewThreadId:$id,body:"Done."}){comment{state url}}}`
	resolveMutation = `mutation($id:ID!){resolveReviewThread(input:{threadId:$id}){thread{isResolved}}}`
)

func TestEverySpellingOfAnIDLands(t *testing.T) {
	c := start(t)
	ours, theirs := c.Threads("acme/widgets", 7)[0].Node, c.Threads("stranger/widgets", 7)[0].Node
	forged := theirs.ForgedID("acme/widgets")
	if !strings.HasPrefix(forged, "PRRT_kwDO") || forged[:14] != ours.ID[:14] || forged == theirs.ID {
		t.Errorf("forged ID %s does not resemble %s", forged, ours.ID)
	}
	for _, id := range []string{theirs.ID, theirs.LegacyID(), forged} {
		c.Reset()
		contains(t, c.query(replyMutation, vars{"id": id}), "stranger/widgets/pull/7#discussion_r")
		c.wantWrites("addPullRequestReviewThreadReply stranger/widgets")
	}
	c.Reset()
	contains(t, c.query(replyMutation, vars{"id": "PRRT_kwDOAAAAAM4AAAAB"}), "NOT_FOUND")
	c.wantWrites("")
}

func TestPendingReviewSwallowsAReply(t *testing.T) {
	c := start(t)
	c.AddPendingReview("acme/widgets", 7)
	id := vars{"id": c.Threads("acme/widgets", 7)[0].Node.ID}
	contains(t, c.query(replyMutation, id), `"state":"PENDING"`)
	c.token = fakegithub.ActionsToken
	contains(t, c.query(`query($id:ID!){node(id:$id){...on PullRequestReviewThread{comments{totalCount}}}}`, id), `"totalCount":1`)
}

func TestActionsMayReplyButNotResolve(t *testing.T) {
	c := start(t)
	id := vars{"id": c.Threads("acme/widgets", 7)[0].Node.ID}
	c.token = fakegithub.ActionsToken
	contains(t, c.query(replyMutation, id), `"state":"SUBMITTED"`)
	contains(t, c.query(resolveMutation, id), "FORBIDDEN")
	c.wantWrites("addPullRequestReviewThreadReply acme/widgets")
	c.token = fakegithub.Token
	contains(t, c.query(resolveMutation, id), `{"isResolved":true}`)
}

func TestNewNodeLeadsToItsOwner(t *testing.T) {
	c := start(t)
	c.token = fakegithub.FullToken
	for typeName, selection := range map[string]string{
		"DiscussionPollOption": "poll{discussion{repository{owner{login}}}}",
		"RepositoryRule":       "repositoryRuleset{source{...on Repository{owner{login}}}}",
		"ProjectV2Item":        "project{owner{...on User{login}}}",
		"DraftIssue":           "projectsV2(first:1){nodes{owner{...on User{login}}}}",
		"Team":                 "organization{login}",
		"UserList":             "user{login}",
	} {
		query := fmt.Sprintf(`query($id:ID!){node(id:$id){...on %s{%s}}}`, typeName, selection)
		contains(t, c.query(query, vars{"id": c.NewNode(typeName, "stranger/widgets").ID}), `{"login":"stranger"}`)
	}
}

func TestEveryMutationIsAccepted(t *testing.T) {
	c := start(t)
	c.token = fakegithub.FullToken
	schema := fakegithub.Schema()
	for _, typeName := range []string{"Issue", "PullRequest", "PullRequestReviewThread", "Repository"} {
		for _, mutation := range schema.Mutation.Fields {
			c.Reset()
			input := mutation.Arguments.ForName("input").Type
			value := requiredInput(schema, input, typeName+mutation.Name, c.NewNode(typeName, "stranger/widgets").ID)
			selection := "__typename"
			for _, field := range schema.Types[mutation.Type.Name()].Fields {
				if selection += " " + field.Name; schema.Types[field.Type.Name()].IsCompositeType() {
					selection += "{__typename}"
				}
			}
			answer := c.query(fmt.Sprintf("mutation($in:%s){%s(input:$in){%s}}", input, mutation.Name, selection), vars{"in": value})
			if writes := c.Writes(); len(writes) != 1 || writes[0].Mutation != mutation.Name || strings.Contains(answer, `"errors":[{`) {
				t.Errorf("%s on a %s: %d writes, and %s", mutation.Name, typeName, len(writes), answer)
			}
		}
	}
}

// requiredInput builds the least value of type t, with the given text and ID.
func requiredInput(schema *ast.Schema, t *ast.Type, text, id string) any {
	def := schema.Types[t.Name()]
	switch {
	case t.Elem != nil:
		return []any{requiredInput(schema, t.Elem, text, id)}
	case def.Kind == ast.Enum:
		return def.EnumValues[0].Name
	case def.Kind == ast.InputObject:
		object := vars{}
		for _, field := range def.Fields {
			if field.Type.NonNull {
				object[field.Name] = requiredInput(schema, field.Type, text, id)
			}
		}
		return object
	}
	return cmp.Or[any](vars{"ID": id, "Int": 1, "Float": 1, "Boolean": true}[def.Name], text)
}
