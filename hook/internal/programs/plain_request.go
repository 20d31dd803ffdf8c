package programs

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
)

// IsPlainRequest reports whether an HTTP client is only given a method, a body and a login,
// so that `gh api` could send the same request and print the same answer.
func IsPlainRequest(cmd *shell.Command) bool {
	var (
		args  shell.Args
		plain string
	)
	switch cmd.Name {
	case "curl":
		args = curlSyntax.Read(cmd.Args)
		plain = "-X --request --url -d --data --data-ascii --data-binary --data-raw --json -u --user --oauth2-bearer " +
			"-s --silent -S --show-error -f --fail --fail-with-body -L --location"
	case "wget":
		args = wgetSyntax.Read(cmd.Args)
		plain = "--method --post-data --post-file --body-data --body-file -q --quiet"
	default:
		args = httpieSyntax.Read(cmd.Args)
		plain = "-a --auth -A --auth-type --bearer --raw -j --json -b --body -I --ignore-stdin --check-status"
		if slices.ContainsFunc(args.After(1), isUnusualItem) {
			return false
		}
	}
	return !slices.ContainsFunc(args.Flags, func(flag shell.Flag) bool {
		if wordlist.OneOf(flag.Name, "-H --header") {
			return !isUsualHeader(flag.Value.Text)
		}
		return !wordlist.OneOf(flag.Name, plain)
	})
}

// isUsualHeader reports whether gh sends a header to the same effect by itself.
func isUsualHeader(header string) bool {
	name, value, _ := strings.Cut(strings.ToLower(header), ":")
	if wordlist.OneOf(name, "accept content-type") {
		const jsonTypes = "application/json application/vnd.github+json application/vnd.github.v3+json"
		return wordlist.OneOf(strings.TrimSpace(value), jsonTypes)
	}
	return wordlist.OneOf(name, "authorization user-agent x-github-api-version")
}

// isUnusualItem reports whether an argument of HTTPie's is a URL parameter, a field from a file or an unusual header.
func isUnusualItem(item shell.Word) bool {
	at := strings.IndexAny(item.Text, ":=@")
	if at < 0 {
		return false
	}
	switch rest := item.Text[at:]; {
	case strings.HasPrefix(rest, "://"):
		return false
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(strings.TrimPrefix(rest, ":"), "=@"):
		return true
	case rest[0] == ':' && !strings.HasPrefix(rest, ":="):
		return !isUsualHeader(item.Text)
	}
	return false
}
