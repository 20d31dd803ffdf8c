package gate

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/route"
)

const api = "https://api.github.com"

// lines returns those of a file in testdata that are not comments.
func lines(t *testing.T, name string) []string {
	text, err := os.ReadFile("testdata/" + name)
	check(t, err)
	return slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
}

// compareClasses holds the class that the gate gave each write against the reviewed one.
func compareClasses(t *testing.T, file string, got map[string]string) {
	reviewed := map[string]string{}
	for _, line := range lines(t, file) {
		class, write, _ := strings.Cut(line, "\t")
		if reviewed[write] = class; got[write] == "" {
			t.Errorf("%s lists %s, which GitHub does not have", file, write)
		}
	}
	for _, write := range slices.Sorted(maps.Keys(got)) {
		if got[write] != reviewed[write] {
			t.Errorf("%s has %q, and the gate gives:\n%s\t%s", file, reviewed[write], got[write], write)
		}
	}
}

// inertGate is gateWith, but its writes are answered without reaching the fake GitHub, which so stays as it is.
func inertGate(t *testing.T, policy string) (*rig, *fakegithub.Server) {
	g, github := gateWith(t, policy)
	g.upstream = transport(func(req *http.Request) (*http.Response, error) {
		if req.Header.Get("User-Agent") == "safegh" { // a lookup
			return github.Transport().RoundTrip(req)
		}
		return httptest.NewRecorder().Result(), nil
	})
	return g, github
}

// classOf words what the gate does with a request.
func classOf(t *testing.T, g *rig, method, path string, body io.Reader) string {
	g.records = nil
	refusal, _ := request(t, g, method, api+path, body)
	switch {
	case len(g.records) == 0:
		return "read"
	case refusal == nil:
		return "target"
	case refusal.Rule == decision.AdminAction:
		return "admin"
	case refusal.Rule == decision.UnknownTarget && strings.Contains(refusal.Reason, "names nothing"):
		return "refused"
	}
	if _, kind, ok := strings.Cut(strings.Join(refusal.Hints, " "), "--account "); ok {
		kind, _, _ = strings.Cut(kind, " ")
		return kind
	}
	return refusal.Rule
}

// An operation is one of GitHub's REST writes, with each parameter filled in for acme/widgets.
type operation struct {
	method, template string
	params, values   []string
}

func operations(t *testing.T, github *fakegithub.Server) (all []operation) {
	acme := github.Repo("acme/widgets").Get("owner").(*fakegithub.Node)
	own := map[string]string{
		"{owner}": "acme", "{template_owner}": "acme", "{org}": "acme", "{username}": "acme", "{repo}": "widgets", "{template_repo}": "widgets",
		"{organization_id}": fmt.Sprint(acme.DatabaseID), "{user_id}": "acme", "{repository_id}": fmt.Sprint(github.Repo("acme/widgets").DatabaseID),
		"{branch}": "feature/x", "{ref}": "heads/feature/x", "{issue_id}": fmt.Sprint(github.Issue("acme/widgets", 1).DatabaseID),
	}
	_, answer := request(t, newRig(github.Transport(), nil), http.MethodGet, api+"/gists", nil)
	own["{gist_id}"] = regexp.MustCompile(`"id":"(\w+)"`).FindStringSubmatch(answer)[1]
	parameter := regexp.MustCompile(`\{[^}]+\}`)
	for _, line := range lines(t, "operations_gen.txt") {
		method, template, _ := strings.Cut(line, " ")
		op := operation{method: method, template: template, params: parameter.FindAllString(template, -1)}
		for _, param := range op.params {
			op.values = append(op.values, cmp.Or(own[param], "7"))
		}
		all = append(all, op)
	}
	return all
}

func (op operation) path() string {
	path := op.template
	for i, param := range op.params {
		path = strings.Replace(path, param, op.values[i], 1)
	}
	return path
}

func TestEveryOperationHasItsClass(t *testing.T) {
	g, github := inertGate(t, textRulesOff)
	got := map[string]string{}
	for _, op := range operations(t, github) {
		got[op.method+" "+op.template] = classOf(t, g, op.method, op.path(), nil)
	}
	compareClasses(t, "operations.txt", got)
}

// With every kind of account write and every admin action open, a stranger's name still stops a write, wherever the path holds it.
func TestEveryOwnerInAPathIsJudged(t *testing.T) {
	g, github := inertGate(t, "account=['"+strings.Join(policy.AccountKinds, "','")+"']\n"+textRulesOff+adminOff)
	widgets := github.Repo("stranger/widgets")
	foreign := map[string]string{
		"{owner}": "stranger", "{template_owner}": "stranger", "{org}": "stranger", "{username}": "stranger",
		"{user_id}": fmt.Sprint(widgets.Get("owner").(*fakegithub.Node).DatabaseID), "{repository_id}": fmt.Sprint(widgets.DatabaseID),
		"{issue_id}": fmt.Sprint(github.Issue("stranger/widgets", 1).DatabaseID),
	}
	// What is only referred to, as the part of a template that ends with the parameter.
	referred := regexp.MustCompile(strings.Join([]string{
		`/starred/\{owner\}$`, `/blocked_by/\{issue_id\}$`,
		`[^ ]/(users|following|blocks|collaborators|members|memberships|public_members|outside_collaborators|credential-authorizations)/\{username\}$`,
		// GitHub takes only a repository of the organisation that the path starts with.
		`^\w+ /orgs/\{org\}/.*/repositories/\{repository_id\}$`,
		`/user/codespaces/secrets/.*\{repository_id\}$`,
	}, "|"))
	source := regexp.MustCompile(`^POST /repos/[^/]+/[^/]+/(forks|generate|codespaces|pulls/[^/]+/codespaces)$`)
	names := regexp.MustCompile(`owner|org|repo|user|login|account`)
	// These name something inside what an earlier parameter has named.
	inside := []string{"{repo}", "{template_repo}", "{repo_name}"}
	for _, op := range operations(t, github) {
		for i, param := range op.params {
			name := op.method + " " + op.template
			if foreign[param] == "" {
				if names.MatchString(param) && !slices.Contains(inside, param) && classOf(t, g, op.method, op.path(), nil) != "refused" {
					t.Errorf("%s: %s may name an owner, and this test has no value for it", name, param)
				}
				continue
			}
			changed := op
			changed.values = slices.Clone(op.values)
			changed.values[i] = foreign[param]
			upTo := name[:strings.Index(name, param)+len(param)]
			if class := classOf(t, g, op.method, changed.path(), nil); !slices.Contains([]string{decision.ForeignOwner, "refused", "read"}, class) &&
				!referred.MatchString(upTo) && !source.MatchString(name) {
				t.Errorf("%s with a stranger's %s: %s", name, param, class)
			}
		}
	}
}

