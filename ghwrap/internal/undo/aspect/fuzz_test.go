package aspect

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/safegh/safegh/internal/record"
)

var subjectTypes = []string{
	issue, pullRequest, discussion, issueComment, review, reviewComment, reviewThread, discussionComment,
	commitComment, release, milestone, "Repository", "ProjectV2Item",
}

func stepFor(c record.Change, subjectType string) (Step, error) {
	const home = `"project":{"id":"P"},"repository":{"nameWithOwner":"acme/widgets","label":{"id":"L"}}`
	return Restore(c, answered(c, `{"__typename":"`+subjectType+`","nameWithOwner":"acme/widgets",`+home+`}`))
}

// Whatever a stored change holds, its lookup stays one query about its subject. Its step is
// mutations that each name that subject, or a REST call within the subject's repository.
func FuzzStoredChange(f *testing.F) {
	for a := range rows {
		loads := false
		for i, subjectType := range subjectTypes {
			c := record.Change{Subject: "ID", Aspect: a, Item: hostile, After: on}
			if _, err := stepFor(c, subjectType); err == nil {
				text, _ := json.Marshal(c) // plain data
				f.Add(text, uint8(i))
				loads = true
			}
		}
		if !loads {
			f.Errorf("no seed gives a step for %s", a)
		}
	}
	f.Add([]byte(`{"subject":"ID","aspect":"lock","before":"SPAM","after":"RESOLVED"}`), uint8(0)) // takes two mutations
	f.Fuzz(func(t *testing.T, text []byte, typeIndex uint8) {
		var c record.Change
		if json.Unmarshal(text, &c) != nil {
			return
		}
		if lookup := "{node{" + Question(c).Fields + "}}"; len(fieldsOf(t, lookup)) != 1 {
			t.Errorf("the lookup asks for more than its subject: %s", lookup)
		}
		step, err := stepFor(c, subjectTypes[int(typeIndex)%len(subjectTypes)])
		if err != nil {
			return
		}
		if step.Query == "" {
			if !strings.HasPrefix(step.Path, "repos/acme/widgets/") || strings.Contains(step.Path, "..") {
				t.Errorf("the step goes to %s", step.Path)
			}
			return
		}
		for _, field := range fieldsOf(t, step.Query) {
			variable := field.(*ast.Field).Arguments.ForName("input").Value.Raw
			if !names(step.Variables[variable].(input), c.Subject) {
				t.Errorf("$%s does not name the step's subject: %+v", variable, step)
			}
		}
	})
}

func names(in input, subject string) bool {
	for _, value := range in {
		if id, isText := value.(string); isText && id == subject {
			return true
		}
	}
	return false
}

func fieldsOf(t *testing.T, query string) ast.SelectionSet {
	document, err := parser.ParseQuery(&ast.Source{Input: query})
	if err != nil || len(document.Operations) != 1 {
		t.Fatalf("%s is not one operation (%v)", query, err)
	}
	return document.Operations[0].SelectionSet
}
