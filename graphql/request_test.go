package graphql_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/safegh/safegh/graphql"
)

func request(query, variables string) []byte {
	text, _ := json.Marshal(query)
	if variables == "" {
		variables = "null"
	}
	return fmt.Appendf(nil, `{"query":%s,"variables":%s}`, text, variables)
}

// summary words each mutation with its IDs, marking the literal ones with "!".
func summary(r *graphql.Request) string {
	var words []string
	for _, m := range r.Mutations {
		words = append(words, m.Name)
		for _, in := range m.Inputs {
			if in.ID {
				words = append(words, in.Name+"="+in.Value+map[bool]string{true: "!"}[in.Literal])
			}
		}
	}
	return strings.Join(words, " ")
}

func TestParse(t *testing.T) {
	for _, c := range []struct{ name, query, variables, want string }{
		{"a read", `query { search(query: "mutation { x }") { issueCount } } # mutation`, "", ""},
		{"literal", `mutation { closeIssue(input: {issueId: "a"}) { x } }`, "", "closeIssue issueId=a!"},
		{"block string and escapes", `mutation { closeIssue(input: {issueId: """a""", duplicateIssueId: "\u0062"}) { x } }`, "",
			"closeIssue issueId=a! duplicateIssueId=b!"},
		{"a number", `mutation { closeIssue(input: {issueId: 12}) { x } }`, "", "closeIssue issueId=12!"},
		{"alias", `mutation { viewer: closeIssue(input: {issueId: $i}) { x } }`, `{"i":"a"}`, "closeIssue issueId=a"},
		{"whole input", `mutation($in: CloseIssueInput!) { closeIssue(input: $in) { x } }`, `{"in":{"issueId":"a","duplicateIssueId":null}}`, "closeIssue issueId=a"},
		{"variables as text", `mutation { closeIssue(input: $in) { x } }`, `"{\"in\":{\"issueId\":\"a\"}}"`, "closeIssue issueId=a"},
		{"default", `mutation($in: CloseIssueInput = {issueId: "a"}) { closeIssue(input: $in) { x } }`, "", "closeIssue issueId=a!"},
		{"overridden default", `mutation($i: ID = "a") { closeIssue(input: {issueId: $i}) { x } }`, `{"i":"b"}`, "closeIssue issueId=b issueId=a!"},
		{"nested lists", `mutation { addLabelsToLabelable(input: {labelIds: [$a, "b"], labels: {labelId: $c}}) { x } }`, `{"a":"a","c":"c"}`,
			"addLabelsToLabelable labelIds=a labelIds=b! labelId=c"},
		{"fragments", `mutation { ...A ... @skip(if: true) { b: pinIssue { x } } } fragment A on Mutation { ...A closeIssue { x } __typename }`, "",
			"closeIssue pinIssue"},
		{"text is never an ID", `mutation { addComment(input: {body: "PR_kwDOAbCdEf", clientMutationId: "PR_kwDOAbCdEf"}) { x } }`, "", "addComment"},
		{"a newer mutation", `mutation($t: ID) { frob(input: {a: [$s], b: "MDExOlB1bGxSZXF1ZXN0MQ==", c: $t, d: "NOT_PLANNED", e: "some_word"}) { x } }`,
			`{"s":"PR_kwDOAbCdEf","t":"x"}`, "frob a=PR_kwDOAbCdEf b=MDExOlB1bGxSZXF1ZXN0MQ==! c=x"},
		{"a newer input", `mutation { closeIssue(input: $in) { x } }`, `{"in":{"also":{"of":"I_kwDOAbCdEf"}}}`, "closeIssue of=I_kwDOAbCdEf"},
		{"no operation is named", `query A { x } mutation B { pinIssue { x } }`, "", "pinIssue"},
		{"the read is named", `query A { x } mutation B { pinIssue { x } }`, `null,"operationName":"A"`, ""},
		{"the name is used twice", `query A { x } mutation A { pinIssue { x } }`, `null,"operationName":"A"`, "pinIssue"},
		{"Windows line ends", "# Pins.\r\nmutation { pinIssue { x } }\r\n", "", "pinIssue"},
		{"quotes in block strings", `mutation { addComment(input: {body: """"Yes", in \"""é\""" """, a: ["""""" "", """b""" """c"""]}) { x } }`, "", "addComment"},
		{"byte order mark", "\ufeffmutation { pinIssue { x } }", "", "pinIssue"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r, err := graphql.Parse(request(c.query, c.variables))
			if err != nil {
				t.Fatal(err)
			}
			if got := summary(r); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestParseRejects(t *testing.T) {
	manyUses := "mutation {" + strings.Repeat("a: addLabelsToLabelable(input: {labelIds: $l}) { x } ", 300) + "}"
	for _, c := range []struct {
		name string
		body []byte
		want string
	}{
		{"empty", nil, "not a JSON object"},
		{"a batch", []byte(`[{"query":"{x}"}]`), "not a JSON object"},
		{"a repeated key", []byte(`{"query":"mutation{x}","query":"{x}"}`), "duplicate"},
		{"a second value", []byte(`{"query":"{x}"}{"query":"mutation{x}"}`), "more follows"},
		{"another letter case", []byte(`{"Query":"{x}"}`), `no "query"`},
		{"variables of another type", request("{x}", "[]"), "variables"},
		{"syntax", request("mutation {", ""), "does not parse"},
		{"a missing fragment", request("mutation { ...F }", ""), "not defined"},
		{"a repeated fragment", request("mutation { ...F } fragment F on Mutation { a } fragment F on Mutation { b }", ""), "twice"},
		{"a comment with no clear end", request("{x} #\r{y}", ""), "carriage return"},
		{"a string with no clear end", request(`{x(a: ["""é""""b"])}`, ""), "ambiguous"},
		{"size", request("{x}"+strings.Repeat(" ", 1<<20), ""), "1 MB"},
		{"depth", request(strings.Repeat("{a", 100_000), ""), "64 levels"},
		{"depth of variables", request("{x}", `{"a":`+strings.Repeat("[", 100)+strings.Repeat("]", 100)+"}"), "64 levels"},
		{"values", request(manyUses, `{"l":[`+strings.Repeat(`"a",`, 300)+`"a"]}`), "50000 values"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, err := graphql.Parse(c.body); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want an error with %q", err, c.want)
			}
		})
	}
}
