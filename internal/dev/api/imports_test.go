package main

import (
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"
)

// mayImport lists the other top-level folders that the product's code in each one may import.
var mayImport = map[string][]string{
	"cmd":      {"ghwrap", "review", "hook", "graphql", "owners", "internal"},
	"ghwrap":   {"graphql", "owners", "internal"},
	"review":   {"graphql", "owners", "internal"},
	"hook":     {"graphql", "owners", "internal"},
	"graphql":  {"internal"},
	"owners":   {"internal"},
	"internal": {},
}

// forTools lists the modules that only tests and tools may use, so that no program links them.
var forTools = []string{"golang.org/x/exp", "golang.org/x/tools"}

func within(path, folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }

// allowed reports whether the file at path may have this import.
func allowed(path, imported string) bool {
	if strings.HasSuffix(path, "_test.go") || within(path, "internal/dev") {
		return true
	}
	folder, own := strings.CutPrefix(imported, module+"/")
	if !own {
		return !slices.ContainsFunc(forTools, func(tool string) bool { return within(imported, tool) })
	}
	if within(folder, "internal/dev") {
		return false
	}
	from, _, _ := strings.Cut(path, "/")
	to, _, _ := strings.Cut(folder, "/")
	return from == to || slices.Contains(mayImport[from], to)
}

// It reads the files themselves, so no build tag hides an import.
func TestImportsPointDown(t *testing.T) {
	files := goFiles(t)
	if !slices.Contains(files, "cmd/safegh/main.go") {
		t.Fatal("the module's files were not found")
	}
	for _, path := range files {
		file, err := parser.ParseFile(token.NewFileSet(), path, read(t, path), parser.ImportsOnly)
		check(t, err)
		for _, imported := range importsOf(file) {
			if !allowed(path, imported) {
				t.Errorf("%s must not import %s", path, imported)
			}
		}
	}
}

func TestImportRules(t *testing.T) {
	for _, c := range []struct {
		file, imports string
		want          bool
	}{
		{file: "ghwrap/internal/gate/gate.go", imports: module + "/owners", want: true},
		{file: "review/reply_test.go", imports: module + "/internal/dev/scenario", want: true},
		{file: "internal/dev/bench/main.go", imports: module + "/hook", want: true},
		{file: "review/reply.go", imports: module + "/ghwrap"},
		{file: "internal/policy/policy.go", imports: module + "/cmd/safegh"},
		{file: "internal/policy/policy.go", imports: module + "/internal/dev/sandbox"},
		{file: "cmd/safegh/main.go", imports: "golang.org/x/exp/apidiff"},
	} {
		if got := allowed(c.file, c.imports); got != c.want {
			t.Errorf("%s importing %s: allowed is %v", c.file, c.imports, got)
		}
	}
}
