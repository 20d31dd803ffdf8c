package gate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/route"
)

// A builder makes mutations that the schema accepts, in random spellings.
type builder struct {
	*rand.Rand
	schema *ast.Schema
	own    string
}

// idPaths returns the path of every ID in an input type.
func (b builder) idPaths(typ string, above []string) (paths [][]string) {
	for _, field := range b.schema.Types[typ].Fields {
		path := append(slices.Clone(above), field.Name)
		if field.Type.Name() == "ID" {
			paths = append(paths, path)
		} else if b.schema.Types[field.Type.Name()].Kind == ast.InputObject {
			paths = append(paths, b.idPaths(field.Type.Name(), path)...)
		}
	}
	return paths
}

// value has id at path, and fills what is required with harmless values.
func (b builder) value(typ *ast.Type, path []string, id string) any {
	def := b.schema.Types[typ.Name()]
	switch {
	case typ.Elem != nil:
		list := []any{b.value(typ.Elem, nil, b.own), b.value(typ.Elem, path, id)}
		b.Shuffle(2, func(i, j int) { list[i], list[j] = list[j], list[i] })
		return list
	case def.Kind == ast.InputObject:
		object := map[string]any{}
		for _, field := range def.Fields {
			if len(path) > 0 && field.Name == path[0] {
				object[field.Name] = b.value(field.Type, path[1:], id)
			} else if field.Type.NonNull {
				object[field.Name] = b.value(field.Type, nil, b.own)
			}
		}
		return object
	case def.Kind == ast.Enum:
		return enum(def.EnumValues[0].Name)
	}
	if value, ok := map[string]any{"ID": id, "Int": 1, "Float": 1, "Boolean": false, "GitObjectID": fakegithub.HeadCommit}[def.Name]; ok {
		return value
	}
	return "acme"
}

type enum string