func TestEveryMutationHasItsClass(t *testing.T) {
	g, github := inertGate(t, textRulesOff)
	b := builder{rand.New(rand.NewPCG(7, 8)), fakegithub.Schema(), github.Issue("acme/widgets", 1).ID}
	got := map[string]string{}
	for _, mutation := range b.schema.Mutation.Fields {
		b.own = subjectFor(github, mutation.Name, "acme/widgets", github.Issue("acme/widgets", 1).ID)
		var path []string
		for _, path = range b.idPaths(mutation.Arguments[0].Type.Name(), nil) {
			if !write.IsReference(mutation.Name, path[len(path)-1]) && !route.Match("{createRepository,cloneTemplateRepository}", mutation.Name) {
				break
			}
			path = nil
		}
		got[mutation.Name] = classOf(t, g, http.MethodPost, "/graphql", b.request(mutation, path, b.own))
	}
	compareClasses(t, "mutations.txt", got)
}

// What a method and a path template, or a mutation's name, do not show.
func TestClassByContent(t *testing.T) {
	g, github := inertGate(t, textRulesOff)
	number := func(n *fakegithub.Node) string { return fmt.Sprint(n.DatabaseID) }
	project := func(public string) string {
		return `{"query":"mutation{updateProjectV2(input:{projectId:\"` + github.NewNode("ProjectV2", "acme/widgets").ID + `\",public:` + public + `}){__typename}}"}`
	}
	const widgets = " /repos/acme/widgets"
	for _, c := range []struct{ request, body, want string }{
		{"PATCH" + widgets, `{"allow_forking":true}`, "admin"},
		{"PATCH" + widgets, `{"has_wiki":false,"archived":false}`, "target"},
		{"PUT" + widgets + "/pages", `{"public":true}`, "admin"},
		{"PUT" + widgets + "/pages", `{"public":false,"cname":"example.com"}`, "target"},
		{"DELETE" + widgets + "/environments/eu%2Fproduction", "", "admin"},
		{"PUT" + widgets + "/environments/eu%2Fproduction/secrets/KEY", "", "target"},
		{"POST /graphql", project("true"), "admin"},
		{"POST /graphql", project("false"), "target"},
		{"POST" + widgets + "/issues/1/assignees", `{"agent_assignment":{"target_repo":"stranger/widgets"}}`, decision.ForeignOwner},
		{"POST" + widgets + "/issues", `{"agent_assignment":{"target_repo":"acme/gadgets"}}`, "target"},
		{"POST" + widgets + "/issues/1/relates_to", `{"issue_id":` + number(github.Issue("stranger/widgets", 1)) + `}`, decision.ForeignOwner},
		{"POST" + widgets + "/issues/1/relates_to", `{"issue_id":` + number(github.Issue("acme/gadgets", 1)) + `}`, "target"},
		{"POST /repos/stranger/widgets/forks", `{"organization":"acme"}`, "target"},
		{"POST /repos/stranger/widgets/forks?organization=acme", "", policy.Forks},
		{"POST /repos/stranger/template/generate", `{"owner":"acme","owner":null}`, policy.Repos},
		{"PUT /organizations/" + number(github.Repo("acme/widgets").Get("owner").(*fakegithub.Node)) + "/actions/cache/storage-limit", "", "target"},
		{"PUT /organizations/3dprinters/actions/cache/storage-limit", "", decision.ForeignOwner},
		{"POST /user/" + number(github.Repo("stranger/widgets").Get("owner").(*fakegithub.Node)) + "/projectsV2/1/drafts", "", decision.ForeignOwner},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		if got := classOf(t, g, method, path, strings.NewReader(c.body)); got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.request, c.body, got, c.want)
		}
	}
}

// Each permission but READ is triage or more.
func TestEveryPermission(t *testing.T) {
	g, github := inertGate(t, textRulesOff)
	for _, permission := range fakegithub.Schema().Types["RepositoryPermission"].EnumValues {
		github.Repo("acme/widgets").Set("viewerPermission", permission.Name)
		clear(g.resolvers)
		if got := classOf(t, g, http.MethodPost, "/repos/acme/widgets/labels", nil); (got == "target") == (permission.Name == "READ") {
			t.Errorf("with %s: %s", permission.Name, got)
		}
	}
}
