package route

import (
	"fmt"
	"maps"
	"strings"

	"github.com/safegh/safegh/internal/printable"
)

// A Mutation is one mutation of a request, with its inputs by name.
type Mutation struct {
	Name   string
	Inputs map[string]string
}

// A threadJob is a mutation that a review command does in full.
type threadJob struct {
	verb   string // of `safegh pr`
	thread string // the input that names the thread
	inputs int    // how many it has, without clientMutationId
}

var threadJobs = map[string]threadJob{
	"addPullRequestReviewThreadReply": {verb: "reply", thread: "pullRequestReviewThreadId", inputs: 2},
	"resolveReviewThread":             {verb: "resolve", thread: "threadId", inputs: 1},
	"unresolveReviewThread":           {verb: "unresolve", thread: "threadId", inputs: 1},
}

// ThreadCommand returns a line that does all that the mutations do with no node ID, or "" if there is none.
// nodes holds what their IDs name. quote spells a reply's text for the shell, or returns "" if it cannot.
func ThreadCommand(mutations []Mutation, nodes map[string]Node, quote func(text string) string) string {
	var commands []string
	resolved := map[string]bool{} // by ID, as the commands so far leave each thread
	for id, node := range nodes {
		resolved[id] = node.Resolved
	}
	for _, m := range mutations {
		inputs := maps.Clone(m.Inputs)
		delete(inputs, "clientMutationId")
		job, listed := threadJobs[m.Name]
		id := inputs[job.thread]
		thread := nodes[id]
		isPlainJob := listed && len(inputs) == job.inputs
		if !isPlainJob || thread.Type != threadType || thread.Link == "" {
			return ""
		}
		command := printable.Command("safegh", "pr", job.verb, thread.Link)
		switch body := quote(inputs["body"]); {
		case job.verb != "reply":
			resolved[id] = job.verb == "resolve"
		case body == "" || inputs["body"] == "":
			return ""
		case resolved[id]: // pr reply answers only an open thread
			const replies = "repos/%s/pulls/%d/comments/%s/replies"
			path := fmt.Sprintf(replies, thread.Home.FullName(), thread.Number, thread.restNumber())
			command = API(thread.Home.Host, path, "--jq", ".html_url") + " -f body=" + body
		default:
			command += " --body " + body
		}
		commands = append(commands, command)
	}
	return strings.Join(commands, " && ")
}
