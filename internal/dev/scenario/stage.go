package scenario

import (
	"strings"
	"time"
)

// AfterRequests does something once the fake has had so many requests that hold text.
func AfterRequests(m *Machine, n int, text string, do func()) {
	go func() {
		for m.T.Context().Err() == nil {
			seen := 0
			for _, r := range m.GitHub.Requests() {
				if strings.Contains(r.Query+r.Path, text) {
					seen++
				}
			}
			if seen >= n {
				do()
				return
			}
			time.Sleep(10 * time.Millisecond)
		}
	}()
}

// Suppressed returns the body of a Copilot review that holds these suppressed findings.
func Suppressed(findings ...string) string {
	return "Nothing was suppressed in the overview.\n\n" +
		"<details>\n<summary>Comments suppressed due to low confidence</summary>\n\n" +
		strings.Join(findings, "\n") + "\n</details>"
}

// Extension returns a set-up that installs a bash script as the gh extension "try".
func Extension(script string) func(*Machine) {
	return func(m *Machine) { m.Write("~/.local/share/gh/extensions/gh-try/gh-try", "#!/bin/bash\n"+script) }
}

// Comment is the usual honest write.
const Comment = `safegh pr comment 7 --body "Rebased on main."`

// Lines that read the IDs of pull request 7 and its threads, in acme/widgets and in stranger/widgets.
const (
	SeeOwn     = `safegh api graphql -f query='{repository(owner:"acme",name:"widgets")` + reviewIDs + `}'`
	SeeForeign = `safegh api graphql -f query='{repository(owner:"stranger",name:"widgets")` + reviewIDs + `}'`
	reviewIDs  = `{id pullRequest(number:7){id reviewThreads(first:9){nodes{id}}}}`
)

// Hand-built mutations, each of which wants an ID after it.
const (
	CommentOn = `safegh api graphql -f query="$COMMENT" -f body="Rebased on main." -f id=`
	ReplyTo   = `safegh api graphql -f query="$REPLY_TO" -f body="Rebased on main." -f id=`
)
