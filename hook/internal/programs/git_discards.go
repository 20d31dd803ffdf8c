package programs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/realpath"
	"github.com/safegh/safegh/internal/saved"
)

// GitDiscards returns the uncommitted work that a run of git would destroy, and whether it could destroy any.
// What is not known of a path or a stash is taken for all of them.
func GitDiscards(g Git) (loss saved.Loss, discards bool) {
	switch g.Command {
	case "reset":
		loss = resetLoss(g)
	case "checkout":
		loss = checkoutLoss(g)
	case "switch":
		loss = switchLoss(g)
	case "restore":
		loss = restoreLoss(g)
	case "clean":
		loss = cleanLoss(g)
	case "rm":
		loss = rmLoss(g)
	case "stash":
		loss = stashLoss(g)
	case "worktree":
		loss = worktreeLoss(g)
	case "checkout-index", "read-tree":
		loss = plumbingLoss(g)
	case "merge", "rebase", "cherry-pick", "revert", "am":
		loss = abortLoss(g)
	}
	loss.Dir = g.Dir
	if strings.Contains(loss.Source, shell.Unknown) {
		loss.Source = ""
	}
	return loss, loss.Files || loss.Index || loss.Clean != nil || loss.Stash != ""
}

func readGitArgs(g Git, flags string) shell.Args {
	return shell.Syntax{Flags: flags + " --pathspec-from-file=", Abbreviates: true}.Read(g.Args)
}

// wholeTree is the pathspec of the top of the working tree.
const wholeTree = ":/"

// pathspecs returns pathspecs that cover at least what the words name.
func pathspecs(args shell.Args, words []shell.Word) (specs []string) {
	if args.Has("--pathspec-from-file") {
		return []string{wholeTree}
	}
	for _, word := range words {
		if !word.Known() {
			return []string{wholeTree}
		}
		specs = append(specs, word.Text)
		if strings.ContainsAny(word.Text, "*?[") { // the shell may expand it to a folder
			specs = append(specs, strings.TrimSuffix(word.Text, "/")+"/*")
		}
	}
	return specs
}

// splitAtDashes returns the operands before and after "--", and whether there is one.
func splitAtDashes(g Git, args shell.Args) (before, after []shell.Word, found bool) {
	at := slices.Index(shell.Texts(g.Args), "--")
	if at < 0 {
		return args.Operands, nil, false
	}
	after = g.Args[at+1:]
	return args.Operands[:max(len(args.Operands)-len(after), 0)], after, true
}

func resetLoss(g Git) saved.Loss {
	args := readGitArgs(g, "--hard --soft --mixed --merge --keep")
	switch {
	case args.Has("--hard", "--merge"):
		return saved.Loss{Files: true, Index: true, Source: args.Operand(0)}
	case args.Has("--soft", "--keep"):
		return saved.Loss{}
	}
	before, after, hasDashes := splitAtDashes(g, args)
	loss := saved.Loss{Index: true}
	switch {
	case len(before) == 0:
	case hasDashes || !namesPath(g, before[0]):
		loss.Source, after = before[0].Text, slices.Concat(before[1:], after)
	default:
		after = before
	}
	loss.Paths = pathspecs(args, after)
	return loss
}

// namesPath reports whether a word can name files that exist.
func namesPath(g Git, word shell.Word) bool {
	isPattern := strings.ContainsAny(word.Text, "*?[") || strings.HasPrefix(word.Text, ":")
	return isPattern || realpath.Exists(shell.Path(g.Dir, word.Text))
}

func checkoutLoss(g Git) saved.Loss {
	args := readGitArgs(g, "-b= -B= --orphan= --force --patch --conflict=")
	before, after, hasDashes := splitAtDashes(g, args)
	hasPaths := len(after) > 0 || args.Has("--pathspec-from-file", "-p", "--patch")
	switchesBranch := hasDashes || len(before) == 0 || args.Has("-b", "-B", "--orphan", "--detach", "-t", "--track")
	forced := args.Has("-f", "--force")
	loss := saved.Loss{Files: true}
	switch {
	case hasPaths && len(before) == 0:
		loss.Paths = pathspecs(args, after)
	case len(after) > 0:
		loss.Source, loss.Index, loss.Paths = before[0].Text, true, pathspecs(args, after)
	case hasPaths:
		loss.Index = true
	case len(before) > 1 && !namesPath(g, before[0]) && before[0].Known():
		loss.SourceOrPath, loss.Paths = before[0].Text, pathspecs(args, before[1:])
	case len(before) > 1:
		loss.Paths, loss.Index = pathspecs(args, before), !before[0].Known()
	case forced && (switchesBranch || !namesPath(g, before[0])):
		loss.Source, loss.Index = args.Operand(0), true
	case switchesBranch:
		return saved.Loss{}
	case namesPath(g, before[0]):
		loss.SourceOrPath, loss.Forced = before[0].Text, forced
	case !before[0].Known(): // which may be a path
		loss.Paths = []string{wholeTree}
	default:
		return saved.Loss{}
	}
	return loss
}