// spell writes a value as GraphQL, moving random parts into variables or their defaults.
func (b builder) spell(value any, typ *ast.Type, definitions *[]string, variables map[string]any) string {
	if definitions != nil && b.IntN(3) == 0 {
		name := fmt.Sprint("v", len(*definitions))
		definition := "$" + name + ":" + typ.String()
		if b.IntN(3) == 0 {
			definition += "=" + b.spell(value, typ, nil, nil)
		} else {
			variables[name] = value
		}
		*definitions = append(*definitions, definition)
		return "$" + name
	}
	var parts []string
	switch v := value.(type) {
	case enum:
		return string(v)
	case []any:
		for _, element := range v {
			parts = append(parts, b.spell(element, typ.Elem, definitions, variables))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case map[string]any:
		for _, field := range b.schema.Types[typ.Name()].Fields {
			if member, ok := v[field.Name]; ok {
				parts = append(parts, field.Name+":"+b.spell(member, field.Type, definitions, variables))
			}
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	text, _ := json.Marshal(value)
	return string(text)
}

func (b builder) request(mutation *ast.FieldDefinition, path []string, id string) io.Reader {
	var definitions []string
	typ, variables := mutation.Arguments[0].Type, map[string]any{}
	field := fmt.Sprintf("%s(input:%s){__typename}", mutation.Name, b.spell(b.value(typ, path, id), typ, &definitions, variables))
	head := "mutation"
	if len(definitions) > 0 {
		head += "(" + strings.Join(definitions, ",") + ")"
	}
	shapes := []string{"{%s}", "{viewer:%s}", "{__typename ...on Mutation{%s}}", "{...F} fragment F on Mutation{%s}"}
	body, _ := json.Marshal(map[string]any{"query": head + fmt.Sprintf(shapes[b.IntN(len(shapes))], field), "variables": variables})
	return bytes.NewReader(body)
}

// ownedTypes are the node types whose owner must be found, common and rare.
var ownedTypes = []string{
	"Repository", "Issue", "PullRequest", "PullRequestReviewThread", "IssueComment", "Label", "Ref", "Release", "DiscussionComment",
	"CheckRun", "Deployment", "BranchProtectionRule", "RepositoryRuleset", "ProjectV2", "ProjectV2Item", "ProjectColumn", "WorkflowRun", "User",
}

// subjectFor returns id, unless the gate needs the mutation's subject to be a real pull request, with a head.
func subjectFor(github *fakegithub.Server, mutation, repo, id string) string {
	if mutation == "updatePullRequestBranch" {
		return github.PullRequest(repo, 7).ID
	}
	return id
}

func TestForeignIDNeverArrives(t *testing.T) {
	g, github := ownershipGate(t)
	b := builder{rand.New(rand.NewPCG(1, 2)), fakegithub.Schema(), github.Issue("acme/widgets", 1).ID}
	var foreign []string
	for _, typ := range ownedTypes {
		node := github.NewNode(typ, "stranger/widgets")
		foreign = append(foreign, node.ID, node.LegacyID(), node.ForgedID("acme/widgets"))
	}
	places := 0
	for _, mutation := range b.schema.Mutation.Fields {
		if len(mutation.Arguments) == 0 {
			continue
		}
		for _, path := range b.idPaths(mutation.Arguments[0].Type.Name(), nil) {
			isSocial := route.Match("{addStar,removeStar,follow*,unfollow*,changeUserStatus,*UserList*}", mutation.Name)
			if write.IsReference(mutation.Name, path[len(path)-1]) || isSocial {
				continue
			}
			places++
			github.Reset()
			id := subjectFor(github, mutation.Name, "stranger/widgets", foreign[b.IntN(len(foreign))])
			b.own = subjectFor(github, mutation.Name, "acme/widgets", github.NewNode("Issue", "acme/widgets").ID)
			if refusal, _ := post(t, g, api+"/graphql", b.request(mutation, path, id)); refusal == nil || refusal.Rule != decision.ForeignOwner ||
				len(github.Writes()) > 0 {
				t.Errorf("%s with %s at %v: %v, and %d writes arrived", mutation.Name, id, path, refusal, len(github.Writes()))
			}
			if mutation.Name == "createRepository" { // it takes no issue for an owner
				continue
			}
			// The same place takes an own ID, so it was the owner that decided.
			if refusal, answer := post(t, g, api+"/graphql", b.request(mutation, path, b.own)); refusal != nil || len(github.Writes()) != 1 {
				t.Errorf("%s with an own ID at %v: %v %s", mutation.Name, path, refusal, answer)
			}
		}
	}
	if places < 350 {
		t.Errorf("only %d places were tried", places)
	}
}

// No type of node is ever taken for the checkout's when it is not.
func TestEveryTypeOfNode(t *testing.T) {
	g, github := ownershipGate(t)
	schema := fakegithub.Schema()
	b := builder{rand.New(rand.NewPCG(3, 4)), schema, ""}
	for _, def := range schema.GetPossibleTypes(schema.Types["Node"]) {
		send := func(repo string) *decision.Decision {
			request := b.request(schema.Mutation.Fields.ForName("addReaction"), []string{"subjectId"}, github.NewNode(def.Name, repo).ID)
			refusal, _ := post(t, g, "https://api.github.com/graphql", request)
			return refusal
		}
		if def.IsAbstractType() {
			continue
		}
		if send("stranger/widgets") == nil {
			t.Errorf("a stranger's %s passed", def.Name)
		}
		if refusal := send("acme/widgets"); refusal != nil && slices.Contains(ownedTypes, def.Name) {
			t.Errorf("an own %s: %v", def.Name, refusal)
		}
	}
}

func TestUploadStreams(t *testing.T) {
	g, github := ownershipGate(t)
	const size = 1 << 20
	body := bytes.NewReader(make([]byte, size))
	g.upstream = transport(func(req *http.Request) (*http.Response, error) {
		if body.Len() != size {
			t.Error("the gate read the upload before it sent it")
		}
		return github.Transport().RoundTrip(req)
	})
	release := github.Repo("acme/widgets").List("releases")[0]
	refusal, _ := post(t, g, fmt.Sprintf("https://uploads.github.com/repos/acme/widgets/releases/%d/assets?name=big", release.DatabaseID), body)
	if writes := github.Writes(); refusal != nil || len(writes) != 1 || writes[0].Size != size {
		t.Errorf("%v, and the writes are %v", refusal, writes)
	}
}
