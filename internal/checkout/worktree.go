package checkout

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/safegh/safegh/internal/textfile"
)

// Root returns the top of the working tree that dir is in, or "". It starts no process.
func Root(dir string) string {
	for ; filepath.IsAbs(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return ""
}

// Top returns the working tree or the bare repository that dir is in, or "". It starts no process.
func Top(dir string) string {
	root := Root(dir)
	for ; filepath.IsAbs(dir) && dir != root && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if isBare(dir) {
			return dir
		}
	}
	return root
}

func isBare(dir string) bool {
	for _, name := range [...]string{"HEAD", "objects", "refs"} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err != nil {
			return false
		}
	}
	return filepath.Base(dir) != ".git"
}

// gitDir returns the folder that the .git file at root points at, or "" if .git is the folder itself.
func gitDir(root string) string {
	text, _ := os.ReadFile(filepath.Join(root, ".git"))
	dir := strings.TrimSpace(strings.TrimPrefix(string(text), "gitdir:"))
	if dir != "" && !filepath.IsAbs(dir) {
		return filepath.Join(root, dir)
	}
	return dir
}

// BranchIn returns the branch that is checked out where dir is. It starts no process, and so
// returns "" for a repository that keeps its refs in a reftable, as for a detached HEAD.
func BranchIn(dir string) string {
	root := Root(dir)
	if root == "" {
		return ""
	}
	head, _ := textfile.ReadFile(filepath.Join(cmp.Or(gitDir(root), filepath.Join(root, ".git")), "HEAD"))
	branch, isBranch := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
	if !isBranch || branch == ".invalid" {
		return ""
	}
	return branch
}

func isLinked(root string) bool { return filepath.Base(filepath.Dir(gitDir(root))) == "worktrees" }

// IsSubmodule reports whether the working tree at root is part of another. It starts no process.
func IsSubmodule(root string) bool {
	return strings.Contains(gitDir(root), "/modules/") && !isLinked(root)
}

// Primary returns the primary checkout of the repository whose working tree is at root.
// That is root itself unless it is a linked worktree. It starts no process.
func Primary(root string) string {
	if isLinked(root) {
		return filepath.Join(gitDir(root), "../../..")
	}
	return root
}

// Head returns the commit that is checked out in dir, or "".
func Head(ctx context.Context, dir string) string {
	head, _ := git(ctx, dir, "rev-parse", "--quiet", "--verify", "HEAD") // a new repository has none
	return head
}

// CommitsSince returns the commits made in dir since head was checked out. A pull, a checkout or a reset makes none.
func CommitsSince(ctx context.Context, dir, head string) (commits []string) {
	moves, _ := git(ctx, dir, "reflog", "-100", "--format=%H %gs")
	if moves == "" { // no reflog is kept, so any move may be a commit
		moves = Head(ctx, dir) + " commit"
	}
	for line := range strings.Lines(moves) {
		commit, how, _ := strings.Cut(line, " ")
		if commit == head || commit == "" {
			break
		}
		if strings.HasPrefix(how, "commit") || strings.HasPrefix(how, "cherry-pick") || strings.HasPrefix(how, "revert") {
			commits = append(commits, commit)
		}
	}
	return commits
}

// ChangedSince returns the absolute paths that are uncommitted and not ignored, or are in [CommitsSince].
func ChangedSince(ctx context.Context, root, head string) []string {
	changed, _ := git(ctx, root, "diff", "--name-only", "--no-renames", "-z", "HEAD", "--")
	if commits := CommitsSince(ctx, root, head); len(commits) > 0 {
		show := []string{"show", "--name-only", "--no-renames", "--no-show-signature", "-z", "--format="}
		committed, _ := git(ctx, root, append(show, commits...)...)
		changed += committed
	}
	untracked, _ := git(ctx, root, "ls-files", "--others", "--exclude-standard", "-z")
	var paths []string
	for name := range strings.FieldsFuncSeq(changed+untracked, func(r rune) bool { return r == 0 }) {
		paths = append(paths, filepath.Join(root, name))
	}
	return paths
}
