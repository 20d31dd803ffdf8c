package gate

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/route"
)

const (
	creation = "create{Issue,PullRequest}"
	anyWrite = "**"
)

// The steps that a command takes after one of its writes has gone through.
var laterSteps = []struct {
	command string // a pattern of "group/command"
	after   string // a pattern of the write's route
	flags   string // those of which one asks for the step, if any must
	unless  string // the write's input that does the step already
	step    string
}{
	{command: "{issue,pr}/close", after: "addComment", step: "close it"},
	{command: "{issue,pr}/reopen", after: "addComment", step: "reopen it"},
	{command: "pr/close", after: "{addComment,closePullRequest}", flags: "--delete-branch -d", step: "delete the branch"},
	{command: "*/create", after: creation, flags: "--label -l", unless: "labelIds", step: "add the labels"},
	{command: "*/create", after: creation, flags: "--assignee -a", unless: "assigneeIds", step: "add the assignees"},
	{command: "*/create", after: creation, flags: "--milestone -m", unless: "milestoneId", step: "set the milestone"},
	{command: "*/create", after: creation, flags: "--project -p", step: "add it to the project"},
	{command: "pr/create", after: creation, flags: "--reviewer -r", step: "request the reviews"},
	{command: "issue/create", after: creation, flags: "--type", unless: "issueTypeId", step: "set the type"},
	{command: "issue/create", after: creation, flags: "--parent", unless: "parentIssueId", step: "set the parent"},
	{command: "issue/create", after: creation, flags: "--blocked-by --blocking", step: "link the blocking issues"},
	{command: "pr/reply", after: "add*", flags: "--resolve", step: "resolve the thread"},
	{command: "pr/{reply,resolve,unresolve}", after: anyWrite, flags: "--batch", step: "send the rest of the batch"},
	{command: "repo/{create,fork}", after: anyWrite, flags: "--clone -c", step: "clone the repository"},
	{command: "repo/{create,fork}", after: anyWrite, flags: "--remote --source -s", step: "add the remote"},
	{command: "repo/create", after: anyWrite, flags: "--push", step: "push the commits"},
}

const maxLaterSteps = 10

// StepsAfter names what the caller's command would have done after w, as far as that is known.
func (c Caller) StepsAfter(w *write.Write) []string {
	if c.Later != nil {
		return c.Later[:min(len(c.Later), maxLaterSteps)]
	}
	var steps []string
	a := w.Actions[0]
	for _, row := range laterSteps {
		isAskedFor := row.flags == "" || c.hasFlag(strings.Fields(row.flags)...)
		isDone := a.Inputs.Get(row.unless) != ""
		if isAskedFor && !isDone && c.runs(row.command) && route.Match(row.after, a.Route) {
			steps = append(steps, row.step)
		}
	}
	if c.deletesBranch() && a.Deed.Verb == write.Merge {
		steps = append(steps, "delete the branch")
	}
	// gh makes a release that has assets as a draft, and publishes it once they are up.
	isInterimDraft := a.Inputs.Get("draft") == "true" && !c.hasFlag("--draft", "-d")
	if c.runs("release/create") && isInterimDraft {
		steps = append(steps, "upload the assets", "publish the release")
	}
	return steps
}

func (c Caller) hasFlag(names ...string) bool {
	return slices.ContainsFunc(c.args(), func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(names, name)
	})
}
