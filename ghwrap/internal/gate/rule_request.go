package gate

import (
	"fmt"

	"github.com/safegh/safegh/internal/decision"
)

// badRequest refuses what cannot be checked: GraphQL that does not parse or that GitHub might read differently,
// a repeated JSON key in it, a mutation in the URL, a method override, a write to a path with "." or "..", or
// anything past the limits of size. It can stop a GraphQL read too, since unreadable text might hold a mutation.
func badRequest(c *Case) []Finding {
	if c.Write.Malformed == "" {
		return nil
	}
	return c.Here(decision.Refuse(decision.BadRequest, c.Write.Name()+" cannot be checked: "+c.Write.Malformed,
		"Nothing was sent. A well-formed request within the limits is checked as usual."))
}

// DiscardedOutput is the check of a door that can see where its caller's output goes.
// streams names those that nobody reads, if any. With quiet set, it only makes a journal entry.
func DiscardedOutput(streams string, quiet bool) Check {
	return Check{Rule: func(c *Case) []Finding {
		if streams == "" {
			return nil
		}
		reason := fmt.Sprintf("%s would be sent with %s discarded, so a failure or a wrong target would go unseen",
			c.Write.Name(), streams)
		advice := []string{"The same command passes without the redirection, or with its output in a file or a pipe."}
		if c.Caller.runs("api/**") {
			advice = append(advice, "With api, --silent in place of the redirection hides the answer and still shows a failure.")
		}
		found := c.Here(decision.Refuse(decision.DiscardedOutput, reason, advice...))
		found[0].Quiet = quiet
		return found
	}}
}
