package rules

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/wordlist"
)

func isGitHubPart(part string) bool {
	return strings.HasPrefix(part, "github") || part == "gh" || part == "ghe"
}

func namesGitHub(text string) bool {
	// It may be named only as the place that the server was fetched from.
	text = strings.NewReplacer("github.com/", "", "github:", "").Replace(strings.ToLower(text))
	return slices.ContainsFunc(nameParts(text), isGitHubPart)
}

// mcpServer reports whether a call goes to GitHub's server, and whether the event tells which server it is.
func mcpServer(mcp *event.MCP) (isGitHub, known bool) {
	if mcp.Server != "" {
		return namesGitHub(mcp.Server), true
	}
	// In a launch line the server is the first program, package or image that calls itself one.
	// GitHub is also a common name for the folder that it lies in, or that it serves.
	for i, word := range strings.Fields(strings.NewReplacer(`"`, "", "'", "", `\`, "/").Replace(mcp.Launch)) {
		steps := strings.Split(word, "/")
		switch {
		case strings.HasPrefix(word, "http") && len(steps) > 2: // behind a bridge
			isGitHub = namesGitHub(steps[2] + "/")
		case known, strings.HasPrefix(word, "-"):
		case i == 0 && steps[len(steps)-1] == "gh", // an extension
			word[0] == '@' && namesGitHub(word),                                     // a package
			strings.HasPrefix(strings.TrimPrefix(word, "docker.io/"), "mcp/github"): // an image
			isGitHub = true
		default:
			servers := slices.DeleteFunc(steps, func(step string) bool {
				return !wordlist.AnyOf(nameParts(step), "mcp server")
			})
			isGitHub, known = slices.ContainsFunc(servers, namesGitHub), len(servers) > 0
		}
		if isGitHub {
			return true, true
		}
	}
	return false, known
}
