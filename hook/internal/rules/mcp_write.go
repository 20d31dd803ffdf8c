package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/wordlist"
)

// Tools that only GitHub's server has, for agents that do not say which server it is.
const githubTools = "create_pull_request update_pull_request merge_pull_request update_pull_request_branch " +
	"issue_write sub_issue_write add_issue_comment pull_request_review_write create_pull_request_review " +
	"add_comment_to_pending_review add_reply_to_pull_request_comment request_copilot_review " +
	"assign_copilot_to_issue create_or_update_file push_files fork_repository create_repository " +
	"create_gist update_gist label_write"

const (
	readingVerbs = "get list search read download fetch view find check compare describe ping whoami"
	writingVerbs = "add assign cancel close create delete dismiss edit manage mark merge post push remove reply " +
		"rerequest rerun resolve set submit update write"
)

// mcpWrite finds a tool of a GitHub MCP server that is not known only to read.
func mcpWrite(c *call) *finding {
	mcp := c.Call.MCP
	if mcp == nil || !isGitHubTool(mcp) {
		return nil
	}
	tool := nameParts(mcp.Tool)
	// The first verb decides: list_workflow_runs reads, and mark_all_notifications_read does not.
	for _, part := range tool {
		if wordlist.OneOf(part, readingVerbs) {
			return nil
		}
		if wordlist.OneOf(part, writingVerbs) {
			break
		}
	}
	return found("the tool "+show(c.Call.Tool)+" writes to GitHub, and nothing checks its target",
		"safegh does the same from the shell, checked, with gh's arguments: "+ghEquivalent(strings.Join(tool, " ")))
}

func isGitHubTool(mcp *event.MCP) bool {
	isGitHub, serverKnown := mcpServer(mcp)
	named := slices.IndexFunc(nameParts(mcp.Tool), isGitHubPart)
	switch {
	case isGitHub, named == 0: // a gateway puts the service first, as in github_create_issue
		return true
	case serverKnown: // another server's import_from_github is its own
		return false
	}
	return named > 0 || wordlist.OneOf(mcp.Tool, githubTools)
}

// nameParts splits create_issue, create-issue and createIssue alike.
func nameParts(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range strings.ReplaceAll(name, "GitHub", "Github") {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// ghEquivalents gives the command that does a tool's job, by words in the tool's name. The first that fits counts.
var ghEquivalents = []struct{ words, command string }{
	{words: "reply", command: "pr reply"},
	{words: "issue comment", command: "issue comment"},
	{words: "merge", command: "pr merge"},
	{words: "review", command: "pr review"},
	{words: "create pull", command: "pr create"},
	{words: "pull request", command: "pr"},
	{words: "issue", command: "issue"},
	{words: "gist", command: "gist"},
	{words: "label", command: "label"},
	{words: "workflow", command: "workflow"},
}

func ghEquivalent(tool string) string {
	for _, equivalent := range ghEquivalents {
		if strings.Contains(tool, equivalent.words) {
			return "safegh " + equivalent.command + " --help"
		}
	}
	return "safegh api --help"
}
