package rules

import (
	"path/filepath"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/realpath"
)

// primaryCheckout finds git changing the checkout that others share. A
// repository that is not the agent's counts only if it has linked worktrees.
func primaryCheckout(c *call) *finding {
	return first(c.local, func(cmd *shell.Command) *finding {
		g, _ := programs.ReadGit(cmd)
		if programs.IsGh(cmd) && programs.GhCommand(cmd) == "pr checkout" {
			g = programs.Git{Dir: cmd.Dir, Command: "checkout"}
		}
		// A folder that is not there yet is one that the line makes, such as a new worktree.
		root := checkout.Root(g.Dir)
		if !programs.ChangesCheckout(g) || !realpath.Exists(g.Dir) || root == "" || checkout.Primary(root) != root {
			return nil
		}
		isOwn := c.root == "" || c.paths.Same(c.paths.target(checkout.Primary(c.root)), c.paths.target(root))
		if !isOwn && !realpath.Exists(filepath.Join(root, ".git", "worktrees")) {
			return nil
		}
		add := printable.Command("git", "-C", root, "worktree", "add", "-b", "NEW-BRANCH", root+"-NEW-BRANCH")
		if root == c.Dir {
			add = printable.Command("git", "worktree", "add", "-b", "NEW-BRANCH", "../"+filepath.Base(root)+"-NEW-BRANCH")
		}
		return found(brief(cmd)+" would change the primary checkout, "+root+", which others may be working in",
			"It passes in a linked worktree, which git worktree add makes: "+add).offer(liftRule(decision.PrimaryCheckout))
	})
}
