package loss_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

const irreversible = "irreversible"

func deletables(m *scenario.Machine) {
	labels := m.GitHub.Repo(widgets).List("labels")
	m.Setenv("USED", labels[0].ID)
	m.Setenv("UNUSED", labels[1].ID)
	m.Setenv("DISCUSSION", m.GitHub.AddDiscussionBy(m.GitHub.Author("mona"), widgets, "Ideas", "").ID)
	m.Setenv("VERSION", m.GitHub.NewNode("PackageVersion", widgets).ID)
}

func TestDeleting(t *testing.T) {
	const deletePackage = `safegh api -X DELETE orgs/acme/packages/npm/widgets`
	scenario.Run(t, standard(deletables, []scenario.Case{
		{Line: `safegh issue delete 1 --yes`, Rule: irreversible, Then: func(m *scenario.Machine, r scenario.Result) {
			follow(m, r, "can be undone")
			if state := m.GitHub.Issue(widgets, 1).Get("state"); state != "CLOSED" {
				m.T.Errorf("the issue is %s", state)
			}
		}},
		{Line: mutate("deleteDiscussion", "id:$id", "DISCUSSION"), Policy: anyID, Rule: irreversible},
		{Line: `safegh project delete 1 --owner acme`, Token: fakegithub.ProjectToken, Rule: irreversible},
		{Line: deletePackage, Rule: irreversible, Then: granted(deletePackage)},
		{Line: deletePackage + "/versions/5", Rule: irreversible},
		{Line: mutate("deletePackageVersion", "packageVersionId:$id", "VERSION"), Token: fakegithub.FullToken, Policy: anyID, Rule: irreversible},

		{Line: `safegh release delete v1.0.0 --yes --cleanup-tag`, Rule: irreversible, Says: scenario.Says("release v1.0.0")},
		{Name: "a draft", Before: `safegh release create v2 --draft --notes Soon.`, Line: `safegh release delete v2 --yes`, Writes: "DELETE"},
		{
			Name: "gh clears its draft away", Line: `echo a >../a.txt; safegh release create v2 ../a.txt --notes Soon.`, Code: 1, Writes: "POST DELETE",
			Faults: scenario.Faults(fakegithub.Fault{Method: "POST", Path: "/assets", Status: 400}),
		},

		{Line: `safegh label delete BUG --yes`, Rule: irreversible, Says: scenario.Says("on 1 of its")},
		{Line: `safegh api -X DELETE repositories/$OWN_REPO_NUMBER/labels/bug`, Rule: irreversible},
		{Line: mutate("deleteLabel", "id:$id", "USED"), Policy: anyID, Rule: irreversible},
		{
			Name: "an odd name, on a pull request", Before: `safegh label create 'area/a "b"' && safegh pr edit 7 --add-label '"area/a ""b"""'`,
			Line: `safegh label delete 'area/a "b"' --yes`, Rule: irreversible,
		},
		{Line: api + `labels/enhancement -X DELETE`, Writes: "DELETE", Requests: 2},
		{Line: api + `labels/none -X DELETE`, Writes: "DELETE", Code: 1},
		{Line: mutate("deleteLabel", "id:$id", "UNUSED"), Policy: anyID, Writes: "deleteLabel"},
		{Line: api + `issues/1/labels/bug -X DELETE`, Writes: "DELETE"},
	}))
}

func TestCreatingARepository(t *testing.T) {
	const (
		public   = `safegh repo create acme/x --public`
		create   = `safegh api orgs/acme/repos -f name=x`
		generate = `safegh api repos/stranger/template/generate -f owner=acme -f name=x`
		account  = "allow = ['mona/*']\naccount = ['repos', 'forks']"
	)
	cases := []scenario.Case{
		{Line: public, Rule: irreversible, Says: scenario.Says("acme/x"), Then: granted(public)},
		{Line: public + ` --template stranger/template`, Rule: irreversible},
		{Line: `safegh repo create acme/x --private`, Writes: "createRepository"},
		{Line: `safegh repo create acme/x --internal`, Writes: "createRepository"},
		{Line: `safegh repo create acme/x --private --gitignore Go`, Writes: "POST"},
		{Line: create, Rule: irreversible},
		{Line: create + ` -F private=true -f visibility=public`, Rule: irreversible},
		{Line: create + ` -f private=true`, Writes: "POST"},
		{Line: create + ` -f visibility=internal`, Writes: "POST"},
		{Line: `safegh api user/repos -f name=x -F private=false`, Rule: irreversible, Says: scenario.Says("mona/x")},
		{Line: `safegh api user/codespaces/a/publish -f name=x`, Rule: irreversible},
		{Line: generate + ` -f visibility=private`, Rule: irreversible},
		{Line: generate + ` -F private=true`, Writes: "POST"},
		{Line: `safegh api repos/stranger/template/forks -X POST`, Writes: "POST"},
	}
	for i := range cases {
		cases[i].Policy = account
	}
	scenario.Run(t, standard(func(*scenario.Machine) {}, cases))
}
