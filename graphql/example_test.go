package graphql_test

import (
	"fmt"

	"github.com/safegh/safegh/graphql"
)

// An alias does not hide a mutation, and a variable does not hide its target.
func ExampleParse() {
	request, err := graphql.Parse([]byte(`{
		"query": "mutation($id: ID!) { viewer: addComment(input: {subjectId: $id, body: \"Thanks\"}) { clientMutationId } }",
		"variables": {"id": "PR_kwDOAbc123"}
	}`))
	if err != nil {
		fmt.Println("do not send it:", err)
		return
	}
	for _, mutation := range request.Mutations {
		fmt.Println(mutation.Name, "says", mutation.Value("body"))
		for _, input := range mutation.Inputs {
			if input.ID {
				fmt.Println("its target is", input.Value)
			}
		}
	}
	// Output:
	// addComment says Thanks
	// its target is PR_kwDOAbc123
}

// A request that Parse rejects cannot be checked, so it must not be sent.
func ExampleParse_rejected() {
	_, err := graphql.Parse([]byte(`{"query": "mutation { ...Elsewhere }"}`))
	fmt.Println(err)
	// Output: the fragment Elsewhere is not defined
}
