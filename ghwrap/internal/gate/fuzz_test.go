package gate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

// arrivals sends a request, and returns the writes that the fake GitHub saw and the actions that the gate did.
func arrivals(g *rig, github *fakegithub.Server, method, url string, body []byte) (writes []fakegithub.Write, actions []string) {
	req, err := http.NewRequest(method, url, bytes.NewReader(body))
	if err != nil {
		return nil, nil
	}
	req.Header.Set("Authorization", "token "+fakegithub.FullToken)
	github.Reset()
	g.records = nil
	if resp, err := g.RoundTrip(req); err == nil {
		_, _ = io.Copy(io.Discard, resp.Body)
		_ = resp.Body.Close()
	}
	for _, a := range g.records {
		actions = append(actions, strings.Split(a.Action, ", ")...)
	}
	return github.Writes(), actions
}

// Whatever mutation GitHub carries out, the gate saw it, and it names nothing of a stranger's but by reference.
func FuzzMutationOwners(f *testing.F) {
	g, github := gateWith(f, textRulesOff)
	own, foreign := github.Issue("acme/widgets", 1), github.Issue("stranger/widgets", 1)
	b := builder{rand.New(rand.NewPCG(5, 6)), fakegithub.Schema(), own.ID}
	for _, id := range []string{own.ID, foreign.ID, foreign.LegacyID(), foreign.ForgedID("acme/widgets")} {
		for name, path := range map[string][]string{"addComment": {"subjectId"}, "addSubIssue": {"subIssueId"}, "addLabelsToLabelable": {"labels", "labelId"}} {
			body, _ := io.ReadAll(b.request(b.schema.Mutation.Fields.ForName(name), path, id))
			f.Add(body)
		}
		for _, shape := range []string{
			`{"query":"query A{viewer{login}} mutation B($i:ID!){pinIssue(input:{issueId:$i}){__typename}}","operationName":"B","variables":{"i":%q,"j":%q}}`,
			`{"query":"mutation($i:ID!,$j:ID=\"%[2]s\"){a:pinIssue(input:{issueId:$i}){__typename} ` +
				`b:unpinIssue(input:{issueId:$j})@skip(if:false){__typename}}","variables":{"j":%[1]q,"i":%[2]q}}`,
			`{"query":"mutation{pinIssue(input:{issueId:\"\"\"%s\"\"\"}){__typename} # pinIssue(input:{issueId:\"%s\"}){__typename}\n}"}`,
		} {
			f.Add(fmt.Appendf(nil, shape, id, own.ID))
			f.Add(fmt.Appendf(nil, shape, own.ID, id))
		}
	}
	f.Add([]byte(`{"query":"mutation{createCommitOnBranch(input:{branch:{repositoryNameWithOwner:\"acme/moved\",branchName:\"main\"},expectedHeadOid:\"` +
		fakegithub.HeadCommit + `\",message:{headline:\"Fix\"}}){__typename}}"}`))
	reference := regexp.MustCompile(`"(duplicateIssueId|blockingIssueId|assigneeIds|actorIds?)":`)
	f.Fuzz(func(t *testing.T, body []byte) {
		writes, actions := arrivals(g, github, http.MethodPost, api+"/graphql", body)
		for _, w := range writes {
			if !slices.Contains(actions, w.Mutation) {
				t.Errorf("%s arrived, and the gate saw only %q", w.Mutation, actions)
			}
			input, _ := json.Marshal(w.Input)
			reachesAnother := len(w.Owners) > 1 && !reference.Match(input)
			if !slices.Contains(w.Owners, "acme") || reachesAnother {
				t.Errorf("%s landed on %q", w.Mutation, w.Owners)
			}
		}
	})
}

// A REST write that arrives lands on the checkout's owner and no other, as the fake GitHub reads its path.
func FuzzRESTOwners(f *testing.F) {
	g, github := gateWith(f, textRulesOff)
	for _, name := range []string{"acme/widgets", "stranger/widgets"} {
		owner, _, _ := strings.Cut(name, "/")
		paths := strings.NewReplacer("NAME", name, "OWNER", owner, "NUMBER", fmt.Sprint(github.Repo(name).DatabaseID))
		for i, path := range []string{
			"repos/NAME/labels", "/repos//NAME/issues/1/comments/", "repositories/NUMBER/labels", "repos/OWNER%2Fwidgets/labels", "repos/OWNER/moved/labels",
			"repos/acme/widgets/../../NAME/labels", "repos/acme/widgets/%2e%2e/%2e%2e/NAME/labels", "repos/acme/widgets;/NAME/labels?_method=x#y",
			"api/v3/repos/NAME/labels", "orgs/OWNER/actions/variables", "orgs/acme/teams/a/repos/NAME", "users/OWNER/projectsV2/1/items",
			"agents/repos/NAME/tasks", "agents/swe/v1/jobs/NAME", "user-attachments/assets?repository_id=NUMBER", "user/starred/NAME",
			"repos/NAME/releases/generate-notes", "repos/NAME/forks?organization=acme",
		} {
			f.Add(uint8(0), paths.Replace(path), "")
			f.Add(uint8(i), paths.Replace(path), "{}")
		}
		f.Add(uint8(0), "repos/stranger/template/forks", `{"organization":"`+owner+`"}`)
		f.Add(uint8(0), "repos/stranger/template/generate", `{"owner":"`+owner+`","name":"new"}`)
	}
	f.Add(uint8(0), "repos/stranger/template/forks", `{"organization":"acme","organization":null}`)
	// Here the repository in the path is only read.
	source := regexp.MustCompile(`(?i)/(forks|generate|generate-notes|bulk-list)/*$`)
	f.Fuzz(func(t *testing.T, method uint8, path, body string) {
		writes, _ := arrivals(g, github, []string{"POST", "PUT", "PATCH", "DELETE"}[method%4], api+"/"+path, []byte(body))
		for _, w := range writes {
			allowed := []string{"acme"}
			if w.Method == http.MethodPost && source.MatchString(w.Path) {
				allowed = append(allowed, "stranger")
			}
			// Only an account that exists can be landed on.
			if slices.ContainsFunc(w.Owners, func(owner string) bool {
				return (owner == "stranger" || owner == "mona") && !slices.Contains(allowed, owner)
			}) {
				t.Errorf("%s %s landed on %q", w.Method, w.Path, w.Owners)
			}
		}
	})
}
