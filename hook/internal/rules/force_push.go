package rules

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/decision"
)

// forcePush finds a push that would overwrite commits that it has never seen.
func forcePush(c *call) *finding {
	return first(c.Commands, func(cmd *shell.Command) *finding {
		args, ok := programs.PushArgs(cmd)
		plus := slices.ContainsFunc(args.After(1), func(spec shell.Word) bool { return strings.HasPrefix(spec.Text, "+") })
		switch {
		case !ok:
		case args.Has("--mirror"):
			return found("git push --mirror overwrites and deletes every ref on the remote",
				"Branches and tags that are named pass, as do --all and --tags.", grantHint(decision.ForcePush))
		case plus || programs.IsOn(args, "-f --force", "--no-force"):
			leased := strings.Replace(respell(cmd, withoutForce), " push", " push --force-with-lease", 1)
			return found("a forced git push overwrites whatever is on the remote, "+
				"including commits that others have pushed since",
				"This overwrites only what was last fetched: "+leased, grantHint(decision.ForcePush))
		}
		return nil
	})
}

// withoutForce takes the forcing out of one word of a git push.
func withoutForce(text string) string {
	isCluster := len(text) > 2 && text[0] == '-' && text[1] != '-'
	switch {
	case text == "-f" || strings.HasPrefix(text, "--force"):
		return ""
	case isCluster && text[1] != 'o': // what follows -o is its value
		return strings.ReplaceAll(text, "f", "")
	}
	return strings.TrimPrefix(text, "+")
}
