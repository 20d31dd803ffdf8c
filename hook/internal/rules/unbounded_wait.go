package rules

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
)

// unboundedWait finds a loop that sleeps and may never end.
func unboundedWait(c *call) *finding {
	return first(c.Commands, func(cmd *shell.Command) *finding {
		if !cmd.Endless || !oneOf(cmd.Name, "sleep gsleep usleep start-sleep") {
			return nil
		}
		f := found("a loop sleeps with no counter, deadline or enclosing timeout, "+
			"so it never ends if what it waits for never comes",
			"It passes with a bound, such as: for i in $(seq 30); do CHECK && break; sleep 10; done",
			"Or under a time limit: timeout 300 bash -c 'until CHECK; do sleep 10; done'")
		if slices.ContainsFunc(c.Commands, pollsPullRequest) {
			f.hints = slices.Insert(f.hints, 0,
				"This waits for a pull request's checks, a review or both, for 8 minutes at most: safegh pr wait --checks --review")
		}
		return f
	})
}

func pollsPullRequest(cmd *shell.Command) bool {
	asksGitHub := programs.IsGh(cmd) || cmd.Name == "curl"
	if !cmd.Endless || !asksGitHub {
		return false
	}
	group, _, _ := strings.Cut(programs.GhCommand(cmd), " ")
	return oneOf(group, "pr run") || slices.ContainsFunc(cmd.Args, func(word shell.Word) bool {
		return strings.Contains(word.Text, "/pulls") || strings.Contains(word.Text, "pullRequest") ||
			strings.Contains(word.Text, "/check-")
	})
}
