package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
)

func TestReleasedAPIIsKept(t *testing.T) {
	goFiles(t)
	released, err := os.ReadFile("testdata/released.txt")
	check(t, err)
	current, err := describe(root, public)
	check(t, err)
	for _, change := range breaks(t, string(released), current) {
		t.Error(change)
	}
}

// breaks lists the incompatible changes between two descriptions.
func breaks(t *testing.T, before, after string) (messages []string) {
	t.Helper()
	for _, change := range apidiff.Changes(typeCheck(t, before), typeCheck(t, after)).Changes {
		if !change.Compatible {
			messages = append(messages, change.Message)
		}
	}
	return messages
}

type importer map[string]*types.Package

func (i importer) Import(path string) (*types.Package, error) { return i[path], nil }

func typeCheck(t *testing.T, source string) *types.Package {
	t.Helper()
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "api", source, 0)
	check(t, err)
	var imported importer
	if paths := importsOf(file); paths != nil {
		imported, err = load(root, paths)
		check(t, err)
	}
	config := types.Config{Importer: imported, IgnoreFuncBodies: true}
	pkg, err := config.Check("api", positions, []*ast.File{file}, nil)
	check(t, err)
	return pkg
}

// sample is a small module, in which the public package hook exposes an internal type.
var sample = map[string]string{
	"go.mod": "module " + module + "\ngo 1.26\n",
	"hook/hook.go": `package hook
		import "` + module + `/internal/repo"
		const Limit = 3
		type Options struct { Dir string; base }
		type base struct { Depth int }
		type Judge interface { Judge() bool }
		func Run(line string) repo.Name { return repo.Name{} }
		func Old() {}`,
	"internal/repo/repo.go": `package repo
		type Name struct { Owner string; hidden int }
		func (Name) Covers() bool { return false }
		func Unexposed() {}
		type Moved struct { Dir string; Base }
		type Base struct { Depth int }`,
}

func describeSample(t *testing.T, edits ...string) string {
	t.Helper()
	dir, edit := t.TempDir(), strings.NewReplacer(edits...)
	changed := edits == nil
	for path, text := range sample {
		write(t, dir, path, edit.Replace(text))
		changed = changed || edit.Replace(text) != text
	}
	if !changed {
		t.Fatalf("%q changes nothing", edits)
	}
	source, err := describe(dir, []string{"hook"})
	check(t, err)
	return source
}

func TestWhatCountsAsABreak(t *testing.T) {
	released := describeSample(t)
	for _, c := range []struct {
		name, from, to string
		want           string // in the report, which is empty for a compatible change
	}{
		{name: "a removed name", from: "func Old() {}", to: "", want: "Hook_Old: removed"},
		{name: "a changed signature", from: "line string", to: "line []byte", want: "Hook_Run: changed"},
		{name: "a changed constant", from: "Limit = 3", to: "Limit = 4", want: "Hook_Limit: value changed"},
		{name: "a method added to an interface", from: "Judge() bool", to: "Judge() bool; Ask()", want: "Hook_Judge.Ask: added"},
		{name: "a removed promoted field", from: "base struct { Depth int }", to: "base struct {}", want: "Hook_Options.Depth: removed"},
		{
			name: "a field that a literal cannot set",
			from: "Dir string; base }\n\t\ttype base struct {",
			to:   "base }; type base struct { Dir string;",
			want: "Hook_Options.Dir: removed",
		},
		{name: "an internal type loses a field", from: "Owner string;", to: "", want: "repo_Name.Owner: removed"},
		{name: "an internal type's method changes", from: "Covers()", to: "Covers(int)", want: "repo_Name.Covers: changed"},
		{name: "a method moves to the pointer", from: "func (Name)", to: "func (*Name)", want: "repo_Name.Covers: removed"},
		{name: "a type loses ==", from: "hidden int", to: "hidden []int", want: "comparable"},

		{name: "an added name", from: "func Old() {}", to: "func Old() {}; func New() {}"},
		{name: "an added field", from: "Owner string;", to: "Owner, Host string;"},
		{name: "a renamed unexported field", from: "hidden int", to: "other bool"},
		{name: "an unexposed name goes", from: "func Unexposed() {}", to: ""},
		{name: "a renamed internal type", from: "Name", to: "FullName"},
		{name: "a type moves behind an alias", from: "type Options struct { Dir string; base }", to: "type Options = repo.Moved"},
	} {
		t.Run(c.name, func(t *testing.T) {
			report := strings.Join(breaks(t, released, describeSample(t, c.from, c.to)), "\n")
			if (report == "") != (c.want == "") || !strings.Contains(report, c.want) {
				t.Errorf("the report is %q, want %q", report, c.want)
			}
		})
	}
}
