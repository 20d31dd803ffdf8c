package duplicate

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/route"
)

// A longer line is prose, whomever it addresses.
const maxCommandWords = 12

// The bots that take commands, by their logins.
const bots = "{*bot,*bot-*,bot-*,bors,bors-*,rust-timer,mergify,mergifyio,renovate,coderabbit,coderabbitai," +
	"claude,codex,copilot,cursor,gemini-cli,gemini-code-assist,greptile,greptileai,sourcery-ai," +
	"jenkins,elasticmachine,swift-ci,github-actions,all-contributors}"

// The commands that have neither a slash nor an @, by how they start.
var phrases = []string{
	"bors r+", "bors r-", "bors try", "bors merge", "bors retry", "atlantis plan", "atlantis apply",
	"retest this please", "test this please", "ok to test", "jenkins retest", "jenkins test",
	"buildkite test this", "pre-commit.ci run", "pre-commit.ci autofix", "bugbot run", "cursor review",
}

// isBotCommand reports whether a text holds commands and nothing else. Those are meant to be repeated.
func isBotCommand(text string) bool {
	for line := range strings.Lines(strings.ToLower(text)) {
		if words := strings.Fields(line); len(words) > 0 && !isCommandLine(words) {
			return false
		}
	}
	return text != ""
}

func isCommandLine(words []string) bool {
	first, line := words[0], strings.Join(words, " ")
	switch {
	case len(words) > maxCommandWords:
		return false
	case route.Match("[a-z]*", first[1:]) && strings.ContainsAny(first[:1], "/!"): // a path has a second slash
		return true
	case strings.HasPrefix(first, "@"):
		login := strings.TrimRight(first[1:], ",:")
		return strings.HasSuffix(login, "[bot]") || route.Match(bots, login)
	}
	starts := func(phrase string) bool { return strings.HasPrefix(line, phrase) }
	return line == "recheck" || slices.ContainsFunc(phrases, starts)
}