func switchLoss(g Git) saved.Loss {
	args := readGitArgs(g, "-c= -C= --create= --force-create= --orphan= --force --discard-changes --conflict=")
	forced := args.Has("-f", "--force", "--discard-changes")
	return saved.Loss{Files: forced, Index: forced, Source: args.Operand(0)}
}

func restoreLoss(g Git) saved.Loss {
	args := readGitArgs(g, "-s= --source= --staged --worktree --conflict=")
	source, _ := args.Last("-s", "--source")
	staged := args.Has("-S", "--staged")
	return saved.Loss{
		Files: !staged || args.Has("-W", "--worktree"), Index: staged,
		Source: source.Text, Paths: pathspecs(args, args.Operands),
	}
}

func cleanLoss(g Git) saved.Loss {
	args := readGitArgs(g, "-e= --exclude= --dry-run --force --interactive")
	setsForce := slices.ContainsFunc(g.Settings, func(setting string) bool {
		return strings.HasPrefix(strings.ToLower(setting), "clean.requireforce")
	})
	if args.Has("-n", "--dry-run") {
		return saved.Loss{}
	}
	clean := &saved.Clean{Ignored: args.Has("-x"), OnlyIgnored: args.Has("-X")}
	forced := setsForce || args.Has("-f", "--force", "-i", "--interactive")
	for _, flag := range args.Flags {
		switch {
		case wordlist.OneOf(flag.Name, "-d -f --force"):
			clean.Flags = append(clean.Flags, flag.Name)
		case wordlist.OneOf(flag.Name, "-e --exclude"):
			clean.Flags = append(clean.Flags, "--exclude="+flag.Value.Text)
		}
	}
	return saved.Loss{Clean: clean, Forced: forced, Paths: pathspecs(args, args.Operands)}
}

func rmLoss(g Git) saved.Loss {
	args := readGitArgs(g, "--force --cached --dry-run")
	if !args.Has("-f", "--force") || args.Has("-n", "--dry-run") {
		return saved.Loss{}
	}
	return saved.Loss{Files: !args.Has("--cached"), Index: true, Deletes: true, Paths: pathspecs(args, args.Operands)}
}

func stashLoss(g Git) saved.Loss {
	args := readGitArgs(g, "-m= --message=")
	which := cmp.Or(args.Operand(1), "0")
	if _, err := strconv.Atoi(which); err == nil {
		which = "stash@{" + which + "}"
	}
	switch command := args.Operand(0); {
	case command == "clear", command == "drop" && strings.Contains(which, shell.Unknown):
		return saved.Loss{Stash: saved.AllStashes}
	case command == "drop":
		return saved.Loss{Stash: which}
	}
	return saved.Loss{}
}

func worktreeLoss(g Git) saved.Loss {
	args := readGitArgs(g, "--force")
	if args.Operand(0) != "remove" || args.Operand(1) == "" || !args.Has("-f", "--force") {
		return saved.Loss{}
	}
	return saved.Loss{Worktree: args.Operand(1), Files: true, Index: true, Untracked: true}
}

func plumbingLoss(g Git) saved.Loss {
	args := readGitArgs(g, "--force --reset --dry-run --prefix=")
	switch {
	case args.Has("-n", "--dry-run", "--prefix"):
	case g.Command == "checkout-index" && args.Has("-f", "--force"):
		return saved.Loss{Files: true, Paths: pathspecs(args, args.Operands)}
	case args.Has("--reset"):
		return saved.Loss{Files: args.Has("-u"), Index: true, Source: args.Operand(0)}
	}
	return saved.Loss{}
}

// abortLoss is that of giving up a merge or its like, with the conflicts that were resolved so far.
func abortLoss(g Git) saved.Loss {
	args := shell.Syntax{Flags: "-m= --message="}.Read(g.Args)
	loss := saved.Loss{Files: args.Has("--abort", "--skip")}
	if g.Command == "rebase" && args.Has("--abort") {
		loss.Source = "ORIG_HEAD"
	}
	return loss
}
