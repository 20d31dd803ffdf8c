package rules

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/decision"
)

// forcePush finds a push that would overwrite commits that it has never seen.
func forcePush(c *call) *finding {
	return every(c.Commands, func(cmd *shell.Command) *finding {
		args, ok := programs.PushArgs(cmd)
		var f *finding
		switch {
		case !ok:
			return nil
		case args.Has("--mirror"):
			f = found("git push --mirror overwrites and deletes every ref on the remote",
				"Branches and tags that are named pass, as do --all and --tags.")
		case slices.ContainsFunc(args.After(1), isForced) || programs.IsOn(args, "-f --force", "--no-force"):
			f = found("a forced git push overwrites whatever is on the remote, including commits that others have pushed since").
				mendedBy("This overwrites only what was last fetched", withLease(cmd, args)...).
				otherwise("With --force-with-lease in place of -f or +, a push overwrites only what was last fetched.")
		default:
			return nil
		}
		return c.inCheckoutOf(cmd, decision.ForcePush, f.offer(liftRule(decision.ForcePush)))
	})
}

func isForced(refspec shell.Word) bool { return strings.HasPrefix(refspec.Text, "+") }

// withLease returns the edits that turn the forcing of a push into a lease, on the same refs.
func withLease(cmd *shell.Command, args shell.Args) []shell.Edit {
	const lease = "--force-with-lease"
	var edits []shell.Edit
	for _, flag := range args.Flags {
		if wordlist.OneOf(flag.Name, "-f --force") {
			edits = append(edits, flag.Replace(lease))
		}
	}
	forcesAll := len(edits) > 0
	for _, refspec := range args.After(1) {
		if isForced(refspec) {
			edits = append(edits, refspec.ReplacePrefix("+", ""))
		} else if !forcesAll {
			return nil // a lease would force this one too
		}
	}
	if forcesAll {
		return edits
	}
	git := shell.GitSyntax.Read(cmd.Args)
	if git.Operand(0) != "push" || args.Has("--tags") {
		return nil
	}
	return append(edits, git.Operands[0].Replace("push "+lease))
}
