package rules

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/decision"
)

// unboundedWait finds a loop that sleeps and may never end.
func unboundedWait(c *call) *finding {
	return first(c.Commands, func(cmd *shell.Command) *finding {
		if !cmd.Endless || !wordlist.OneOf(cmd.Name, "sleep gsleep usleep start-sleep") {
			return nil
		}
		f := found("a loop sleeps with no counter, deadline or enclosing timeout, "+
			"so it never ends if what it waits for never comes",
			"It passes with a bound, such as `for i in $(seq 30)` in place of the loop's head, "+
				"or under a time limit, such as `timeout 300 bash -c` around it.")
		if slices.ContainsFunc(c.Commands, pollsPullRequest) {
			f.ways = slices.Insert(f.ways, 0, decision.Way{Says: "`safegh pr wait` takes a pull request as gh does, " +
				"and waits for its --checks, a --review or both, for 8 minutes at most. " +
				"With --exit-status it exits 1 unless they are green, --fail-fast ends it at the first failure, " +
				"and `safegh pr failures` shows why a check failed."})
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
	return wordlist.OneOf(group, "pr run") || slices.ContainsFunc(cmd.Args, func(word shell.Word) bool {
		return strings.Contains(word.Text, "/pulls") || strings.Contains(word.Text, "pullRequest") ||
			strings.Contains(word.Text, "/check-")
	})
}
